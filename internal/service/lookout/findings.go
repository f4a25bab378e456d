package lookout

import (
	"context"
	"slices"
	"strings"

	"krawl/internal/engine/rank"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/textutil"
)

// writeReport writes a run's report. If its pages are all as the last run found them, so are the findings.
func (s *Service) writeReport(
	ctx context.Context, c *check, collection *research.Collection, section *report.ChangeSection, hasChanges bool,
) (*report.Report, error) {
	if c.mayRepeatReport() {
		last, err := s.runs.ReuseReport(ctx, c.spool, c.account, c.lastResultID)
		if err != nil {
			return nil, err
		}
		if last != nil {
			return collection.Repeat(last, section), nil
		}
	}
	var ranking rank.Ranking
	if c.spec.Query != "" {
		var err error
		ranking, err = collection.Rank(ctx)
		if err != nil {
			return nil, err
		}
	}
	// The LLM is paid only when there is something new to write about.
	useLLM := c.requestChanged || hasChanges
	rep, err := collection.Compose(ctx, ranking, research.ComposeOptions{Changes: section, SkipLLM: !useLLM})
	if err != nil || useLLM || c.last.Structured == nil {
		return rep, err
	}
	rep.Structured = c.last.Structured
	last, err := s.runs.ReuseReport(ctx, c.spool, c.account, c.lastResultID)
	if last != nil {
		rep.CarryStructured(last)
	}
	return rep, err
}

func (c *check) mayRepeatReport() bool {
	hasChanged := func(s *sourceCheck) bool { return !s.isUnchanged }
	return c.readsLazily() && c.last.PlainReportOf == c.urlsHash() && !slices.ContainsFunc(c.sources, hasChanged)
}

func (c *check) urlsHash() string {
	var urls []string
	for _, source := range c.sources {
		urls = append(urls, source.URL)
	}
	return textutil.SHA256(strings.Join(urls, "\n"))
}

// plainReportOf returns the value of state.PlainReportOf after a report.
func (c *check) plainReportOf(rep *report.Report) string {
	if len(rep.Failures) > 0 || len(rep.Outline.Changes.Entries) > 0 {
		return ""
	}
	return c.urlsHash()
}
