// Package generate has an LLM plan searches, write claims and fill in a
// schema, and accepts only what can be checked. The same input always
// gives the same prompts, and no prompt is sent twice.
package generate

import (
	"context"
	"errors"
	"unicode/utf8"

	"krawl/internal/adapter/llm"
	"krawl/internal/platform/textutil"
)

// Author generates text with one LLM. An error from Ask is returned as it is. Any
// other is a sentence for the user, with none of the LLM's text.
type Author struct {
	Ask    func(context.Context, llm.Prompt) (llm.Reply, error)
	Window int // tokens for a prompt and its answer together
}

const (
	// overheadTokens is reserved for the chat template and for the feedback on a second try.
	overheadTokens = 160
	// maxShrinks is how often a prompt that overflows is halved.
	maxShrinks = 4
	// minWindow is the fewest tokens that a server could truncate a prompt to.
	minWindow = 512
)

var errTooLong = errors.New("the prompt does not fit the LLM's window; check --llm-context")

// answerTokens is the part of the window that is reserved for the answer.
func (a Author) answerTokens() int { return min(a.Window/4, 2048) }

// job is one thing that the LLM is asked for.
type job struct {
	// prompt builds a prompt of at most budget tokens, and reports whether it could.
	prompt func(budget int) (llm.Prompt, bool)
	// accept takes an answer. It returns "", or what the LLM should correct.
	accept func(answer string) (feedback string)
	// failure is the error after two answers that were not accepted.
	failure string
}

// run halves the prompt on each overflow, and asks once more after a bad answer.
func (a Author) run(ctx context.Context, j job) error {
	budget := a.Window - a.answerTokens() - overheadTokens
	feedback := ""
	shrinks := 0
	lastCount := 0 // the server's count of the previous prompt
	for shrinks <= maxShrinks {
		prompt, fits := j.prompt(budget)
		if !fits {
			return errTooLong
		}
		reply, err := a.Ask(ctx, withFeedback(prompt, feedback))
		if err != nil {
			return err
		}
		if reply.Unusable != "" {
			return errors.New(reply.Unusable)
		}

		// A slight truncation shows only when two different prompts come to the same count.
		truncated := lastCount >= minWindow && reply.PromptTokens == lastCount
		lastCount = reply.PromptTokens
		if reply.Overflow || truncated {
			budget = promptTokens(prompt) / 2
			shrinks++
			continue
		}

		isSecondTry := feedback != ""
		feedback = j.accept(reply.Text)
		if feedback == "" {
			return nil
		}
		if isSecondTry {
			return errors.New(j.failure)
		}
		if reply.Cut {
			feedback = "it was too long and was cut off. Write less."
		}
	}
	return errTooLong
}

func withFeedback(prompt llm.Prompt, feedback string) llm.Prompt {
	if feedback != "" {
		prompt.User += "\n\nYour last answer could not be used: " + feedback + " Answer again, with JSON only."
	}
	return prompt
}

func promptTokens(prompt llm.Prompt) int { return llm.Tokens(prompt.System) + llm.Tokens(prompt.User) }

// truncate returns the start of text, within a budget of tokens. It is one line,
// so that it cannot pose as a part of the prompt around it.
func truncate(text string, budget int) string {
	text = textutil.Flat(text)
	budget = max(budget, 0)
	for {
		size := llm.Tokens(text)
		if size <= budget {
			return text
		}
		text = textutil.Cut(text, utf8.RuneCountInString(text)*budget/size)
	}
}
