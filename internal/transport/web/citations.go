package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"krawl/internal/engine/report"
	"krawl/internal/service/run"
)

const plainText = "text/plain; charset=utf-8"

func citationURL(resultID string, ref report.Reference) string {
	return fmt.Sprintf("%s/sources/%d?%s=%d#quote", resultPath(resultID), ref.Source, ref.For, ref.Index)
}

// cited is a source's stored text, and the places in it that a claim or a change rests on.
type cited struct {
	report.Source
	// Claim is what it is cited for.
	Claim   string
	Link    string
	text    string
	matches []match
}

func (r *request) loadCited(result run.Result, ref report.Reference) (cited, error) {
	stored, err := r.Tasks.SourceText(r.ctx, r.account, result.ID, ref.Source)
	if err != nil {
		return cited{}, err
	}
	c := cited{Source: result.Sources[ref.Source-1], Link: citationURL(result.ID, ref), text: string(stored)}
	var citations []report.Citation
	switch {
	case ref.Index < 0:
	case ref.For == report.ForClaim && ref.Index < len(result.Claims):
		c.Claim = result.Claims[ref.Index].Text
		citations = citationsOfClaim(result.Claims[ref.Index], ref.Source)
	case ref.For == report.ForChange && ref.Index < len(result.Changes):
		change := result.Changes[ref.Index]
		c.Claim = change.Kind.Label() + ": " + change.Brief()
		citations = append(citations, citationOfQuote(result.Claims, ref.Source, quoteOfChange(result, ref, c.text)))
	}
	c.matches = locate(c.text, citations)
	return c, nil
}

// passageView is a quote, with the lines around it.
type passageView struct {
	cited
	Spans []span
}

func (c cited) passage() passageView {
	spans := split(surroundings(c.text, c.matches))
	for i := range spans {
		spans[i].Text = strings.ReplaceAll(spans[i].Text, "\n\n", "\n")
	}
	return passageView{cited: c, Spans: spans}
}

type sourceView struct {
	cited
	Result run.Result
	Spans  []span
	// Partial says that the text is too long to show whole.
	Partial bool
}

func (r *request) showSource() error {
	result, err := r.Tasks.Result(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	ref := report.Reference{Source: r.sourceNumber()}
	for _, purpose := range []report.Purpose{report.ForClaim, report.ForChange} {
		if index, err := strconv.Atoi(r.param(string(purpose))); err == nil {
			ref.For = purpose
			ref.Index = index
		}
	}
	c, err := r.loadCited(result, ref)
	switch {
	case err != nil:
		return err
	case r.param("format") == "text":
		return r.sendFile("", plainText, strings.NewReader(c.text))
	case r.fragment() == "passage":
		return r.views.passage.send(r, http.StatusOK, c.passage())
	}
	shown, matches := excerpt(c.text, c.matches)
	p := page{Title: c.Title, Section: tasksPath}
	if result.LookoutID != "" {
		p.Section = lookoutsPath
	}
	view := sourceView{cited: c, Result: result, Spans: split(shown, matches), Partial: len(shown) < len(c.text)}
	return r.views.source.show(r, p, view)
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

// quoteOfChange returns the side of a change that a source has. The page as it was is a source of its own.
// URLs cannot tell the two apart, since a page may have redirected.
func quoteOfChange(result run.Result, ref report.Reference, text string) string {
	c := result.Changes[ref.Index]
	isBefore := !strings.Contains(text, c.NewQuote)
	if changes := result.Outline.Changes; changes != nil && ref.Index < len(changes.Entries) {
		if sources := changes.Entries[ref.Index].Sources; len(sources) == 2 {
			isBefore = ref.Source != sources[1]
		}
	}
	if isBefore || c.NewQuote == "" {
		return c.OldQuote
	}
	return c.NewQuote
}
