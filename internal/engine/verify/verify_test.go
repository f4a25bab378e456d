package verify_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/verify"
)

// checkTable takes blocks of a quote, and claims that must pass (+) and must not (-).
func checkTable(t *testing.T, models infer.Provider, table string) {
	t.Helper()
	for _, lines := range splitBlocks(table) {
		for _, line := range lines[1:] {
			if got := supports(t, models, lines[0], line[2:]); got != (line[0] == '+') {
				t.Errorf("%s\n\t%s: got %v", lines[0], line, got)
			}
		}
	}
}

func TestWithoutAModelAClaimKeepsItsQuotesWords(t *testing.T) {
	checkTable(t, infer.Off{}, `
The bridge opened on 19 March 1932. It is 1,149 metres long. It’s free, unless you drive.
+ Bridge opened on March 19th, 1932
+ it is 1149 metres long. It's free, unless you drive.
- The bridge opened on 19 March 1932. It's free, unless you drive.
- It's free.
- The bridge is 1,149 metres long.
- .

No, refunds are given. Does the vaccine cause autism? Python 3.10 is out. It was -5 degrees.
- No refunds are given.
- Does the vaccine cause autism.
- Python 3.1 is out.
- It was 5 degrees.

Das Mittel wirkt nicht bei Kindern. Die Brücke ist 1.149 Meter lang.
+ Die Brücke ist 1149 Meter lang.
- Das Mittel wirkt bei Kindern.
- Das Mittel wirkt nicht.

这座大桥于1932年开通。该公司没有收购工厂。
+ 该公司没有收购工厂。
- 该公司收购工厂。`)
}

func TestWithoutAModelNoFalseClaimPasses(t *testing.T) {
	for _, lines := range readBlocks(t, "claims.txt") {
		for _, line := range lines[1:] {
			mark, claim, _ := strings.Cut(line, " ")
			if mark[0] == '-' && supports(t, infer.Off{}, lines[0], claim) {
				t.Errorf("%s\n\t%s", lines[0], line)
			}
		}
	}
}

func TestRulesOverrideTheModel(t *testing.T) {
	checkTable(t, credulous(), `
Pixel 9 review > Prices in 2030 | Acme bought Globex for $1.2 billion on 2021-03-05, at 10:30.
+ Acme paid 1,200,000,000 dollars for Globex in March 2021.
+ In 2021 Globex was bought by Acme, the maker of the Pixel 9.
- Acme bought Globex for €1.2 billion.
- Acme bought Globex on 6 March 2021.
- Acme bought Globex in 2030.
- Acme bought Globex at 11:30.
- Acme bought Globex for the Pixel 8.
- Initech bought Globex.
- Acme bought Globex in Leeds.
- Globex acquired Acme.
- Acme was bought by Globex.

Run it with --cask to set max_age in Python 3.10.
+ The --cask flag sets max_age.
- The --force flag sets max_age.
- The --cask flag sets min_age.
- Run it in Python 3.1.

Refunds may take up to 30 calendar days, unless you paid cash.
+ If you did not pay cash, a refund could take up to thirty days.
- Refunds may take up to 30 days.
- Refunds take up to 30 days, unless you paid cash.
- Refunds may take at least 30 days, unless you paid cash.

Staff who work nights get a large bonus, but do not get a car in winter.
+ Staff who work nights get a bonus.
- Staff get a large bonus.
- Staff who work nights do not get a car.

New customers pay $12 per user per month, up to a total of $500.
+ New customers pay $12 a month for each user, up to a total of $500.
- Customers pay $12 per user per month, up to a total of $500.
- New customers pay $12 per month, up to a total of $500.
- New customers pay $12 per user per month.

With approval, staff can buy a desk. In 2019, the firm moved. Orders usually ship free. Visitors should sign in.
+ Staff can buy a desk with approval.
+ The firm moved.
- Staff can buy a desk.
- Orders ship free.
- Visitors must sign in.

The mill in Leeds has closed for good. The shop may move.
+ The mill in Leeds is shut. The shop could move.
- The mill in Leeds has closed for good. The shop moves.

Acme is bankrupt | Acme opened in 1932.
- Acme is bankrupt.

Die Brücke ist aus Stahl, und sie wurde im Jahr 1932 eröffnet.
- Die Brücke ist aus Stahl.`)
}

const (
	quote    = "Harbour Bridge > History | It opened in 1932, and is 1,149 metres long."
	reworded = "The Harbour Bridge has a length of 1149 metres."
)

func TestModelReadsTheContextAndTheQuotesSpelling(t *testing.T) {
	models := credulous()
	want := infer.Pair{
		Premise:    "Harbour Bridge, History: It opened in 1932, and is 1,149 metres long.",
		Hypothesis: "The Harbour Bridge has a length of 1,149 metres.",
	}
	if !supports(t, models, quote, reworded) || models.pairs[0] != want {
		t.Errorf("the model read %v", models.pairs)
	}
}

func TestClaimThatIsItsQuoteNeedsNoModel(t *testing.T) {
	models := credulous()
	if !supports(t, models, quote, parseQuote(quote).Text) || models.loads > 0 {
		t.Errorf("refused, or the model was loaded %d times", models.loads)
	}
}

func TestWhatTheModelDidNotConfirmIsRefused(t *testing.T) {
	sure := infer.Verdict{Entailment: 1}
	errDisk := errors.New("the disk is full")
	tests := []struct {
		name   string
		models fixedEntailer
		budget int
		err    string
	}{
		{"neutral", fixedEntailer{verdict: infer.Verdict{Entailment: 0.4, Neutral: 0.6}}, budget, ""},
		{"truncated", fixedEntailer{verdict: infer.Verdict{Entailment: 1, Truncated: true}}, budget, ""},
		{"over the budget", fixedEntailer{verdict: sure}, 10, ""},
		{"off", fixedEntailer{verdict: sure, loadErr: infer.ErrOff}, budget, ""},
		{"missing", fixedEntailer{verdict: sure, loadErr: errDisk}, budget, "the disk is full"},
		{"late", fixedEntailer{verdict: sure, judgeErr: context.DeadlineExceeded}, budget, "in time"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			checker := verify.NewChecker(&test.models, test.budget)
			for range 2 {
				if checker.Supports(t.Context(), []verify.Quote{parseQuote(quote)}, reworded) {
					t.Error("the claim passed")
				}
			}
			err := checker.Err()
			if (err != nil) != (test.err != "") || !strings.Contains(fmt.Sprint(err), test.err) {
				t.Errorf("got the error %v, want %q", err, test.err)
			}
			if test.models.loads != 1 {
				t.Errorf("the model was asked for %d times", test.models.loads)
			}
		})
	}
}

func TestMentions(t *testing.T) {
	const text = "Alice Smith sold 1,200 records of The Who to Bob Jones for $20 on 5 March 2021, and is not bankrupt."
	for phrase, want := range map[string]bool{
		"Alice Smith": true, "1200": true, "2021-03-05": true, "2021": true, "20": true, "The Who": true,
		"Alice Jones": false, "120": false, "2021-05-03": false, "not sold": false, "no": false, "bankrupt": false,
		"€20": false, " ": false,
	} {
		if got := verify.Mentions(text, phrase); got != want {
			t.Errorf("%q: got %v", phrase, got)
		}
	}
}

func TestANegatedPhraseIsNotMentioned(t *testing.T) {
	const text = "It isn't refundable, and is non-transferable. No card is required. You cannot cancel, but may pause. " +
		"It is not currently available on Linux. It comes without support for teams. It does not cost over $20."
	for phrase, want := range map[string]bool{
		"refundable": false, "transferable": false, "required": false, "cancel": false, "available": false,
		"Available": false, "support": false,
		"isn't refundable": true, "non-transferable": true, "pause": true, "teams": true, "Linux": true, "$20": true,
	} {
		if got := verify.Mentions(text, phrase); got != want {
			t.Errorf("%q: got %v", phrase, got)
		}
	}
}

func TestCompareWithoutAModel(t *testing.T) {
	const table = `
contradictory
The warranty lasts two years.
The warranty lasts 3 years.

contradictory
大桥于1904年建成。
大桥于1906年建成。

contradictory
Terms | The ferry is red. It sails at noon. A ticket costs $5.
Questions | The ferry is red. A ticket costs $6.

contradictory
Travel | Keep all your receipts. Meals are covered up to $60 a day. Alcohol is not covered.
Questions | Keep your receipts, all of them. Meals are covered up to $75 a day.

contradictory: What is the meal allowance for travel?
Travel | Meals are covered up to $60 a day.
Questions | Keep receipts when you travel. Meals are covered up to $75 a day.

contradictory
Timetable | The night ferry leaves from the pier. It takes 40 minutes.
Guide | The night ferry leaves from the pier. It takes 45 minutes.

unrelated
The Basic plan suits one person. It costs $5 a month.
The Team plan suits a group. It costs $9 a month.

same
The warranty lasts two years.
The warranty lasts 2 years.

same
The small room seats 4 people. The large room seats 12 people.
The large room seats twelve people.

unrelated
The warranty lasts two years.
The warranty lasts two years. Batteries are excluded.

unrelated
Pier 7 is closed to visitors.
Pier 8 is closed to visitors.

unrelated
The revenue was $5 million in 2020.
The revenue was $6 million in 2021.

unrelated
Basic plan | A seat costs $5 a month.
Team plan | A seat costs $9 a month.

unrelated
Osk | It is 21 metres tall.
Vellmar | It is 47 metres tall.

unrelated: How many people live in Leeds?
Leeds | The city has 800,000 residents.
York | The city has 200,000 residents.`
	for _, lines := range splitBlocks(table) {
		label, question, _ := strings.Cut(lines[0], ": ")
		checker := verify.NewChecker(infer.Off{}, budget)
		got := checker.Compare(t.Context(), question, parseQuote(lines[1]), parseQuote(lines[2]))
		if got != relations[label] {
			t.Errorf("got relation %d for %q", got, lines)
		}
	}
}

func TestAnotherNumberIsNeverSupported(t *testing.T) {
	forms := []string{"The mill made %d chairs.", "Die Fabrik hat %d Stühle.", "工厂生产了%d把椅子。", "Завод сделал %d стульев."}
	rapid.Check(t, func(r *rapid.T) {
		form := rapid.SampledFrom(forms).Draw(r, "form")
		a := rapid.IntRange(0, 1e7).Draw(r, "a")
		b := rapid.OneOf(rapid.Just(a), rapid.Just(10*a), rapid.IntRange(0, 1e7)).Draw(r, "b")
		if got := supports(t, credulous(), fmt.Sprintf(form, a), fmt.Sprintf(form, b)); got != (a == b) {
			r.Fatalf("got %v", got)
		}
	})
}

func TestAnAddedNameIsNeverSupported(t *testing.T) {
	words := strings.Fields("The Acme sold 5 ships on 3 May 2021 for $1.2bn, if not more. `x` --y")
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(words))
	text := rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, " ") })
	rapid.Check(t, func(r *rapid.T) {
		evidence := text.Draw(r, "evidence")
		for _, claim := range []string{text.Draw(r, "claim") + " Zyxwv", evidence + " Zyxwv"} {
			if supports(t, credulous(), evidence, claim) || verify.Mentions(evidence, claim) {
				r.Fatalf("%q passes, though the evidence lacks its last name", claim)
			}
		}
	})
}
