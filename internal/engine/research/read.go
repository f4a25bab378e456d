package research

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/platform/secret"
	"krawl/internal/text/document"
)

// reader is the part of a Source that reads. A request's urls have only this.
type reader interface {
	Read(ctx context.Context, hit Hit, options ReadOptions) (*Page, error)
}

// target is a document to read, and what led to it.
type target struct {
	hit    Hit
	tool   string
	reader reader
	corpus Corpus // nil for a web page
	// matches are the passages that a search of the corpus found in it.
	matches []index.Match
	// via and page are those of its SourceRef.
	via  string
	page int
}

func newTarget(source Source, hit Hit) target {
	corpus, _ := source.(Corpus)
	return target{hit: hit, tool: source.Name(), reader: source, corpus: corpus}
}

// SourceRef names a document, and what led to it. Lookouts store its JSON.
type SourceRef struct {
	URL  string `json:"url"`
	Tool string `json:"tool"`
	// TextFromSearch says that a service gave its text, so the page at URL is not the same source.
	TextFromSearch bool `json:"record,omitempty"`
	// Partial says that this text is only a part, such as an article's opening, and HTML that it has markup.
	Partial bool `json:"partial,omitempty"`
	HTML    bool `json:"html,omitempty"`
	// Via is the one of the request's urls that was followed to it.
	Via string `json:"via,omitempty"`
	// Page is its number in a list, from 2.
	Page int `json:"page,omitempty"`
}

// Root is the one of the request's urls that led to the document.
func (r SourceRef) Root() string { return cmp.Or(r.Via, r.URL) }

// IsRequestedURL reports whether the request named the document, or a page that was followed to it.
func (r SourceRef) IsRequestedURL() bool { return r.Tool == toolURL }

// PendingRead is a document that a run is about to read.
type PendingRead struct {
	Source SourceRef
	// Permit is for the memory of this document. The run releases it once it has taken the best passages.
	Permit document.Permit
	// Found are the pages that it leads to. Read sets them, unless it finds the page unchanged.
	Found []string

	target target
	policy policy
	follow string
}

// Read reads the document under the PendingRead's Permit, and holds it to the request's source_policy.
func (p *PendingRead) Read(ctx context.Context, options ReadOptions) (*Page, error) {
	options.Permit = &p.Permit
	page, err := p.target.reader.Read(ctx, p.target.hit, options)
	// A page that lacks the selected part, as an index may, still leads to others.
	if unmatched, ok := errors.AsType[*fetch.UnmatchedError](err); ok {
		p.Found = p.Leads(unmatched.Page)
	}
	if err != nil {
		return nil, err
	}
	// It may have redirected, and only now is its date known.
	if err := p.policy.check(page.url(), page.published()); err != nil {
		return nil, err
	}
	if page.Original != nil {
		p.Found = p.Leads(page.Original)
	}
	return page, nil
}

// readResult is what came of one target.
type readResult struct {
	position int        // among the targets
	doc      *collected // nil if it cannot be used
	err      error
}

// readInTurn reads documents one after another.
func (c *collector) readInTurn(ctx context.Context, targets []target) error {
	return c.takeReads(ctx, targets, func(i int) readResult { return c.tryRead(ctx, targets, i) })
}

const maxFollowedAtOnce = 8

// readAtOnce reads documents side by side. Their permits bound the memory that this takes.
func (c *collector) readAtOnce(ctx context.Context, targets []target) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	results := make(chan readResult)
	// Followed pages are all of one site or a few, which many requests at once would burden.
	readers := len(targets)
	if c.req.Reading().Follow != "" {
		readers = min(readers, maxFollowedAtOnce)
	}
	var taken atomic.Int64
	for range readers {
		go func() {
			for i := int(taken.Add(1)) - 1; i < len(targets) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				select {
				case results <- c.tryRead(ctx, targets, i):
				case <-ctx.Done():
				}
			}
		}()
	}
	return c.takeReads(ctx, targets, func(int) readResult {
		select {
		case result := <-results:
			return result
		case <-ctx.Done():
			return readResult{}
		}
	})
}

// takeReads calls next once for each target, and records its result. What it leaves in the
// collection does not depend on the order of the results.
func (c *collector) takeReads(ctx context.Context, targets []target, next func(i int) readResult) error {
	var best topDocs
	errs := make([]error, len(targets))
	for i := range targets {
		result := next(i)
		if err := ctx.Err(); err != nil {
			return err
		}
		errs[result.position] = result.err
		if result.doc != nil {
			c.countWords(result.doc)
			best.add(result.position, result.doc)
		}
		if err := c.recordRead(ctx, targets[result.position], result); err != nil {
			return err
		}
	}
	for _, doc := range best.inOrder() {
		c.add(doc)
	}
	for i, err := range errs {
		if err != nil {
			c.progress.fail(targets[i].tool, targets[i].hit.URL, err)
		}
	}
	return nil
}

// tryRead is read, with a panic as that document's failure.
func (c *collector) tryRead(ctx context.Context, targets []target, position int) readResult {
	result := readResult{position: position}
	result.err = recoverPanic(func() (err error) {
		result.doc, err = c.read(ctx, targets[position], position, passagesPerPage(len(targets)))
		return err
	})
	return result
}

// read reads one document, and keeps its text and up to maxPassages of its best passages. It runs beside
// others, and changes nothing in the collector.
func (c *collector) read(ctx context.Context, t target, position, maxPassages int) (*collected, error) {
	pending := &PendingRead{
		Source: SourceRef{
			URL:            t.hit.URL,
			Tool:           t.tool,
			TextFromSearch: t.hit.Text != "",
			Partial:        t.hit.Partial,
			HTML:           t.hit.HTML,
			Via:            t.via,
			Page:           t.page,
		},
		target: t,
		policy: c.policy,
		follow: c.req.Reading().Follow,
	}
	defer pending.Permit.Release()
	read := c.options.Read
	if read == nil {
		read = readPlainly
	}
	page, err := read(ctx, pending)
	c.leads.add(position, pending.Source, pending.Found, pending.follow == FollowNext)
	if err != nil {
		return nil, err
	}
	if page.Skipped != nil {
		return c.keepSkipped(t, page.Skipped, maxPassages), nil
	}
	return c.keep(t, page, maxPassages), nil
}

func readPlainly(ctx context.Context, pending *PendingRead) (*Page, error) {
	page, err := pending.Read(ctx, ReadOptions{})
	if err != nil || page.Indexed == nil || pending.target.hasMatchesIn(page.Indexed.Info) {
		return page, err
	}
	// The index has moved on since the search, and gives no passages with a text.
	return pending.Read(ctx, ReadOptions{Original: true})
}

// countWords counts a document towards the weights of the question's words, unless its corpus was counted whole.
func (c *collector) countWords(doc *collected) {
	if doc.corpus == nil && doc.load == nil {
		c.ranker.AddFrequencies(doc.candidates.Frequencies)
	}
}

func (c *collector) recordRead(ctx context.Context, t target, result readResult) error {
	step := Step{Kind: StepRead, Tool: t.tool, URL: secret.Mask(t.hit.URL)}
	if result.err != nil {
		step.Error = result.err.Error()
	} else {
		step.Title = result.doc.source.Title
	}
	// An empty page, or one that is too old, was read and says nothing.
	if result.err == nil || errors.Is(result.err, document.ErrEmpty) || Excluded(result.err) {
		c.progress.usage.SourcesRead++
	}
	return c.progress.record(ctx, step)
}
