package research

import (
	"context"
	"slices"

	"krawl/internal/engine/rank"
	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

const (
	// passagesPerRead is how many passages are kept of the pages that are read together. Words choose
	// them, so the more are kept, the likelier it is that an answer in other words is among them.
	passagesPerRead = 400
	// minPassagesPerPage are kept of each page, however many are read.
	minPassagesPerPage = 12
)

func passagesPerPage(pages int) int {
	return max(passagesPerRead/pages, minPassagesPerPage)
}

// hasMatchesIn reports whether a search found passages in this version of the document.
func (t target) hasMatchesIn(info *passage.Info) bool {
	return len(t.matches) > 0 && t.matches[0].Doc.SHA256 == info.SHA256
}

// keep returns what a run keeps of a page: its text, and the passages that are worth ranking.
func (c *collector) keep(t target, page *Page, maxPassages int) *collected {
	doc := c.keepText(t, page, maxPassages)
	if !page.FetchedAt.IsZero() {
		doc.source.FetchedAt = timeutil.At(page.FetchedAt)
	}
	return doc
}

func (c *collector) keepText(t target, page *Page, maxPassages int) *collected {
	if content := page.Indexed; content != nil {
		doc := c.newCollected(t, content.Info)
		if content.CompressedText != nil {
			doc.source.SetCompressedText(content.CompressedText)
		} else {
			doc.source.SetText(content.Text)
		}
		return doc
	}
	split := passage.Split(page.Original.URL, page.Original.Document)
	doc := c.newCollected(t, new(split.Info))
	doc.source.SetText(split.Text)
	doc.source.SetScreenshot(page.Original.Screenshot)
	// A corpus's document has what searches find in it, unless it has changed since one did.
	if t.corpus == nil || len(t.matches) > 0 && !t.hasMatchesIn(doc.info) {
		doc.candidates = c.ranker.Select(split, maxPassages)
	}
	return doc
}

// keepSkipped returns a document with no passages, which can load them.
func (c *collector) keepSkipped(t target, page *SkippedPage, maxPassages int) *collected {
	doc := c.newCollected(t, &passage.Info{URL: page.URL, Title: page.Title})
	doc.load = func(ctx context.Context) (*collected, error) {
		var permit document.Permit
		defer permit.Release()
		original, err := page.Load(ctx, &permit)
		if original == nil || err != nil {
			return nil, err
		}
		loaded := c.keep(t, &Page{Original: original}, maxPassages)
		c.countWords(loaded)
		return loaded, nil
	}
	return doc
}

// loadSkipped loads the documents that were skipped.
func (c *Collection) loadSkipped(ctx context.Context) error {
	if !slices.ContainsFunc(c.documents, func(doc *collected) bool { return doc.load != nil }) {
		return nil
	}
	var best topDocs
	for i, doc := range c.documents {
		if doc.load != nil {
			var err error
			doc, err = doc.load(ctx)
			if err != nil {
				return err
			}
		}
		if doc != nil {
			best.add(i, doc)
		}
	}
	c.documents = best.inOrder()
	return nil
}

// newCollected returns a document with the passages that a search found in it, and no text yet.
func (c *collector) newCollected(t target, info *passage.Info) *collected {
	doc := &collected{
		source: report.Source{
			URL:         secret.Mask(withoutPart(info.URL)),
			Title:       info.Title,
			Tool:        t.tool,
			FetchedAt:   timeutil.At(c.engine.now()),
			PublishedAt: timeutil.At(info.Published),
			SHA256:      info.SHA256,
		},
		info:       info,
		corpus:     t.corpus,
		candidates: rank.NewCandidates(info),
	}
	if t.hasMatchesIn(info) {
		for _, match := range t.matches {
			c.ranker.Add(doc.candidates, &match.Passage, match.Vector)
		}
	}
	return doc
}

// bytes is about the memory that a document takes.
func (d *collected) bytes() int {
	return d.source.TextBytes() + len(d.source.Screenshot) + d.candidates.Bytes()
}
