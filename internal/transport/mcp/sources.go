package mcp

import (
	"context"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

const (
	// sourcePageBytes is how much of a source one call returns, which spares an agent's window.
	sourcePageBytes = 16_000
	// maxCollectionsListed is more than an account may have, with the server's folders.
	maxCollectionsListed = 1000
	maxSkippedListed     = 20
)

func (s *server) addSourceTools() {
	addTool(s, sdk.Tool{
		Name:        "read_source",
		Title:       "Read a cited source",
		Annotations: readOnly,
		Description: "Read the stored text of a source that a report cites as [n], 16,000 bytes at a time. " +
			"To see a quote in its context, start a little before its citation's start.",
	}, s.readSource)

	addTool(s, sdk.Tool{
		Name:        "list_collections",
		Title:       "List collections",
		Annotations: readOnly,
		Description: "List the collections of documents that can be searched. Name one in sources as docs:NAME.",
	}, s.listCollections)
}

type readSourceArguments struct {
	ResultID string `json:"result_id"`
	N        int    `json:"n" doc:"The source's number in the report."`
	Offset   int    `json:"offset,omitempty" doc:"The byte to start at."`
}

type sourcePage struct {
	Text       string `json:"text"`
	Offset     int    `json:"offset"`
	NextOffset *int   `json:"next_offset"`
	TotalBytes int    `json:"total_bytes"`
}

func (s *server) readSource(ctx context.Context, c call, in readSourceArguments) (sourcePage, error) {
	text, err := s.Tasks.SourceText(ctx, c.account, in.ResultID, in.N)
	if err != nil {
		return sourcePage{}, err
	}
	runeStart := func(at int) int {
		at = min(max(at, 0), len(text))
		for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
			at--
		}
		return at
	}
	start := runeStart(in.Offset)
	end := runeStart(start + sourcePageBytes)
	page := sourcePage{Text: string(text[start:end]), Offset: start, TotalBytes: len(text)}
	if end < len(text) {
		page.NextOffset = &end
	}
	return page, nil
}

func (s *server) listCollections(ctx context.Context, c call, _ struct{}) (store.Page[collection.Collection], error) {
	page, err := s.Collections.List(ctx, c.account, collection.Paging{Limit: maxCollectionsListed})
	for i, item := range page.Items {
		page.Items[i].Skipped = item.Skipped[:min(len(item.Skipped), maxSkippedListed)]
	}
	return page, err
}
