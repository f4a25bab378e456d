package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strconv"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/service/run"
)

func (s *server) resultRoutes() {
	s.route("GET /ui/results/{id}", (*request).showResult)
	s.route("GET /ui/results/{id}/sources/{n}", (*request).showSource)
}

func sectionOf(result run.Result) string {
	if result.LookoutID != "" {
		return "lookouts"
	}
	return "research"
}

type resultView struct {
	run.Result
	Body  template.HTML
	Steps []research.Step
}

func (r *request) showResult() error {
	result, err := r.Tasks.Result(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	if r.param("format") == "text" {
		return r.renderText([]byte(result.Markdown))
	}
	steps, err := r.Tasks.Steps(r.ctx, r.account, cmp.Or(result.TaskID, result.RunID))
	if err != nil {
		return err
	}
	body, err := reportHTML(result)
	if err != nil {
		return fmt.Errorf("rendering result %s: %w", result.ID, err)
	}
	view := resultView{Result: result, Body: body, Steps: steps}
	return r.render(page{Template: r.templates.result, Title: result.Query, Section: sectionOf(result), Data: view})
}

type sourceView struct {
	report.Source
	Result run.Result
	// Claim is what the marked quotes are cited for.
	Claim string
	Spans []span
	// Partial says that the text is too long to show whole.
	Partial bool
}

func (r *request) showSource() error {
	n, _ := strconv.Atoi(r.http.PathValue("n")) // there is no source 0, so other text is not found
	stored, err := r.Tasks.SourceText(r.ctx, r.account, r.id, n)
	if err != nil {
		return err
	}
	if r.param("format") == "text" {
		return r.renderText(stored)
	}
	result, err := r.Tasks.Result(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}

	view := sourceView{Source: result.Sources[n-1], Result: result}
	var citations []report.Citation
	if claim, ok := itemAt(result.Claims, r.param("claim")); ok {
		view.Claim = claim.Text
		citations = citationsOfClaim(claim, n)
	} else if c, ok := itemAt(result.Changes, r.param("change")); ok {
		view.Claim = c.Kind.Label() + ": " + c.Brief()
		citations = append(citations, citationOfQuote(result.Claims, n, quoteOfChange(c, view.Source)))
	}
	text := string(stored)
	shown, matches := excerpt(text, locate(text, citations))
	view.Spans = split(shown, matches)
	view.Partial = len(shown) < len(text)
	return r.render(page{Template: r.templates.source, Title: view.Title, Section: sectionOf(result), Data: view})
}

// itemAt returns the item whose index a link gives, if there is one.
func itemAt[T any](items []T, index string) (item T, ok bool) {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(items) {
		return item, false
	}
	return items[i], true
}

// locate returns where citations stand in their source's text. It searches for those that have no offsets.
func locate(text string, citations []report.Citation) []match {
	var matches []match
	for _, citation := range citations {
		if citation.HasOffsets() {
			matches = append(matches, match{start: citation.Start, end: citation.End})
		} else {
			matches = append(matches, search(text, citation.Quote)...)
		}
	}
	return matches
}

func citationsOfClaim(claim report.Claim, source int) []report.Citation {
	var citations []report.Citation
	for _, citation := range claim.Citations {
		if citation.Source == source {
			citations = append(citations, citation)
		}
	}
	return citations
}

// citationOfQuote returns the first citation of a quote, or else one with no offsets.
func citationOfQuote(claims []report.Claim, source int, quote string) report.Citation {
	for _, claim := range claims {
		for _, citation := range citationsOfClaim(claim, source) {
			if citation.Quote == quote {
				return citation
			}
		}
	}
	return report.Citation{Source: source, Quote: quote}
}

// quoteOfChange returns the side of a change that a source has. The page as it was is a source of its own,
// under another URL.
func quoteOfChange(c change.Change, source report.Source) string {
	if source.URL == c.URL && c.NewQuote != "" {
		return c.NewQuote
	}
	return c.OldQuote
}
