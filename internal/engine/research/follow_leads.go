package research

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// maxLeads bounds the links that one round of following remembers.
const maxLeads = 20_000

// leadSet gathers the links of the pages that are read together. It is safe for concurrent use.
type leadSet struct {
	mu    sync.Mutex
	byURL map[string]lead
}

// lead is a link, and where it was first found.
type lead struct {
	ref          SourceRef
	source, link int
}

func compareLeads(a, b lead) int {
	return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.link, b.link))
}

// add notes the links of the page at a position among those that are read.
func (s *leadSet) add(position int, from SourceRef, links []string, isList bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, link := range links {
		found := lead{ref: SourceRef{URL: link, Tool: toolURL, Via: from.Root()}, source: position, link: i}
		if isList {
			found.ref.Page = max(from.Page, 1) + 1
		}
		other, isKnown := s.byURL[link]
		if isKnown && compareLeads(other, found) < 0 || !isKnown && len(s.byURL) >= maxLeads {
			continue
		}
		if s.byURL == nil {
			s.byURL = map[string]lead{}
		}
		s.byURL[link] = found
	}
}

// drain empties the set, and returns its links in the order of their pages.
func (s *leadSet) drain() []SourceRef {
	s.mu.Lock()
	defer s.mu.Unlock()
	var refs []SourceRef
	for _, found := range slices.SortedFunc(maps.Values(s.byURL), compareLeads) {
		refs = append(refs, found.ref)
	}
	s.byURL = nil
	return refs
}
