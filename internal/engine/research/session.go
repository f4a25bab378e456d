package research

import (
	"context"
	"strings"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/rank"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

// Session is what a follow-up knows of the questions before it.
type Session struct {
	// Subject is the questions since the subject last changed, oldest first.
	Subject []string
	// Pages are those on the web that the last answer cited.
	Pages []string
}

// readInContext settles how a follow-up is read. The LLM, if there is one, makes it a question that stands alone.
// Otherwise it is searched for both alone and with its session's subject, and the ranker decides.
func (c *collector) readInContext(ctx context.Context) error {
	var earlier []string
	for _, query := range c.req.Session.Subject {
		earlier = append(earlier, textutil.Flat(without(query, secret.URLsIn(query))))
	}
	if strings.Join(earlier, "") == "" {
		return nil
	}
	if c.engine.LLM != nil && c.req.depth() >= minDepthToPlan {
		var restated string
		jobErr, fatal := c.llm().run(ctx, llmJob{
			timeShare: planTimeShare,
			fallback:  "the follow-up was read with the words of the earlier questions",
			work: func(ctx context.Context, author generate.Author) (err error) {
				restated, err = author.Restate(ctx, earlier, c.question)
				return err
			},
		})
		if fatal != nil {
			return fatal
		}
		// An LLM that repeats the question may only have failed to see what it refers to.
		if jobErr == nil && restated != c.question {
			c.question = restated
			c.isRestated = true
			return nil
		}
	}
	c.subject = subjectOf(earlier)
	c.inContext = rank.InContext(c.question, c.subject)
	return nil
}

// standalone returns the question as the LLM is to read it.
func (c *Collection) standalone() string {
	if c.isRestated {
		return c.question
	}
	if c.ranker.IsFollowUp() {
		return c.req.Query + " (asked after: " + strings.Join(c.req.Session.Subject, " / ") + ")"
	}
	return c.req.Query
}

// subjectOf returns the question that opened a subject, with any name that the latest one brought in,
// as "What about Oslo?" does.
func subjectOf(questions []string) string {
	subject := questions[0]
	for _, word := range lang.Query(questions[len(questions)-1]) {
		if word.Class == lang.Name && !strings.Contains(subject, word.Text) {
			subject = strings.TrimRight(subject, "?？ ") + " " + word.Text
		}
	}
	return subject
}
