// Package index searches and reads the documents of local folders.
package index

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

var ErrGone = errors.New("the file is no longer in the docs folder")

type Config struct {
	Folders  []string
	CacheDir string
	Models   infer.Provider
	Log      *slog.Logger
}

type Docs struct{}

type Scope struct{}

type ReadOptions struct {
	Permit   *document.Permit
	Original bool
}

type Content struct {
	Info           *passage.Info
	Text           string
	CompressedText textutil.Compressed
	Original       *Original
}

type Original struct {
	Body     []byte
	Hint     document.Hint
	Document *document.Document
}

type Query struct {
	Text    string
	Vectors [infer.Families][]float32
	Limit   int
	Since   time.Time
}

type Results struct {
	ByWords   []Match
	ByMeaning [infer.Families][]Match
	Named     []Match
}

type Match struct {
	Doc     *passage.Info
	Passage passage.Passage
	Vector  []float32
}

func Open(Config) (*Docs, error)                                         { return nil, errors.ErrUnsupported }
func (*Docs) Refresh(context.Context) error                              { return nil }
func (*Docs) RefreshIfDue(context.Context) error                         { return nil }
func (*Docs) Ready() bool                                                { return false }
func (*Docs) Close() error                                               { return nil }
func (*Docs) Names() []string                                            { return nil }
func (*Docs) Run(context.Context)                                        {}
func (*Docs) WaitForVectors(context.Context, int) error                  { return nil }
func (*Docs) Read(context.Context, string, ReadOptions) (Content, error) { return Content{}, nil }
func (*Docs) In(...string) *Scope                                        { return nil }
func (*Scope) Len() int                                                  { return 0 }
func (*Scope) Families() []infer.Family                                  { return nil }
func (*Scope) Search(context.Context, Query) (Results, error)            { return Results{}, nil }
func (*Scope) Mentioned(context.Context, string) ([]string, error)       { return nil, nil }
func (*Scope) Frequencies(context.Context, []lang.Word) (passage.Frequencies, error) {
	return passage.Frequencies{}, nil
}
