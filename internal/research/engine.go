package research

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/internal/fetch"
	"krawl/internal/source"
)

// The tools that a Source, Step or Failure can name.
const (
	toolDocs = "docs"
	toolURL  = "url"
)

// Engine does research. It is safe for concurrent use.
type Engine struct {
	Docs   *source.Docs // nil if there are no local folders
	Reader *fetch.Reader
	Now    func() time.Time // nil is the system's clock
}

// StepKind says what a step did.
type StepKind string

// The kinds of step.
const (
	StepSearch StepKind = "search"
	StepRead   StepKind = "read"
)

// Step is one search, or one attempt to read a source.
type Step struct {
	Kind  StepKind
	Tool  string
	Query string // of a search
	URL   string // of a read
	Title string // of a read that worked
}

// SourceNames lists what a request may name in sources.
func (e *Engine) SourceNames() []string {
	if e.Docs == nil {
		return []string{}
	}
	return []string{toolDocs}
}

// Run answers a request that Check has passed. It calls onStep, if that is not
// nil, after each step and never concurrently. With nothing to report it returns
// an *Error, and once ctx has ended, ctx's error.
func (e *Engine) Run(ctx context.Context, req Request, onStep func(Step)) (*Report, error) {
	started := e.now()
	policy, err := compilePolicy(req.SourcePolicy, started)
	if err != nil {
		return nil, err
	}
	r := &run{engine: e, req: req, policy: policy, onStep: onStep, question: newQuestion(req.Query), seen: map[string]bool{}, failures: []Failure{}}
	if len(req.URLs) == 0 && e.Docs == nil {
		return nil, &Error{SourcesUnavailable, "There is nothing to search; start the server with --docs and a folder, or give urls to read."}
	}
	if err := r.readURLs(ctx); err != nil {
		return nil, err
	}
	if slices.Contains(req.Sources, toolDocs) || len(req.Sources) == 0 && len(req.URLs) == 0 {
		if err := r.searchDocs(ctx); err != nil {
			return nil, err
		}
	}
	findings := r.rank()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(findings) == 0 {
		return nil, r.emptyHanded()
	}
	report := compose(req.Query, extractive(findings), r.failures)
	report.Usage = Usage{Steps: r.steps, SourcesRead: r.sourcesRead, DurationMS: e.now().Sub(started).Milliseconds()}
	return report, nil
}

func (e *Engine) now() time.Time {
	if e.Now == nil {
		return time.Now()
	}
	return e.Now()
}

// run is the state of one Run. Only Run's own goroutine changes it.
type run struct {
	engine   *Engine
	req      Request
	policy   policy
	onStep   func(Step)
	question *question

	seen        map[string]bool // URLs of documents that were tried
	queries     []string        // the searches made
	readings    []*reading
	failures    []Failure
	steps       int
	sourcesRead int
}

func (r *run) step(s Step) {
	r.steps++
	if r.onStep != nil {
		r.onStep(s)
	}
}

// emptyHanded tells "nothing there" from "could not look".
func (r *run) emptyHanded() *Error {
	searched := len(r.queries) > 0 && r.engine.Docs.Len() > 0
	var failed string
	if len(r.failures) > 0 {
		first := r.failures[0]
		failed = fmt.Sprintf("%s could not be used, such as %s: %s", count(len(r.failures), "source"), shorten(first.URL, 200), strings.TrimSuffix(first.Error, "."))
		if len(r.failures) == 1 {
			failed = strings.Replace(failed, ", such as ", ", ", 1)
		}
	}
	switch {
	case r.sourcesRead == 0 && failed != "" && (!searched || len(r.req.URLs) == 0):
		return &Error{SourcesUnavailable, "Nothing could be read: " + failed + "."}
	case r.sourcesRead == 0 && !searched:
		return &Error{SourcesUnavailable, "The docs folders hold no readable document; add Markdown, text or HTML files to a folder of --docs, or give urls to read."}
	}
	var places []string
	if searched {
		places = append(places, fmt.Sprintf("docs (%s)", count(r.engine.Docs.Len(), "document")))
	}
	if len(r.req.URLs) == 1 {
		places = append(places, shorten(r.req.URLs[0], 200))
	} else if len(r.req.URLs) > 1 {
		places = append(places, fmt.Sprintf("the %d urls given", len(r.req.URLs)))
	}
	detail := fmt.Sprintf("Nothing in %s answers “%s”; try other words, or add sources that cover it.", strings.Join(places, " or "), shorten(r.req.Query, 200))
	if failed != "" {
		detail += " Also, " + failed + "."
	}
	return &Error{NoEvidence, detail}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shorten returns text as one line of at most limit characters.
func shorten(text string, limit int) string {
	chars := []rune(strings.Join(strings.Fields(text), " "))
	if len(chars) > limit {
		chars = append(chars[:limit-1], '…')
	}
	return string(chars)
}
