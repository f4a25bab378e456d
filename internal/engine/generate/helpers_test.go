package generate_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/llm"
	"krawl/internal/engine/generate"
	"krawl/internal/engine/verify"
)

const window = 8192

var errUnexpectedPrompt = errors.New("the model was sent a prompt twice, or was asked once too often")

// fakeModel gives its answers in order.
type fakeModel struct {
	answers  []string
	maxBytes int // if set, a longer prompt overflows
	prompts  []llm.Prompt
}

func (m *fakeModel) ask(_ context.Context, prompt llm.Prompt) (llm.Reply, error) {
	isRepeat := slices.ContainsFunc(m.prompts, func(sent llm.Prompt) bool { return reflect.DeepEqual(sent, prompt) })
	if isRepeat || len(m.answers) == 0 {
		return llm.Reply{}, errUnexpectedPrompt
	}
	m.prompts = append(m.prompts, prompt)
	if m.maxBytes > 0 && len(prompt.System+prompt.User) > m.maxBytes {
		return llm.Reply{Overflow: true}, nil
	}
	answer := m.answers[0]
	m.answers = m.answers[1:]
	return llm.Reply{Text: answer}, nil
}

func (m *fakeModel) author() generate.Author { return generate.Author{Ask: m.ask, Window: window} }

// answering returns an Author whose model gives these answers.
func answering(answers ...string) generate.Author {
	model := &fakeModel{answers: answers}
	return model.author()
}

// gaveUp reports whether the Author failed of its own accord, and not because the fake model did.
func gaveUp(err error) bool { return err != nil && !errors.Is(err, errUnexpectedPrompt) }

// byWords returns a checker without a model.
func byWords() *verify.Checker { return verify.NewChecker(infer.Off{}, 0) }

// byModel returns a checker whose model finds entailment wherever the premise has all of these words.
func byModel(words ...string) *verify.Checker {
	return verify.NewChecker(fakeEntailer{words: words}, 10_000)
}

type fakeEntailer struct {
	infer.Off
	words []string
}

func (e fakeEntailer) Entailer(context.Context) (infer.Entailer, error) { return e, nil }

func (e fakeEntailer) Judge(_ context.Context, pairs []infer.Pair) ([]infer.Verdict, error) {
	verdicts := make([]infer.Verdict, len(pairs))
	for i, pair := range pairs {
		verdicts[i].Entailment = 1
		if slices.ContainsFunc(e.words, func(word string) bool { return !strings.Contains(pair.Premise, word) }) {
			verdicts[i] = infer.Verdict{Neutral: 1}
		}
	}
	return verdicts, nil
}
