package main

import (
	"slices"
	"strings"
	"testing"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/rig"
)

// claimsOf makes a claim of each text, which is its one quote too.
func claimsOf(texts ...string) []client.Claim {
	var claims []client.Claim
	for _, text := range texts {
		claims = append(claims, client.Claim{Text: text, Citations: []client.Citation{{Quote: text}}})
	}
	return claims
}

func checkFigures(t *testing.T, figures []figure, want ...string) {
	t.Helper()
	var got []string
	for _, f := range figures {
		got = append(got, strings.TrimSpace(f.name+" "+f.String()+" "+f.listWrong()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestRecall(t *testing.T) {
	const (
		height = "The Vellmar lighthouse is forty-seven metres tall."
		ferry  = "A ferry sails from Osk every morning at seven."
	)
	evidence := []dataset.GoldSentence{{Sentence: height}, {Sentence: ferry}}
	nineOthers := slices.Repeat([]string{"Something else."}, 9)
	for _, test := range []struct {
		name   string
		quotes []string
		want   float64
	}{
		{name: "no claims", quotes: nil, want: 0},
		{name: "one of two", quotes: []string{ferry}, want: 0.5},
		{name: "other case and spacing", quotes: []string{strings.ToUpper(height), "A  ferry\n" + ferry[8:]}, want: 1},
		{name: "most of a sentence", quotes: []string{height[:45]}, want: 0.5},
		{name: "half of a sentence", quotes: []string{height[:25]}, want: 0},
		{name: "a sentence split between quotes", quotes: []string{height[:25], height[25:]}, want: 0},
		{name: "the eleventh quote", quotes: append(nineOthers, height, ferry), want: 0.5},
		{name: "past 2,000 characters", quotes: []string{height, strings.Repeat("x", 2000), ferry}, want: 0.5},
	} {
		if got := recall(evidence, claimsOf(test.quotes...)); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestWithoutAnswersKeepsOnlyQuestionsAboutRemovedArticles(t *testing.T) {
	rest := withoutAnswers(dataset.Corpus{
		Documents: []dataset.Document{{ID: "a1", Title: "A"}, {ID: "b1", Title: "B"}, {ID: "a2", Title: "A"}},
		Questions: []dataset.Question{
			{Question: "about A", Evidence: []dataset.GoldSentence{{Doc: "a2"}}},
			{Question: "about B", Evidence: []dataset.GoldSentence{{Doc: "b1"}}},
		},
	})
	if want := []dataset.Document{{ID: "a1", Title: "A"}, {ID: "a2", Title: "A"}}; !slices.Equal(rest.Documents, want) {
		t.Errorf("got documents %v, want %v", rest.Documents, want)
	}
	if len(rest.Questions) != 1 || rest.Questions[0].Question != "about B" {
		t.Errorf("got questions %v, want the one about B", rest.Questions)
	}
}

func TestAnsweredBy(t *testing.T) {
	q := askedQuestion{Answers: [][]string{{"paid on the 25th", "semi-monthly pay"}, {"see the bank form first"}}}
	const form = "See the bank form first."
	for _, test := range []struct {
		name   string
		quotes []string
		want   bool
	}{
		{name: "both parts in one claim", quotes: []string{"You are paid on the 25th. " + form}, want: true},
		{name: "a part in each claim", quotes: []string{form, "We have semi-monthly pay."}, want: true},
		{name: "one part only", quotes: []string{"You are paid on the 25th."}, want: false},
		{name: "other case and punctuation", quotes: []string{"**Semi monthly** PAY", form}, want: true},
		{name: "a link", quotes: []string{"semi-monthly pay", "See the [bank form](../bank.md) first."}, want: true},
		{name: "another number", quotes: []string{"You are paid on the 26th.", form}, want: false},
		{name: "past 600 characters", quotes: []string{strings.Repeat("x", 600) + " semi-monthly pay", form}, want: false},
		{name: "no claims", quotes: nil, want: false},
	} {
		if got := q.answeredBy(claimsOf(test.quotes...)); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestAskedFigures(t *testing.T) {
	answers := [][]string{{"right"}}
	questions := []askedQuestion{
		{ID: "first", Answers: answers},
		{ID: "fifth", Answers: answers},
		{ID: "sixth", Answers: answers},
		{ID: "declined"},
		{ID: "guessed"},
		{ID: "two parts", Answers: [][]string{{"right"}, {"other"}}},
	}
	var score askedScore
	score.add(questions, []client.Result{
		{Claims: claimsOf("right"), Confidence: client.High},
		{Claims: claimsOf("a", "b", "c", "d", "right"), Confidence: client.Low},
		{Claims: claimsOf("a", "b", "c", "d", "e", "right"), Confidence: client.High},
		{},
		{Claims: claimsOf("a"), Confidence: client.High},
		{Claims: claimsOf("other", "right"), Confidence: client.High},
	})
	checkFigures(t, score.figures(),
		"answered by the first claim 2 of 4 (50.0%) (wrong: fifth sixth)",
		"answered within five claims 3 of 4 (75.0%) (wrong: sixth)",
		"answerable, high 3 of 4 (75.0%)",
		"high, and opens with the answer 0.500 (wrong: sixth guessed)",
		"unanswerable, low or no_evidence 1 of 2 (50.0%) (wrong: guessed)",
	)
}

func TestHistoryFigures(t *testing.T) {
	pairs := []historyPair{
		{ID: "good", Label: "changed", Mention: "18,52"},
		{ID: "vague", Label: "changed", Mention: "18,52"},
		{ID: "missed", Label: "changed", Mention: "18,52"},
		{ID: "noisy", Label: "unchanged"},
		{ID: "unread", Label: "unchanged"},
	}
	observations := []observation{
		{alerted: true, summary: "Price: 19,52 → 18,52"},
		{alerted: true, summary: "1 new finding", text: "18,52"},
		{text: "18,52"},
		{alerted: true},
		{unread: true},
	}
	checkFigures(t, historyFigures(pairs, observations),
		"changed: alerted 2 of 3 (66.7%) (wrong: missed)",
		"changed: the summary has the mention 1 of 3 (33.3%) (wrong: vague missed)",
		"unchanged: false alarms 1 of 2 (50.0%) (wrong: noisy)",
		"could not be read 1 of 5 (20.0%)",
	)
}

func TestCellFigures(t *testing.T) {
	edit := tableEdit{Cells: []changedCell{
		{Row: "3.1", Column: "latest", Old: "3.1.4", New: "3.1.5"},
		{Row: "3.0", Column: "eol", Old: "2025", New: "2026"},
	}}
	right := rig.Change{Kind: "changed", Field: "3.1, latest", Old: "3.1.4", New: "3.1.5"}
	wrongRow := rig.Change{Kind: "changed", Field: "2.9, eol", Old: "2025", New: "2026"}
	observed := observation{changes: []rig.Change{right, right, wrongRow, {Kind: "new"}}}
	checkFigures(t, cellFigures([]tableEdit{edit}, []observation{observed}),
		"changed cells: reported 1 of 2 (50.0%)",
		"reported cells: wrong 2 of 3 (66.7%)",
	)
}

func TestWordShingles(t *testing.T) {
	for text, want := range map[string][]string{
		"":               nil,
		"a, b":           {"a b"},
		"a b c d. Élan!": {"a b c d", "b c d Élan"},
	} {
		if got := wordShingles(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLookoutExpectation(t *testing.T) {
	alert := expectation{Alert: true, Mention: []string{"In stock", "1 649"}, Absent: []string{"Barge"}}
	lenient := expectation{Alert: true, OrSaysUnread: true}
	const text = "IN STOCK at 1\u00a0649"
	for _, test := range []struct {
		name     string
		expect   expectation
		observed observation
		want     bool
	}{
		{name: "every mention", expect: alert, observed: observation{alerted: true, text: text}, want: true},
		{name: "one mention", expect: alert, observed: observation{alerted: true, text: "In stock"}, want: false},
		{name: "an absent word", expect: alert, observed: observation{alerted: true, text: text + " Barge"}, want: false},
		{name: "no alert", expect: alert, observed: observation{text: text}, want: false},
		{name: "unread", expect: alert, observed: observation{unread: true}, want: false},
		{name: "unread, which may do", expect: lenient, observed: observation{unread: true}, want: true},
		{name: "silent, where unread may do", expect: lenient, observed: observation{}, want: false},
		{name: "rightly silent", expect: expectation{}, observed: observation{}, want: true},
		{name: "a false alarm", expect: expectation{}, observed: observation{alerted: true}, want: false},
	} {
		if got := test.expect.metByLookout(test.observed); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestResearchExpectation(t *testing.T) {
	price := expectation{Lead: []string{"€64"}, Mention: []string{"kettle"}, Absent: []string{"€80"}}
	noWall := expectation{Absent: []string{"subscribe"}}
	for _, test := range []struct {
		name   string
		expect expectation
		claims []string
		want   bool
	}{
		{name: "the lead comes first", expect: price, claims: []string{"It is €64.", "A kettle."}, want: true},
		{name: "the lead comes second", expect: price, claims: []string{"A kettle.", "It is €64."}, want: false},
		{name: "an absent price", expect: price, claims: []string{"The kettle is €64.", "It was €80."}, want: false},
		{name: "declined", expect: price, claims: nil, want: false},
		{name: "declined, with nothing to mention", expect: noWall, claims: nil, want: true},
	} {
		if got := test.expect.metByResearch(claimsOf(test.claims...), false); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
