// Package research answers a question from sources, with a verbatim quote for every claim.
// It knows no database.
//
// A run has three stages, which [Engine.Run] shows:
//
//   - Collect searches each [Source] and reads what it finds (collect.go, search.go, read.go).
//   - Rank has package rank order the passages that were read (collection.go).
//   - Compose turns the best passages into a report (compose.go).
package research

import (
	"context"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/llm"
	"krawl/internal/adapter/websearch"
	"krawl/internal/engine/report"
)

// The tools that a report's source, a Step or a Failure can name, besides the search services.
const (
	toolDocs = "docs"
	toolURL  = "url"
	// ToolMemory is what an account's earlier results cited.
	ToolMemory = "memory"
	toolLLM    = "model"
	// toolModels is the local models, and toolLLM the LLM.
	toolModels = "models"
)

// EveryAccount means all accounts, as one of an Engine's DocsAccounts.
const EveryAccount = "*"

// Library is the documents that accounts have uploaded.
type Library interface {
	// Collections lists an account's own, by name.
	Collections(ctx context.Context, account string) ([]Uploaded, error)
	// Attachment returns the files that came with a task, or nothing once they are deleted.
	Attachment(ctx context.Context, account, id string) ([]Uploaded, error)
}

// Uploaded is a collection that an account has filled.
type Uploaded struct {
	Name string
	index.Stored
}

// Engine does research. It is safe for concurrent use.
type Engine struct {
	Docs *index.Docs // it may be nil if there is no local folder, Library or Memory
	// DocsAccounts are the accounts that may search the local folders.
	DocsAccounts []string
	// Library has the accounts' uploads, and Memory what an account's results cited. Only a server has them.
	Library  Library
	Memory   func(account string) index.Stored
	Services websearch.Services
	// Sources are searched when a request names none. Empty means the docs if
	// there are any, else the configured services, else the keyless ones.
	Sources []string
	Reader  *fetch.Reader
	Models  infer.Provider   // the local ones
	LLM     *llm.Client      // nil if there is none
	Now     func() time.Time // nil is the system's clock
}

// Run answers an account's request, which Check has passed. With nothing to report
// it returns an *Error, and once ctx has ended, ctx's error.
func (e *Engine) Run(ctx context.Context, account string, req Request, journal Journal) (*report.Report, error) {
	collection, err := e.Collect(ctx, account, e.withTypedURLs(req), journal, CollectOptions{})
	if err != nil {
		return nil, err
	}
	ranking, err := collection.Rank(ctx)
	if err != nil {
		return nil, err
	}
	if len(ranking.Findings) == 0 {
		return nil, collection.noEvidenceError()
	}
	return collection.Compose(ctx, ranking, ComposeOptions{})
}

// Close releases the engine's connections and its index.
func (e *Engine) Close() {
	e.Reader.Close()
	e.Services.Close()
	if e.LLM != nil {
		e.LLM.Close()
	}
	if e.Docs != nil {
		_ = e.Docs.Close()
	}
}

func (e *Engine) now() time.Time {
	if e.Now == nil {
		return time.Now()
	}
	return e.Now()
}
