package research

import (
	"context"
	"errors"
	"slices"
	"strings"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/rank"
	"krawl/internal/engine/report"
	"krawl/internal/engine/verify"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/passage"
)

// maxCheckedTokens bounds what the entailment model reads to check one job of the LLM's: about five seconds of a core.
const maxCheckedTokens = 12_000

// ComposeOptions shape the report of a run that is repeated. A task uses the zero value.
type ComposeOptions struct {
	// Changes, if set, open the report. The ranking may then be empty.
	Changes *report.ChangeSection
	// SkipLLM keeps the report in the sources' own words, though the engine has an LLM.
	SkipLLM bool
}

// draft is a claim whose sources have no numbers yet.
type draft struct {
	text     string
	evidence []evidence // never empty
	// dispute is the same for drafts that contradict each other, and 0 for any other.
	dispute int
}

// evidence is words that occur verbatim in a finding.
type evidence struct {
	finding *finding
	quote   string
}

// start returns the quote's byte offset in its source's text.
func (e evidence) start() int {
	return e.finding.Start() + strings.Index(e.finding.Quote(), e.quote)
}

// lead returns the finding that the draft cites first.
func (d draft) lead() *finding {
	return d.evidence[0].finding
}

// statement returns the draft's text, in the context of the finding that it cites first.
func (d draft) statement() verify.Quote {
	return verify.Quote{Context: d.lead().asPassage().Context, Text: d.text}
}

func (d draft) cites(doc *collected) bool {
	return slices.ContainsFunc(d.evidence, func(e evidence) bool { return e.finding.doc == doc })
}

// Compose is the last stage of a run. It writes up a ranking: in the LLM's words where
// those pass the checks, and otherwise in the sources' own.
func (c *Collection) Compose(ctx context.Context, ranking rank.Ranking, opts ComposeOptions) (*report.Report, error) {
	drafts := extractiveDrafts(c.withDocuments(ranking.Findings))
	usesLLM := c.engine.LLM != nil && !opts.SkipLLM && len(drafts) > 0
	unanswered := false
	if usesLLM {
		var err error
		drafts, unanswered, err = c.rewrite(ctx, c.withDocuments(ranking.Passages), drafts)
		if err != nil {
			return nil, err
		}
	}
	drafts = c.reconcile(ctx, drafts)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	rep := newReport(c.req.Query, drafts)
	if unanswered {
		rep.Confidence = report.Low
	}
	rep.Outline.IsFollowUp = c.isRestated || c.ranker.IsFollowUp()
	if usesLLM {
		structured, err := c.fillSchema(ctx, drafts)
		if err != nil {
			return nil, err
		}
		rep.Structured = structured.Value
		rep.Basis = structured.Basis
	}
	if opts.Changes != nil {
		rep.AddChanges(*opts.Changes)
	}
	return c.finish(rep), nil
}

// Repeat takes the place of Rank and Compose for sources that have not changed since an earlier report,
// which lists no change. It makes that into this run's.
func (c *Collection) Repeat(earlier *report.Report, changes *report.ChangeSection) *report.Report {
	for i := range earlier.Sources {
		earlier.Sources[i].FetchedAt = timeutil.At(c.engine.now())
	}
	earlier.AddChanges(*changes)
	return c.finish(earlier)
}

func (c *Collection) finish(rep *report.Report) *report.Report {
	rep.Failures = c.progress.failures
	rep.Markdown = rep.RenderMarkdown()
	rep.Usage = c.progress.usage
	rep.Usage.DurationMS = c.engine.now().Sub(c.progress.started).Milliseconds()
	return rep
}

// rewrite has the LLM write the claims. If it cannot, the extractive drafts remain.
// They also do if it says that the findings do not answer the question, and unanswered is then true.
func (c *Collection) rewrite(
	ctx context.Context, findings []*finding, extractive []draft,
) (drafts []draft, unanswered bool, err error) {
	passages := make([]generate.Passage, len(findings))
	for i, f := range findings {
		passages[i] = f.asPassage()
	}
	timeShare := lastJobTimeShare
	if c.req.OutputSchema != nil {
		timeShare = earlyWriteTimeShare
	}
	checker := verify.NewChecker(c.engine.Models, maxCheckedTokens)
	defer c.noteFailureOf(checker)
	var claims []generate.Claim
	jobErr, fatal := c.llm().run(ctx, llmJob{
		timeShare: timeShare,
		fallback:  "the report is extractive, in the sources' own words",
		work: func(ctx context.Context, author generate.Author) (err error) {
			claims, err = author.Write(ctx, checker, c.standalone(), passages)
			if errors.Is(err, generate.ErrUnanswered) {
				unanswered = true
				return nil
			}
			return err
		},
	})
	if fatal != nil {
		return nil, false, fatal
	}
	if jobErr != nil || unanswered {
		return extractive, unanswered, nil
	}

	cited := map[*passage.Passage]bool{}
	for _, claim := range claims {
		d := draft{text: claim.Text}
		for _, quote := range claim.Quotes {
			f := findings[quote.Passage]
			d.evidence = append(d.evidence, evidence{finding: f, quote: quote.Text})
			cited[f.Passage] = true
		}
		drafts = append(drafts, d)
	}
	// An LLM may pass over the best evidence; the reader still gets it.
	best := extractive[0]
	if !slices.ContainsFunc(best.evidence, func(e evidence) bool { return cited[e.finding.Passage] }) {
		drafts = append(drafts, best)
	}
	return drafts, false, nil
}

// fillSchema has the LLM answer in the request's output_schema, if it has one. It fails the
// run if the LLM cannot be reached, since the client asked for data and asking again later may
// give it. An LLM that answers badly or slowly only leaves the result nil.
func (c *Collection) fillSchema(ctx context.Context, drafts []draft) (structured generate.Structured, err error) {
	if c.req.OutputSchema == nil {
		return structured, nil
	}
	claims := make([]verify.Quote, len(drafts))
	for i, d := range drafts {
		claims[i] = d.statement()
	}
	checker := verify.NewChecker(c.engine.Models, maxCheckedTokens)
	defer c.noteFailureOf(checker)
	jobErr, fatal := c.llm().run(ctx, llmJob{
		timeShare: lastJobTimeShare,
		fallback:  "structured is null",
		work: func(ctx context.Context, author generate.Author) (err error) {
			structured, err = author.Structure(ctx, checker, c.standalone(), claims, c.req.OutputSchema)
			return err
		},
	})
	if fatal != nil {
		return structured, fatal
	}
	if down, ok := errors.AsType[*llmDownError](jobErr); ok {
		detail := "The output_schema needs the LLM, which failed: " + strings.TrimSuffix(down.reason, ".") + "."
		return structured, &Error{Code: ModelUnavailable, Detail: detail}
	}
	return structured, nil
}
