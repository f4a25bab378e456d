package lang_test

import (
	"strings"
	"testing"

	"krawl/internal/text/lang"
)

func TestQuestionParts(t *testing.T) {
	tests := map[string]string{
		"When is payday? Who approves leave?":             "When is payday|Who approves leave?",
		"when is payday, and how do i change my bank":     "when is payday|how do i change my bank",
		"do I need a badge? and where is the desk":        "do I need a badge|where is the desk",
		"Is parking free and can I bring a dog?":          "Is parking free|can I bring a dog?",
		"Wann ist Zahltag und wer genehmigt Urlaub?":      "Wann ist Zahltag|wer genehmigt Urlaub?",
		"大桥何时建成？它有多长？":                                    "大桥何时建成|它有多长？",
		"Are cats and dogs allowed?":                      "Are cats and dogs allowed?",
		"Which film won the prize and was shot in Malta?": "Which film won the prize and was shot in Malta?",
		"Who closed the office, and why?":                 "Who closed the office, and why?",
		"When and where is the meeting?":                  "When and where is the meeting?",
		"What does page?id=3 show?":                       "What does page?id=3 show?",
		"Price? Size? Weight? Colour?":                    "Price? Size? Weight? Colour?",
	}
	for question, want := range tests {
		if got := strings.Join(lang.QuestionParts(question), "|"); got != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}
