package change

import (
	"slices"
	"strings"

	"krawl/internal/document"
	"krawl/internal/words"
)

// compareFeeds tells each new entry whole, and what was edited in those that stayed.
func compareFeeds(old, new *document.Document) []Change {
	l := newLexicon(words.Detect(max(old.Text, new.Text)))
	before, after := l.entries(old), l.entries(new)
	byID, byPrint := map[string]*entry{}, map[uint64]*entry{}
	for _, e := range before {
		byID[e.id], byPrint[e.print] = e, e
	}
	var changes []Change
	told := map[uint64]bool{}
	for _, e := range after {
		was := byID[e.id]
		switch same := byPrint[e.print]; {
		// Some feeds make their ids afresh, so the same text is new only under a new date.
		case same != nil && (was != nil && was.print == e.print || same.Date.Equal(e.Date) || e.id == ""):
			same.seen = true
			if was != nil {
				was.seen = true
			}
		case was != nil && e.id != "":
			was.seen = true
			for _, c := range l.compare([]document.Block{was.Block}, []document.Block{e.Block}, was.Text > e.Text) {
				c.Key = keyOf(hash(e.id), hash(c.Key))
				changes = append(changes, c)
			}
		case !told[e.print]:
			told[e.print] = true
			changes = append(changes, Change{Kind: New, Text: e.Text, NewQuote: e.Text, Key: keyOf(hash(e.id), e.print)})
		}
	}
	for _, e := range before {
		if !e.seen && !new.Feed {
			changes = append(changes, Change{Kind: Removed, Text: e.Text, OldQuote: e.Text, Key: keyOf(hash(e.id), e.print)})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(string(a.Kind), string(b.Kind)) })
	return changes
}

type entry struct {
	document.Block
	id    string // empty unless it is the entry's alone
	print uint64
	seen  bool
}

func (l *lexicon) entries(doc *document.Document) (all []*entry) {
	holders := map[string]int{}
	for _, block := range doc.Blocks {
		if block.Kind == document.Entry || !doc.Feed {
			e := &entry{Block: block, id: plainAddress(block.ID), print: l.fact(block.Text, block.Kind).print}
			holders[e.id]++
			all = append(all, e)
		}
	}
	for _, e := range all {
		if e.ID == "" || holders[e.id] > 1 {
			e.id = ""
		}
	}
	return all
}
