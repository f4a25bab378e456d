package index

import (
	"cmp"
	"slices"
	"strings"
)

// manyTies is the number of tied documents from which it is quicker to go through
// all documents in the order of their URLs than to read each of the tied ones.
const manyTies = 200

// candidate is a passage with a score. Higher is better.
type candidate struct {
	key   passageKey
	score float64
}

// hit is a candidate whose document has been read, and in the end its passage too.
type hit struct {
	candidate
	match Match
}

func bestFirst(a, b hit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(strings.Compare(a.match.Doc.URL, b.match.Doc.URL), cmp.Compare(a.key.number(), b.key.number()))
}

// documentShare is the most that one document has of a list, while others match.
func documentShare(limit int) int { return limit - limit/2 }

// choose returns the hits that this folder's list would have. It may change candidates.
func (s *folderSearch) choose(candidates []candidate) ([]hit, error) {
	hits, err := s.best(candidates, s.limit)
	if err != nil {
		return nil, err
	}
	document, count := commonestDocument(hits, func(h hit) passageKey { return h.key })
	if count <= documentShare(s.limit) {
		return hits, nil
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.key.document() == document })
	others, err := s.best(candidates, s.limit-documentShare(s.limit))
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.key.document() != document })
	return shareOut(append(hits, others...), s.limit), nil
}

// commonestDocument returns the document that has the most of some passages, and how many.
func commonestDocument[T any](passages []T, keyOf func(T) passageKey) (document int64, count int) {
	counts := map[int64]int{}
	for _, p := range passages {
		id := keyOf(p).document()
		counts[id]++
		if counts[id] > count {
			document = id
			count = counts[id]
		}
	}
	return document, count
}

// shareOut sorts hits and keeps the best. What a document has beyond its share only fills the places that are left.
func shareOut(hits []hit, limit int) []hit {
	slices.SortFunc(hits, bestFirst)
	counts := map[string]int{}
	var kept, beyondShare []hit
	for _, h := range hits {
		counts[h.match.Doc.URL]++
		if counts[h.match.Doc.URL] <= documentShare(limit) {
			kept = append(kept, h)
		} else {
			beyondShare = append(beyondShare, h)
		}
	}
	kept = append(kept, beyondShare...)
	kept = kept[:min(len(kept), limit)]
	slices.SortFunc(kept, bestFirst)
	return kept
}

// best returns the n best candidates, in order.
func (s *folderSearch) best(candidates []candidate, n int) ([]hit, error) {
	if len(candidates) == 0 || n == 0 {
		return nil, nil
	}
	least := nthBestScore(candidates, n)
	var better, tied []candidate
	for _, c := range candidates {
		if c.score > least {
			better = append(better, c)
		} else if c.score == least {
			tied = append(tied, c)
		}
	}
	tied, err := s.thinTies(tied, n-len(better))
	if err != nil {
		return nil, err
	}
	var hits []hit
	for _, c := range slices.Concat(better, tied) {
		info, err := s.document(c.key.document())
		if err != nil {
			return nil, err
		}
		hits = append(hits, hit{candidate: c, match: Match{Doc: info}})
	}
	slices.SortFunc(hits, bestFirst)
	return hits[:min(len(hits), n)], nil
}

// nthBestScore returns the worst score if there are fewer than n candidates.
func nthBestScore(candidates []candidate, n int) float64 {
	var scores []float64 // the best so far, from the worst up
	for _, c := range candidates {
		if len(scores) == n {
			if c.score <= scores[0] {
				continue
			}
			scores = slices.Delete(scores, 0, 1)
		}
		at, _ := slices.BinarySearch(scores, c.score)
		scores = slices.Insert(scores, at, c.score)
	}
	return scores[0]
}

// thinTies drops from candidates with one score most of those that cannot be among the first n by URL and number.
func (s *folderSearch) thinTies(tied []candidate, n int) ([]candidate, error) {
	if len(tied) < manyTies {
		return tied, nil
	}
	slices.SortFunc(tied, func(a, b candidate) int { return cmp.Compare(a.key, b.key) })
	firstOf := func(document int64) []candidate {
		at, _ := slices.BinarySearchFunc(tied, document, func(c candidate, id int64) int {
			return cmp.Compare(c.key.document(), id)
		})
		end := at
		for end < len(tied) && end-at < n && tied[end].key.document() == document {
			end++
		}
		return tied[at:end]
	}

	var documents []int64
	for _, c := range tied {
		documents = append(documents, c.key.document())
	}
	documents = slices.Compact(documents)
	var kept []candidate
	if len(documents) < manyTies {
		for _, document := range documents {
			kept = append(kept, firstOf(document)...)
		}
		return kept, nil
	}
	var document int64
	needsMore := func() bool {
		kept = append(kept, firstOf(document)...)
		return len(kept) < n
	}
	err := s.conn.each([]any{&document}, needsMore, `SELECT id FROM documents ORDER BY url`)
	return kept, err
}
