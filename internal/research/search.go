package research

import (
	"context"
	"slices"

	"krawl/internal/source"
)

// How many documents a search may add.
const (
	questionHits = 16
	leadHits     = 5
)

// searchDocs searches for the question, then in deep mode follows leads until
// a round adds nothing to the findings, or the rounds or steps run out.
func (r *run) searchDocs(ctx context.Context) error {
	lastStep := r.steps + depthLimit.of(r.req.Depth)
	if err := r.search(ctx, r.req.Query, questionHits, lastStep); err != nil {
		return err
	}
	r.question.observe(r.engine.Docs.Frequencies(r.question.words))
	if r.req.Mode == modeQuick {
		return nil
	}
	older := 0 // readings from before the latest round
	for range levelsLimit.of(r.req.DepthLevels) - 1 {
		if len(r.seen) >= r.engine.Docs.Len()+len(r.req.URLs) {
			break // everything has been read
		}
		findings := r.rank()
		if !slices.ContainsFunc(findings, func(f *passage) bool { return slices.Contains(r.readings[older:], f.part.reading) }) {
			break
		}
		older = len(r.readings)
		for _, lead := range r.leads(findings) {
			if lastStep-r.steps < 2 { // a search is no use without a read
				return nil
			}
			if err := r.search(ctx, lead, leadHits, lastStep); err != nil {
				return err
			}
		}
	}
	return nil
}

// search makes one search, and reads what is new in it until lastStep.
func (r *run) search(ctx context.Context, query string, limit, lastStep int) error {
	docs := r.engine.Docs
	hits, err := docs.Search(ctx, source.Query{Text: query, Limit: limit, Since: r.policy.since})
	if err != nil {
		return err
	}
	r.queries = append(r.queries, query)
	r.step(Step{Kind: StepSearch, Tool: toolDocs, Query: query})
	for _, hit := range hits {
		if r.seen[hit.URL] || r.steps >= lastStep || ctx.Err() != nil {
			continue
		}
		r.seen[hit.URL] = true
		step := Step{Kind: StepRead, Tool: toolDocs, URL: hit.URL}
		page, err := docs.Read(hit.URL)
		if err == nil {
			r.sourcesRead++
			step.Title = page.Title
			err = r.policy.admitDate(page.Published)
		}
		if err != nil {
			r.failures = append(r.failures, Failure{Tool: toolDocs, URL: hit.URL, Error: err.Error()})
		} else {
			r.readings = append(r.readings, r.question.read(page, toolDocs, r.engine.now()))
		}
		r.step(step)
	}
	return ctx.Err()
}
