package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/change"
)

func TestValuesAreAChange(t *testing.T) {
	expectEach(t, `
		The Pro plan costs $10 a month. ¦ The Pro plan costs $19 a month. ¦ Pro plan = $10 → $19
		Lamp $10, posted 1 day ago ¦ Lamp $19, posted 2 days ago ¦ $10 → $19
		The deadline is March 5, 2026. ¦ The deadline is April 1, 2026. ¦ deadline = March 5, 2026 → April 1, 2026
		Deadline: 2026-03-05 17:00:00 ¦ Deadline: 2026-03-05 18:00:00 ¦ 17:00:00 → 18:00:00
		Effective date: 2026-01-01 ¦ Effective date: 2026-02-01 ¦ Effective date = 2026-01-01 → 2026-02-01
		Doors open at 10:30. ¦ Doors open at 11:30. ¦ 10:30 → 11:30
		Ships in 3 days ¦ Ships in 5 days ¦ 3 days → 5 days
		Up to 1,000 views per month ¦ Up to 500 views per month ¦ 1,000 → 500
		Latest version: 1.1 ¦ Latest version: 1.10 ¦ 1.1 → 1.10
		Storage is 10 GB. ¦ Storage is 10 TB. ¦ 10 GB → 10 TB
		The low is 5 degrees. ¦ The low is -5 degrees. ¦ 5 → -5
		It costs $20. ¦ It costs €20. ¦ $20 → €20
		Billed at $20 per month. ¦ Billed at $20 per year. ¦ =
		In stock ¦ Sold out ¦ In stock → Sold out
		Add to cart ¦ Notify me ¦ Add to cart → Notify me
		The north bridge is open to all traffic during the works. ¦
			The north bridge is closed to all traffic during the works. ¦ open → closed
		Tenants may give notice in writing. ¦ Tenants must give notice in writing. ¦ =
		We share your data with partners. ¦ We don't share your data with partners. ¦ =
		We store logs and do not sell data. ¦ We do not store logs and sell data. ¦ =
		The chief executive is Ann Lee. ¦ The chief executive is Bob Lee. ¦ Ann Lee → Bob Lee
		Acme bought Zenith last spring. ¦ Zenith bought Acme last spring. ¦ Acme → Zenith ¦ Zenith → Acme
		The rate went from 3% to 5%. ¦ The rate went from 5% to 3%. ¦ 3% → 5% ¦ 5% → 3%
		Send the form before the hearing. ¦ Send the form after the hearing. ¦ =
		The frame of the lamp is made of steel in our own workshop. ¦
			The frame of the lamp is made of plastic in our own workshop. ¦ =
		Refunds are paid by the seller. ¦ Refunds are paid to the seller. ¦ =
		The feature will be released in the spring. ¦ The feature was released in the spring. ¦ =
		Acme issued 5,000 shares. ¦ Acme issued 6,000 shares. ¦ 5,000 → 6,000
		Reports are generated at 02:00 daily. ¦ Reports are generated at 04:00 daily. ¦ 02:00 → 04:00
		Maintenance mode is on. ¦ Maintenance mode is off. ¦ =
		Credit rating: AA+ ¦ Credit rating: AA ¦ AA+ → AA
		See https://a.example/aB ¦ See https://a.example/Ab ¦ https://a.example/aB → https://a.example/Ab
		Ann Lee is the chair of the board. ¦ Ann Lee was the chair of the board. ¦ =
		Der Preis beträgt 20,50 € im Monat. ¦ Der Preis beträgt 25,50 € im Monat. ¦ 20,50 € → 25,50 €
		Die Brücke ist befahrbar. ¦ Die Brücke ist nicht befahrbar. ¦ =
		Most jest dzisiaj otwarty dla ruchu. ¦ Most jest dzisiaj zamknięty dla ruchu. ¦ =
		专业版每月20元。 ¦ 专业版每月25元。 ¦ 20元 → 25元`)
}

func TestSpellingIsNoChange(t *testing.T) {
	expectEach(t, `
		It’s “free” — for now… ¦ It's "FREE" - for now...
		It costs $1,200.00 from March 5th, 2026. ¦ It costs 1200 USD from 2026-03-05.
		Opens at 9 a.m. for 1 200 € ¦ Opens at 9:00 AM for €1,200
		You cannot return two lamps. ¦ You can't return 2 lamps.
		Send an e-mail. ¦ Send an email.
		Systems: Linux, macOS, Windows ¦ Systems: Windows, Linux, macOS`)
}

// reasons returns why each difference between two paragraphs was set aside, or "told".
func reasons(t *testing.T, older, newer string, options change.Options) string {
	t.Helper()
	const before, after = "<h1>Shop</h1><p>Our shop sells lamps.</p>", "<p>Dogs are welcome."
	result := change.Compare(read(t, before+older+after), read(t, before+newer+after), options)
	var all []string
	if len(result.Changes) > 0 {
		all = append(all, "told")
	}
	for _, entry := range result.SetAside {
		all = append(all, string(entry.Reason))
	}
	return strings.Join(slices.Compact(all), " ")
}

func TestTheModelDecidesOnlyWhatNoRuleDoes(t *testing.T) {
	agrees := change.Options{Entailment: func(_, _ string) float64 { return 1 }}
	for _, c := range []struct{ older, newer, want string }{
		{"Orders ship after payment.", "We dispatch goods once you have paid.", "wording"},
		{"The lamp weighs 2 kg. It ships from Leeds.", "The lamp weighs 2 kg and ships from Leeds.", "wording"},
		{"The lamp weighs 2 kg in its box.", "In its box the lamp is 3 kg.", "told"},
		{"The lamp ships from Leeds by road.", "The lamp ships from York by road.", "told"},
		{"We sell your data to others.", "We never sell your data to others.", "told"},
		{"You have the right to a refund.", "You may have the right to a refund.", "told"},
		{"The load must be x < y here.", "The load must be x > y here.", "told"},
		{"Fast repairs", "Quick repairs", "told"},
	} {
		if got := reasons(t, "<p>"+c.older, "<p>"+c.newer, agrees); got != c.want {
			t.Errorf("%q, %q: got %q, want %q", c.older, c.newer, got, c.want)
		}
		if got := reasons(t, "<p>"+c.older, "<p>"+c.newer, change.Options{}); got != "told" {
			t.Errorf("%q, %q with no model: got %q", c.older, c.newer, got)
		}
	}
	oneWay := change.Options{Entailment: func(premise, hypothesis string) float64 {
		return float64(max(0, min(1, len(premise)-len(hypothesis))))
	}}
	if got := reasons(t, "<p>It covers parts and labour.", "<p>It covers all parts.", oneWay); got != "told" {
		t.Errorf("entailment one way only: got %q", got)
	}
	german := "<p>Die Lampe wird von Hand in der Werkstatt an dem Fluss %s, und sie ist nicht aus Stahl."
	older, newer := read(t, fmt.Sprintf(german, "gebaut")), read(t, fmt.Sprintf(german, "zerlegt"))
	if len(change.Compare(older, newer, agrees).Changes) != 1 {
		t.Error("the model judged German")
	}
}

func TestWhatThereIsNoTimeToJudgeIsTold(t *testing.T) {
	const sentences = 3000
	var older, newer string
	for i := range sentences {
		older += fmt.Sprintf("<p>Lamp %d is shaped by hand in the yard.", i)
		newer += fmt.Sprintf("<p>Lamp %d is formed by hand in the yard.", i)
	}
	calls := 0
	result := change.Compare(read(t, older), read(t, newer), change.Options{Entailment: func(_, _ string) float64 {
		calls++
		return 1
	}})
	if calls > 200 || result.SetAsideCount == 0 || len(result.Changes)+result.SetAsideCount != sentences {
		t.Errorf("%d calls, %d changes and %d set aside", calls, len(result.Changes), result.SetAsideCount)
	}
}

func TestAFractionOfAMagnitude(t *testing.T) {
	expectEach(t, `
		Acme raised $0.5 million. ¦ Acme raised $500,000.
		Acme raised $0.5M. ¦ Acme raised $5M. ¦ $0.5M → $5M`)
}

func TestCode(t *testing.T) {
	expect(t,
		"<pre>a = 1\nif (size < limit) stop()</pre>",
		"<pre>a  =  1\nif (size > limit) stop()</pre>",
		"if (size < limit) stop() → if (size > limit) stop()")
}
