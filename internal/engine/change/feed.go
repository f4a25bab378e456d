package change

import (
	"slices"
	"time"

	"krawl/internal/text/document"
)

// feedEntry is an entry of a feed or, if a feed is compared with a page, a block of that page.
type feedEntry struct {
	block       *document.Block
	id          string // empty unless no other entry has it
	date        time.Time
	contentHash uint64
	matched     bool // the newer feed has it too
}

// compareFeeds reports each new entry whole, and what was edited in those that stayed.
func (c *comparison) compareFeeds() {
	p := c.newParser()
	var differences []Change
	before := p.feedEntries(c.older)
	byID := map[string]*feedEntry{}
	byContent := map[uint64]*feedEntry{}
	for _, e := range before {
		byID[e.id] = e
		byContent[e.contentHash] = e
	}
	reported := map[uint64]bool{}
	after := p.feedEntries(c.newer)
	ids := map[string]bool{}
	for _, e := range after {
		ids[e.id] = true
	}
	for _, e := range after {
		sameID, sameText := byID[e.id], byContent[e.contentHash]
		switch {
		case e.isUnchanged(sameID, sameText, ids):
			sameText.matched = true
			if sameID != nil {
				sameID.matched = true
			}
			differences = append(differences, c.compareEntries(sameText, e)...)
		case sameID != nil && e.id != "":
			sameID.matched = true
			differences = append(differences, c.compareEntries(sameID, e)...)
		case !reported[e.contentHash]:
			reported[e.contentHash] = true
			differences = append(
				differences,
				Change{Kind: New, Text: e.block.Text, NewQuote: e.block.Text, brief: e.brief(), weight: proseWeight},
			)
		}
	}
	for _, e := range before {
		if e.matched {
			continue
		}
		d := Change{Kind: Removed, Text: e.block.Text, OldQuote: e.block.Text, brief: e.brief(), weight: proseWeight}
		if c.newer.Feed {
			d.reason = Clock // it has only scrolled off
		}
		differences = append(differences, d)
	}
	c.add(differences)
}

// brief is the title of an entry that is too long for a summary.
func (e *feedEntry) brief() string {
	if e.block.Entry == nil || len(e.block.Text) <= sentenceChars {
		return ""
	}
	return e.block.Entry.Title
}

// isUnchanged is given the older entries with e's id and with its text, either of which may be nil.
// Some feeds make their ids afresh, so the same text under another id is new only with a new date,
// and while the first is still among the newer feed's ids.
func (e *feedEntry) isUnchanged(sameID, sameText *feedEntry, ids map[string]bool) bool {
	if sameText == nil {
		return false
	}
	keptID := sameID != nil && sameID.contentHash == e.contentHash
	return keptID || e.id == "" || sameText.date.Equal(e.date) || !ids[sameText.id]
}

func (c *comparison) compareEntries(older, newer *feedEntry) []Change {
	a, b := *older.block, *newer.block
	if a.Text == b.Text && slices.Equal(a.Links, b.Links) {
		return nil
	}
	if b.Entry != nil && b.Entry.Title != "" {
		a.Section = []string{b.Entry.Title}
		b.Section = a.Section
	}
	return c.compareBlocks([]document.Block{a}, []document.Block{b})
}

func (p *parser) feedEntries(doc *document.Document) (entries []*feedEntry) {
	idCounts := map[string]int{}
	for i, block := range doc.Blocks {
		if doc.Feed && block.Kind != document.Entry {
			continue
		}
		e := &feedEntry{block: &doc.Blocks[i], contentHash: p.fact(block.Text, block.Kind).contentHash}
		p.slab = p.slab[:0] // the tokens are not kept, so their memory is reused
		if metadata := block.Entry; metadata != nil {
			e.date = metadata.Date
			if metadata.ID != "" {
				e.id = canonicalAddress(metadata.ID)
			}
		}
		idCounts[e.id]++
		entries = append(entries, e)
	}
	for _, e := range entries {
		if idCounts[e.id] > 1 {
			e.id = ""
		}
	}
	return entries
}
