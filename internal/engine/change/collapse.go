package change

import (
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// A page with fewer blocks and fewer bytes than these is too short to collapse.
const (
	minCollapseBlocks = 4
	minCollapseBytes  = 400
)

// Collapsed reports whether a page shrank to a small part of itself and kept next to
// none of its facts, as it does when an error in any language takes its place. A page
// that says something under a heading that it had, gives a price, is all entries, or
// says "No …" has not.
func Collapsed(older, newer *document.Document) bool {
	if older.Feed || newer.Feed {
		return !newer.Feed
	}
	if older.Opaque != newer.Opaque {
		return true
	}
	older, newer = contentOf(older), contentOf(newer)
	if !shrank(older, newer) || isLarge(newer.Blocks) {
		return false
	}
	language := lang.Detect(older.Text)
	had, oldCount := factHashes(language, older.Blocks)

	var kept, entries, others int
	underOldHeading := false
	facts, _ := newParser(language).facts(newer.Blocks)
	for _, f := range facts {
		firstWord := at(f.tokens, slices.IndexFunc(f.tokens, token.isContent)).Word
		if firstWord == "no" || slices.ContainsFunc(f.tokens, token.isPrice) {
			return false
		}
		switch {
		case f.kind == document.Heading && had[f.shapeHash]:
			underOldHeading = true
			continue
		case underOldHeading && !had[f.contentHash]:
			return false
		case had[f.shapeHash]:
			kept++
		}
		if f.kind == document.Item || f.kind == document.Row {
			entries++
		} else {
			others++
		}
	}
	isAllEntries := entries > 0 && others == 0
	return kept*10 <= oldCount && !isAllEntries
}

// contentOf returns a page without its margins, which an error page often keeps.
func contentOf(doc *document.Document) *document.Document {
	isAround := func(block document.Block) bool { return block.Region != document.Content || block.Hidden }
	if !slices.ContainsFunc(doc.Blocks, isAround) {
		return doc
	}
	return &document.Document{Text: doc.Text, Blocks: slices.DeleteFunc(slices.Clone(doc.Blocks), isAround)}
}

func sizeOf(doc *document.Document) (size int) {
	for _, block := range doc.Blocks {
		size += len(block.Text) + len("\n\n")
	}
	return size
}

// shrank reports whether a page is down to a third of its text, or is now short and has half its blocks.
func shrank(older, newer *document.Document) bool {
	oldBytes := sizeOf(older)
	newBytes := sizeOf(newer)
	if len(older.Blocks) < minCollapseBlocks && oldBytes < minCollapseBytes {
		return false
	}
	isShort := newBytes <= min(oldBytes, minCollapseBytes)
	return newBytes*3 <= oldBytes || isShort && len(newer.Blocks)*2 <= len(older.Blocks)
}

// factHashes returns the contentHash and the shapeHash of every fact, and how many facts there are.
func factHashes(language lang.Language, blocks []document.Block) (hashes map[uint64]bool, count int) {
	hashes = map[uint64]bool{}
	for batch := range batches(blocks) {
		facts, _ := newParser(language).facts(batch)
		for _, f := range facts {
			hashes[f.contentHash] = true
			hashes[f.shapeHash] = true
			count++
		}
	}
	return hashes, count
}
