package rank_test

import (
	"reflect"
	"slices"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/rank"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

func split(t *testing.T, markdown string) *passage.Document {
	t.Helper()
	doc, err := document.Read([]byte(markdown), document.Hint{Name: "a.md"})
	if err != nil {
		t.Fatal(err)
	}
	return passage.Split("", doc)
}

func selectAll(t *testing.T, ranker *rank.Ranker, documents []string) []*rank.Candidates {
	t.Helper()
	var all []*rank.Candidates
	for _, markdown := range documents {
		candidates := ranker.Select(split(t, markdown), 12)
		ranker.AddFrequencies(candidates.Frequencies)
		all = append(all, candidates)
	}
	return all
}

func rankAll(t *testing.T, question string, documents ...string) rank.Ranking {
	t.Helper()
	ranker := rank.New(question, nil, infer.Off{})
	return mustRank(t, ranker, selectAll(t, ranker, documents))
}

func mustRank(t *testing.T, ranker *rank.Ranker, documents []*rank.Candidates) rank.Ranking {
	t.Helper()
	ranking, err := ranker.Rank(t.Context(), documents)
	if err != nil {
		t.Fatal(err)
	}
	return ranking
}

func quotes(findings []rank.Finding) []string {
	var texts []string
	for _, finding := range findings {
		texts = append(texts, finding.Quote())
	}
	return texts
}

const (
	bridge = "# Harbour Bridge\n\nThe Harbour Bridge opened in 1932. Seagulls are a nuisance."
	novel  = "# Salt Winter\n\nSalt Winter is a novel by Ines Varga."
	author = "# Ines Varga\n\nInes Varga grew up in Trieste."
)

func TestRank(t *testing.T) {
	tests := []struct {
		name      string
		question  string
		documents []string
		want      []string
	}{
		{
			name:      "the answer alone",
			question:  "When did the Harbour Bridge open?",
			documents: []string{novel, bridge},
			want:      []string{"The Harbour Bridge opened in 1932."},
		},
		{
			name:      "a second step that shares no word with the question",
			question:  "Where is the author of Salt Winter from?",
			documents: []string{bridge, author, novel},
			want:      []string{"Salt Winter is a novel by Ines Varga.", "Ines Varga grew up in Trieste."},
		},
		{
			name:      "a statement, and not the question above it",
			question:  "How do I export data?",
			documents: []string{"# Help\n\nCan I export my data?\n\nYes, as CSV."},
			want:      []string{"Yes, as CSV."},
		},
		{
			name:      "code with its sentence",
			question:  "How do I add completion to my shell?",
			documents: []string{"# Tools\n\nAdd completion to your shell by running\n\n    loom complete"},
			want:      []string{"Add completion to your shell by running\n\nloom complete"},
		},
		{
			name:      "an answer with the sentence that it depends on",
			question:  "How do I sign in with a key?",
			documents: []string{"# Console\n\nGuests need nothing. Otherwise sign in with a key."},
			want:      []string{"Guests need nothing. Otherwise sign in with a key."},
		},
		{name: "one shared word", question: "Which airline flies penguins to the harbour?", documents: []string{bridge}},
		{name: "a question with no word", question: "???", documents: []string{bridge}},
		{name: "no document", question: "When did the Harbour Bridge open?"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := quotes(rankAll(t, test.question, test.documents...).Findings); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestALeadSaysWhereItIsAndWhatItLacks(t *testing.T) {
	books := "# Books\n\nWe like to read.\n\n## Novels\n\nWe have a few. Salt Winter is by Ines Varga."
	ranker := rank.New("Salt Winter birthplace", nil, infer.Off{})
	leads, err := ranker.Leads(t.Context(), selectAll(t, ranker, []string{bridge, books}))
	if err != nil {
		t.Fatal(err)
	}
	got := leads[0]
	isRightPlace := got.Document == 1 && got.Sentence == "Salt Winter is by Ines Varga."
	if !isRightPlace || !slices.Equal(got.MissingWords, []string{"birthplace"}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEarlierRankingLeavesNoTrace(t *testing.T) {
	const question = "Where is the author of Salt Winter from?"
	ranker := rank.New(question, nil, infer.Off{})
	candidates := selectAll(t, ranker, []string{novel})
	mustRank(t, ranker, candidates)
	candidates = append(candidates, selectAll(t, ranker, []string{author})...)

	got := mustRank(t, ranker, candidates)
	want := rankAll(t, question, novel, author)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRelevant(t *testing.T) {
	const list = "# Notes\n\n- Night ferry to Osk\n- Night bus to town"
	tests := []struct {
		name     string
		query    string
		markdown string
		want     []string
	}{
		{name: "a sentence", query: "seagulls", markdown: bridge, want: []string{"Seagulls are a nuisance."}},
		{name: "an item alone", query: "night ferry Osk", markdown: list, want: []string{"Night ferry to Osk"}},
		{name: "no question", query: "seagulls", markdown: "Do seagulls bite?"},
		{name: "nothing", query: "penguins", markdown: bridge},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := rank.Relevant(test.query, split(t, test.markdown)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
