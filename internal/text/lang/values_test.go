package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"krawl/internal/text/lang"
)

func number(n float64) lang.Value { return lang.Value{Kind: lang.NumberValue, Number: n} }

func percent(n float64) lang.Value { return lang.Value{Kind: lang.PercentValue, Number: n} }

func money(n float64, unit string) lang.Value {
	return lang.Value{Kind: lang.MoneyValue, Number: n, Unit: unit}
}

func quantity(n float64, unit string) lang.Value {
	return lang.Value{Kind: lang.QuantityValue, Number: n, Unit: unit}
}

func date(year int16, month, day int8) lang.Value {
	return lang.Value{Kind: lang.DateValue, Date: lang.Date{Year: year, Month: month, Day: day}}
}

func TestParseValue(t *testing.T) {
	for language, cases := range map[lang.Language]map[string]lang.Value{
		lang.English: {
			"1,200.50":                  number(1200.5),
			"1.000,50":                  number(1000.5),
			"1,200":                     number(1200),
			"1.200":                     number(1.2),
			"1'200'000":                 number(1200000),
			"12,34,567":                 number(1234567),
			"−5":                        number(-5),
			"the 21st floor":            number(21),
			"twenty-five":               number(25),
			"two million three hundred": number(2000300),
			"one hundred":               number(100),
			"1.3K":                      number(1300),
			"三万五千":                      number(35000),
			"Euro 2024":                 number(2024),
			"$20 per month":             money(20, "USD"),
			"$40M":                      money(40e6, "USD"),
			"0.5 billion US dollars":    money(5e8, "USD"),
			"$.50":                      money(0.5, "USD"),
			"-$5":                       money(-5, "USD"),
			"$-5":                       money(-5, "USD"),
			"CA$20":                     money(20, "CAD"),
			"$20 AUD":                   money(20, "AUD"),
			"HK$20":                     money(20, "HK$"),
			"¥500":                      money(500, "¥"),
			"1 200,50 €":                money(1200.5, "EUR"),
			"1.299 €":                   money(1299, "EUR"),
			"twenty euros":              money(20, "EUR"),
			"CHF 19.00":                 money(19, "CHF"),
			"SEK 99":                    money(99, "SEK"),
			"每月20元":                     money(20, "CNY"),
			"1 200,50 руб.":             money(1200.5, "RUB"),
			"15.5%":                     percent(15.5),
			"five per cent":             percent(5),
			"10GB":                      quantity(10, "gb"),
			"5 m":                       quantity(5, "m"),
			"Ships in 3 days":           quantity(3, "day"),
			"one year":                  quantity(1, "year"),
			"March 5th, 2026":           date(2026, 3, 5),
			"5 Mar 2026":                date(2026, 3, 5),
			"2026-03-05":                date(2026, 3, 5),
			"2026-03-05T10:31:07Z":      date(2026, 3, 5),
			"05.03.2026":                date(2026, 3, 5),
			"3/25/2026":                 date(2026, 3, 25),
			"May 2026":                  date(2026, 5, 0),
			"29 February":               date(0, 2, 29),

			"": {}, "Sold out": {}, "the first one": {}, "per second": {}, "$5 or $9": {}, "3/4/2026": {}, "2026-02-30": {},
			"10:30": {}, "9 a.m.": {}, "1.2.3": {}, "v1.10": {}, "X200": {}, "1e5": {},
		},
		lang.German: {
			"1.200":          number(1200),
			"1,200":          number(1.2),
			"zwölf":          number(12),
			"1.000,50 EUR":   money(1000.5, "EUR"),
			"2,5 Mio Euro":   money(2.5e6, "EUR"),
			"20 Euro brutto": money(20, "EUR"),
			"3/4/2026":       date(2026, 4, 3),
		},
	} {
		for text, want := range cases {
			if got := lang.ParseValue(text, language); got != want {
				t.Errorf("%q: got %+v, want %+v", text, got, want)
			}
		}
	}
}

func TestValueAtReadsTheTextAround(t *testing.T) {
	const text = "From 5 May it costs 2 million SEK."
	start := strings.Index(text, "2")
	if got, want := lang.ValueAt(text, start, start+1, lang.English), money(2e6, "SEK"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAPriceIsReadAsItsLocaleWritesIt(t *testing.T) {
	locales := map[lang.Language]string{
		lang.English: "en-IN", lang.German: "de", lang.French: "fr", lang.Italian: "it-CH",
	}
	rapid.Check(t, func(t *rapid.T) {
		price := float64(rapid.Int64Range(1, 1e12).Draw(t, "cents")) / 100
		form := rapid.SampledFrom([]string{"€%.2f", "%.2f €", "EUR %.2f", "%.2f\u00a0EUR"}).Draw(t, "form")
		for in, locale := range locales {
			text := message.NewPrinter(language.MustParse(locale)).Sprintf(form, price)
			if got := lang.ParseValue(text, in); got != money(price, "EUR") {
				t.Fatalf("%q in %s: got %+v", text, locale, got)
			}
		}
	})
}

func TestValuesLieInOrderWithinAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText.Draw(t, "text")
		end := 0
		for span := range lang.Values(text, lang.Detect(text)) {
			if span.Start < end || span.End <= span.Start || span.End > len(text) || span.Kind == lang.NoValue {
				t.Fatalf("%+v follows offset %d", span, end)
			}
			end = span.End
		}
	})
}

func TestReadNumber(t *testing.T) {
	for text, want := range map[string]string{
		"1.2 billion people":   "1200000000 of 2",
		"twenty - five cats":   "25 of 3",
		"two thousand million": "2000000000 of 3",
		"five six":             "5 of 1",
		"一 百 零 五":              "105 of 4",
		"010":                  "10 of 1",
		"1.2.3":                "",
		"cats":                 "",
	} {
		got := ""
		if value, length := (lang.Notation{}).ReadNumber(strings.Fields(text)); value != nil {
			got = fmt.Sprint(value.RatString(), " of ", length)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestANegationBelongsToItsLanguage(t *testing.T) {
	for _, c := range []struct {
		word     string
		language lang.Language
		want     lang.Negation
	}{
		{"mai", lang.Italian, lang.Denial},
		{"mai", lang.French, lang.NoNegation},
		{"no", lang.Spanish, lang.Denial},
		{"no", lang.Portuguese, lang.NoNegation},
		{"sin", lang.English, lang.NoNegation},
		{"без", lang.German, lang.Absence},
	} {
		if got := lang.NegationOf(c.word, c.language); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
