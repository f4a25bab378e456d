package lookout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/text/document"
)

const (
	previewTimeout  = time.Minute
	maxPreviewPages = 10 // when following
	maxPreviewFacts = 500
)

// Preview is what a lookout would watch.
type Preview struct {
	Pages    []PreviewedPage `json:"pages"`
	Warnings []string        `json:"warnings"`

	first *fetch.Page // that of its first URL, if that could be read
}

// Parts are those of the first of its urls that a selector can pick.
func (p Preview) Parts() document.Parts {
	if p.first == nil {
		return document.Parts{}
	}
	return document.PartsOf(p.first.Body, p.first.Hint)
}

// PreviewedPage is one page of a Preview.
type PreviewedPage struct {
	URL   secret.URL `json:"url"`
	Facts []string   `json:"facts" doc:"The first 500 lines in which a change would be told."`
}

// Preview reads a lookout's sources as its first run would, and stores nothing.
func (s *Service) Preview(ctx context.Context, account string, spec Spec) (Preview, error) {
	if err := s.validate(ctx, account, &spec, nil); err != nil {
		return Preview{}, err
	}
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return s.accounts.CheckRuns(tx, account, 1) }); err != nil {
		return Preview{}, err
	}
	c := &check{db: s.db, models: s.engine.Models, account: account, spec: spec, requestChanged: true}
	if err := c.compile(); err != nil {
		return Preview{}, err
	}
	request := spec.asRun().Request
	if read := request.Reading(); read.Follow != "" {
		read.MaxPages = new(min(read.PageLimit(), maxPreviewPages))
		request.Read = &read
	}
	ctx, cancel := context.WithTimeout(ctx, previewTimeout)
	defer cancel()
	p := &previewer{check: c, facts: map[*sourceCheck][]string{}}
	// With its queries given, a run asks no LLM for a plan.
	options := research.CollectOptions{Read: p.read, Queries: []string{request.Query}}
	collection, err := s.engine.Collect(ctx, account, request, research.Journal{}, options)
	if errors.Is(err, context.DeadlineExceeded) {
		return Preview{}, apierr.Invalid("urls", "they could not all be read within a minute; preview fewer")
	}
	if err != nil {
		return Preview{}, err
	}
	return p.result(collection, request.Reading().PageLimit()), nil
}

// PreviewEdit is Preview for a new spec of a lookout, whose masked secrets are those that it has now.
func (s *Service) PreviewEdit(ctx context.Context, account, id string, spec Spec) (Preview, error) {
	before, err := s.loadIntact(s.db.Reader(ctx), account, id)
	if err != nil {
		return Preview{}, err
	}
	spec.restoreSecrets(before.spec)
	return s.Preview(ctx, account, spec)
}

type previewer struct {
	*check
	factsMu sync.Mutex
	facts   map[*sourceCheck][]string
	first   *fetch.Page
}

func (p *previewer) read(ctx context.Context, pending *research.PendingRead) (*research.Page, error) {
	s := &sourceChecker{check: p.check, source: p.newSourceCheck(pending.Source), pending: pending}
	defer p.addSource(s.source)
	page, err := s.fetch(ctx, fetch.Validators{})
	if s.source.IsRequestedURL() && s.source.Page == 0 && s.source.URL == p.spec.URLs[0] {
		p.first = page
		if unmatched, ok := errors.AsType[*fetch.UnmatchedError](err); ok {
			p.first = unmatched.Page
		}
	}
	if err != nil {
		s.source.countFailure(err)
		return nil, err
	}
	relevant, _ := s.facts(ctx, page.Document)
	s.source.Warnings = s.warningsOf(ctx, page, relevant)
	facts := relevant
	if s.source.IsRequestedURL() {
		facts = textsOf(s.diff(ctx, &fetch.Page{}, page, relevant).Changes)
	}
	if len(facts) > 0 || s.source.IsRequestedURL() {
		p.factsMu.Lock()
		defer p.factsMu.Unlock()
		p.facts[s.source] = append([]string{}, facts[:min(len(facts), maxPreviewFacts)]...)
	}
	return &research.Page{Original: page}, nil
}

func textsOf(changes []change.Change) (texts []string) {
	for _, c := range changes {
		texts = append(texts, cmp.Or(c.Text, c.NewQuote))
	}
	return texts
}

func (p *previewer) result(collection *research.Collection, shown int) Preview {
	sortSources(p.sources, p.spec.URLs)
	_, failed := collection.Searched()
	following := collection.Following
	preview := Preview{Pages: []PreviewedPage{}, Warnings: p.warnings(failed), first: p.first}
	if following.Overflow && shown < p.spec.Reading().PageLimit() {
		following.Overflow = false
		preview.Warnings = append(preview.Warnings, fmt.Sprintf("Only the first %d pages are shown.", shown))
	}
	preview.Warnings = append(preview.Warnings, p.followWarnings(following)...)
	for _, source := range p.sources {
		if facts, wasRead := p.facts[source]; wasRead {
			preview.Pages = append(preview.Pages, PreviewedPage{URL: secret.Mask(source.URL), Facts: facts})
		}
	}
	return preview
}
