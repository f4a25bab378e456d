// Package verify decides whether one text follows from another. Meaning is judged by the local
// entailment model, and numbers, dates and names by rules. It errs towards refusing: a refused
// claim costs some fluency, and an accepted false one costs the report's worth.
package verify

import (
	"context"
	"errors"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

const (
	// bytesPerToken estimates what the model reads from the size of English text.
	bytesPerToken = 4
	// maxContextChars bounds each title and heading that is read with a quote.
	maxContextChars = 100
)

var errTooLate = errors.New("the entailment model did not answer in time")

// Quote is text from a source.
type Quote struct {
	// Context is its document's title and the headings above it.
	Context []string
	Text    string
}

// context returns the title and headings on one line.
func (q Quote) context() string {
	var parts []string
	for _, part := range q.Context {
		if part != "" {
			parts = append(parts, textutil.Short(part, maxContextChars))
		}
	}
	return strings.Join(parts, ", ")
}

// withContext returns the quote as the model reads it.
func (q Quote) withContext() string {
	if context := q.context(); context != "" {
		return context + ": " + textutil.Flat(q.Text)
	}
	return textutil.Flat(q.Text)
}

// Checker judges texts for one job, within a budget. It loads the model only when it first needs
// it, and goes on by rules alone if there is none. It is not safe for concurrent use.
type Checker struct {
	models     infer.Provider
	tokensLeft int
	entailer   infer.Entailer
	err        error
}

// NewChecker returns a Checker that has the model read about maxTokens at most.
// What it cannot afford to read is not supported.
func NewChecker(models infer.Provider, maxTokens int) *Checker {
	return &Checker{models: models, tokensLeft: maxTokens}
}

// Err says why the model could not be used. It is nil if the model was not needed, or is switched off.
func (c *Checker) Err() error {
	switch {
	case errors.Is(c.err, infer.ErrOff):
		return nil
	case errors.Is(c.err, context.DeadlineExceeded):
		return errTooLate
	}
	return c.err
}

// CanJudge reports whether there is a model that can read a text. If not, a claim must keep its quote's words.
func (c *Checker) CanJudge(ctx context.Context, text string) bool {
	if !lang.IsEnglish(text) {
		return false
	}
	if c.entailer == nil && c.err == nil {
		c.entailer, c.err = c.models.Entailer(ctx)
	}
	return c.err == nil
}

// EntailmentIn returns a function that gives the probability that a hypothesis follows
// from a premise, or 0 if the model cannot tell.
func (c *Checker) EntailmentIn(ctx context.Context) func(premise, hypothesis string) float64 {
	return func(premise, hypothesis string) float64 {
		if !c.CanJudge(ctx, premise+"\n"+hypothesis) {
			return 0
		}
		return c.judge(ctx, premise, hypothesis).Entailment
	}
}

// judge has the model read a pair, once CanJudge has said that it can. All probabilities
// are 0 if the pair is over the budget, or the model did not read it in full.
func (c *Checker) judge(ctx context.Context, premise, hypothesis string) infer.Verdict {
	tokens := (len(premise) + len(hypothesis)) / bytesPerToken
	if c.err != nil || tokens > c.tokensLeft {
		return infer.Verdict{}
	}
	c.tokensLeft -= tokens
	verdicts, err := c.entailer.Judge(ctx, []infer.Pair{{Premise: premise, Hypothesis: hypothesis}})
	if err != nil {
		c.err = err
		return infer.Verdict{}
	}
	if verdicts[0].Truncated {
		return infer.Verdict{}
	}
	return verdicts[0]
}
