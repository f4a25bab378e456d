package research

import (
	"context"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/websearch"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// Source is what a request can name: a Searcher or a Corpus. It is safe for concurrent use,
// and each of its errors is a sentence for a person.
type Source interface {
	// Name is what a request's sources call it, such as "docs" or "arxiv".
	Name() string
	// Read returns the document of one of its hits.
	Read(ctx context.Context, hit Hit, options ReadOptions) (*Page, error)
}

// Searcher is a Source that finds documents elsewhere.
type Searcher interface {
	Source
	// Search returns hits, best first. One that failed in part returns its hits and an error.
	Search(ctx context.Context, query websearch.Query) ([]Hit, error)
}

// Corpus is a Source of documents that are kept on this machine, with an index of their passages.
// Searching it costs no quota, and no word of its documents is ever sent to an outside service.
type Corpus interface {
	Source
	// Open readies it for a run, and reports whether it can be searched. There may be problems
	// even so, if a part is unavailable. thorough is the run's CollectOptions.Thorough.
	Open(ctx context.Context, thorough bool) (usable bool, problems []error)
	// WaitForVectors waits until all passages can be found by their meaning, unless that would take long.
	// Its error is that of the local models.
	WaitForVectors(ctx context.Context) error
	// Len is the number of its documents, and Families are the models that read them.
	Len() int
	Families() []infer.Family
	// Has reports whether a URL is one that its documents could have.
	Has(url string) bool

	Search(ctx context.Context, query index.Query) (index.Results, error)
	// Frequencies says how common some words are in all its documents.
	Frequencies(ctx context.Context, words []lang.Word) (passage.Frequencies, error)
	// Mentioned returns the names of its documents that a text mentions.
	Mentioned(ctx context.Context, text string) ([]string, error)
}

// Hit is a document that may hold evidence.
type Hit = websearch.Hit

// ReadOptions say how one document is to be read.
type ReadOptions struct {
	// Permit is acquired if there is anything to parse. The caller releases it.
	Permit *document.Permit
	// Original asks for the page's Body and Document, so no index can answer.
	Original bool
	// Whole keeps all of a web page, and not only its article.
	Whole bool
	// Validators make the read of a web page conditional, as in fetch.Options.
	Validators fetch.Validators
	// WasRendered says that the page needed a browser before, and so is to be read in one again.
	WasRendered bool
}

// Page is a document as it was read. One of its first three fields is set.
type Page struct {
	// Original is always set if ReadOptions asked for it.
	Original *fetch.Page
	// Indexed is a document's text as an index keeps it.
	Indexed *index.Content
	// Skipped is for CollectOptions.Read to set.
	Skipped *SkippedPage

	// ChangedAt is when a local file was last edited.
	ChangedAt time.Time
	// FetchedAt is set for a text that was read earlier.
	FetchedAt time.Time
}

// SkippedPage is a page that has been checked, and is parsed only if the run goes on to rank it.
type SkippedPage struct {
	URL, Title string
	// Load returns the page under a permit, or nil if it has no text.
	Load func(context.Context, *document.Permit) (*fetch.Page, error)
}

func (p *Page) url() string {
	if p.Original != nil {
		return p.Original.URL
	}
	return p.Indexed.Info.URL
}

func (p *Page) published() time.Time {
	if p.Original != nil {
		return p.Original.Document.Published
	}
	return p.Indexed.Info.Published
}
