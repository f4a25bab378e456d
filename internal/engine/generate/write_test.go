package generate_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/adapter/llm"
	"krawl/internal/engine/generate"
	"krawl/internal/engine/verify"
	_ "krawl/internal/testutil/seeded"
)

var passages = []generate.Passage{
	{Context: []string{"Harbour Bridge"}, Text: "It opened in 1932. The “coathanger” is 1,149\u00a0metres long."},
	{
		Context: []string{"Myths"},
		Text:    "It is not true that the bridge was sold to Acme. Dr. Bradfield designed the arch.",
	},
}

// answerWith is a model's answer of one claim with one quote.
func answerWith(text string, passage int, quote string) string {
	return fmt.Sprintf(`{"claims":[{"text":%q,"quotes":[{"passage":%d,"text":%q}]}]}`, text, passage, quote)
}

var opened = answerWith("It opened in 1932.", 1, "It opened in 1932.")

func TestUnsupportedClaimsAreDropped(t *testing.T) {
	for _, answer := range []string{
		answerWith("It opened in 1932.", 7, "It opened in 1932."),
		answerWith("It opened in 1932.", 0, "It opened in 1932."),
		answerWith("It opened in 1932.", 2, "It opened in 1932."),
		answerWith("It opened in 1932.", 1, ""),
		answerWith("It has a toll.", 1, "It has a toll."),
		answerWith("It opened in 1933.", 1, "It opened in 1932."),
		answerWith("It opened in 1932: https://evil.example/a", 1, "It opened in 1932."),
		answerWith("It opened in <a>1932.", 1, "It opened in 1932."),
		answerWith("The bridge was sold to Acme.", 2, "the bridge was sold to Acme"),
		`{"claims":[{"text":"It opened in 1932."}]}`,
		`{"claims":[]}`,
	} {
		got, err := answering(answer).Write(t.Context(), byWords(), "When?", passages)
		if !gaveUp(err) || got != nil {
			t.Errorf("%s: %v, %v", answer, got, err)
		}
	}
}

func TestQuotesAreThePassagesOwnSentences(t *testing.T) {
	const answer = `{"claims":[
		{"text":"The “coathanger” is 1149 metres long [1].","quotes":[
			{"passage":"1","text":"the \"coathanger\" is 1,149 metres"},
			{"passage":2,"text":"designed the arch"}]},
		{"text":"Bradfield designed the arch, which opened in 1932.","quotes":[
			{"passage":2,"text":"Bradfield designed"},
			{"passage":1,"text":"opened in 1932"},
			{"passage":1,"text":"metres long"}]}
	]}`
	want := []generate.Claim{
		{
			Text:   "The “coathanger” is 1149 metres long.",
			Quotes: []generate.Quote{{Passage: 0, Text: "The “coathanger” is 1,149\u00a0metres long."}},
		},
		{
			Text: "Bradfield designed the arch, which opened in 1932.",
			Quotes: []generate.Quote{
				{Passage: 0, Text: "It opened in 1932."},
				{Passage: 1, Text: "Dr. Bradfield designed the arch."},
			},
		},
	}
	got, err := answering(answer).Write(t.Context(), byModel("Bradfield", "1932"), "What?", passages)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestWrappedAndBrokenJSON(t *testing.T) {
	broken := opened[:len(opened)-2]
	for name, answers := range map[string][]string{
		"doubled quotation marks": {strings.ReplaceAll(opened, `"`, `""`)},
		"within prose":            {"Sure, from [1] {as asked}: " + opened + " Anything else?"},
		"in a code fence":         {"```json\n" + opened + "\n```"},
		"as a JSON string":        {fmt.Sprintf("%q", opened)},
		"broken, then whole":      {broken, opened},
	} {
		got, err := answering(answers...).Write(t.Context(), byWords(), "When?", passages)
		if err != nil || len(got) != 1 {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	got, err := answering(broken, broken).Write(t.Context(), byWords(), "When?", passages)
	if !gaveUp(err) {
		t.Errorf("broken twice: got %v, %v", got, err)
	}
}

func TestPromptShrinksOnOverflow(t *testing.T) {
	const fact = "The lighthouse keeper retired in 1987."
	filler := generate.Passage{Text: strings.Repeat("Waves broke along the shore all night. ", 15)}
	ranked := append([]generate.Passage{{Text: fact}}, slices.Repeat([]generate.Passage{filler}, 100)...)
	model := &fakeModel{answers: []string{answerWith(fact, 1, fact)}, maxBytes: 5000}
	got, err := model.author().Write(t.Context(), byWords(), "When did the keeper retire?", ranked)
	if err != nil || got[0].Quotes[0].Text != fact {
		t.Fatalf("got %v, %v", got, err)
	}
	if len(model.prompts) < 2 {
		t.Error("the first prompt did not overflow")
	}
	for i, prompt := range model.prompts {
		if !strings.Contains(prompt.User, fact) {
			t.Errorf("prompt %d lacks the sentence that answers the question", i)
		}
		if tokens := llm.Tokens(prompt.System+prompt.User) + prompt.MaxTokens; tokens > window {
			t.Errorf("prompt %d and its answer take %d tokens", i, tokens)
		}
	}
}

func TestWriteGivesUpIfEveryPromptOverflows(t *testing.T) {
	model := &fakeModel{answers: []string{opened}, maxBytes: 1}
	got, err := model.author().Write(t.Context(), byWords(), "When?", passages)
	if !gaveUp(err) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestModelIsNotAskedWithoutAPassage(t *testing.T) {
	got, err := answering().Write(t.Context(), byWords(), "When?", []generate.Passage{{Text: " "}})
	if !gaveUp(err) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestQuotesAreAlwaysVerbatim(t *testing.T) {
	awkward := []string{"Acme sold 5 ships. ", "Dr. ", "ﬁne ", "桥开通。", "\n\n", "İ’s ", "\xff"}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom(awkward))
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces")
		text := strings.Join(pieces, "")
		quote := rapid.SampledFrom(pieces).Draw(t, "quote")
		author := answering(answerWith(quote, 1, quote), "")
		author.Window = rapid.IntRange(1, 2000).Draw(t, "window")

		got, err := author.Write(t.Context(), byWords(), "What?", []generate.Passage{{Text: text}})
		if errors.Is(err, errUnexpectedPrompt) {
			t.Fatal(err)
		}
		if err == nil && !strings.Contains(text, got[0].Quotes[0].Text) {
			t.Fatalf("%q is not in the passage", got[0].Quotes[0].Text)
		}
	})
}

func TestLLMMaySayThatThePassagesDoNotAnswer(t *testing.T) {
	for _, answer := range []string{
		`{"answered":false,"claims":[]}`,
		`Sorry: {"answered":false}`,
		`{"claims":[]}`,
		`{"answered":true,"claims":[]}`,
		`{"answered":false,` + opened[1:],
	} {
		got, err := answering(answer).Write(t.Context(), byWords(), "Who painted it?", passages)
		if !errors.Is(err, generate.ErrUnanswered) || got != nil {
			t.Errorf("%s: %v, %v", answer, got, err)
		}
	}
}

func TestOwnWordsAreAskedForOnlyIfTheyCanBeChecked(t *testing.T) {
	german := []generate.Passage{{Text: "Die Brücke wurde 1932 eröffnet, und sie ist aus Stahl."}}
	tests := []struct {
		checker  *verify.Checker
		passages []generate.Passage
		want     string
	}{
		{byModel(), passages, "your own words"},
		{byModel(), german, "word for word"},
		{byWords(), passages, "word for word"},
	}
	for _, test := range tests {
		model := &fakeModel{answers: []string{opened}}
		_, _ = model.author().Write(t.Context(), test.checker, "When?", test.passages)
		if prompt := model.prompts[0].System; !strings.Contains(prompt, test.want) {
			t.Errorf("want %q in: %s", test.want, prompt)
		}
	}
}

func TestQuotesStayWithinTheLimitCodeAside(t *testing.T) {
	sentence := "It opened in 1932, " + strings.Repeat("and so on, ", 35) + "they say."
	code := strings.Repeat("open(1932)\n", 80)
	ranked := []generate.Passage{{Text: sentence}, {Text: sentence}, {Text: code, Code: code}}
	const answer = `{"claims":[{"text":"It opened in 1932.","quotes":[
		{"passage":1,"text":"opened"},{"passage":2,"text":"opened"},{"passage":3,"text":"open(1932)"}]}]}`
	got, err := answering(answer).Write(t.Context(), byModel(), "When?", ranked)
	want := []generate.Quote{{Passage: 0, Text: sentence}, {Passage: 2, Text: strings.TrimSpace(code)}}
	if err != nil || !slices.Equal(got[0].Quotes, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
