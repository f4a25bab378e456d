package rank

import (
	"cmp"
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// enoughKeywords in one place bear on a query however long that is.
const enoughKeywords = 4

// Relevant returns all sentences of a document that bear on a query, best first. It goes by words,
// and judges each sentence alone, so that none comes or goes because another did.
func Relevant(text string, doc *passage.Document) []string {
	v := &vocabulary{}
	keywords := v.keywordsOf(v.newQuery(text))
	needed := min((len(keywords)+1)/2, enoughKeywords)

	type relevant struct {
		text     string
		keywords int
	}
	var found []relevant
	for i := range doc.Passages {
		p := &doc.Passages[i]
		inPassage := countFound(keywords, v.count(p.WithContext(), doc.Language))
		if inPassage < max(needed, 1) {
			continue
		}
		for j, s := range p.Sentences {
			count := countFound(keywords, v.count(p.InContext(withReferent(p, j)), doc.Language))
			// A row or an item gets no credit for its neighbours, which would give every row the query's words.
			isInProse := s.Kind == document.Paragraph && count > 0
			if !s.IsQuestion && (count >= needed || isInProse) {
				found = append(found, relevant{text: p.TextOf(s), keywords: count})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b relevant) int { return cmp.Compare(b.keywords, a.keywords) })
	texts := make([]string, len(found))
	for i, r := range found {
		texts[i] = r.text
	}
	return texts
}

// keywordsOf returns the words that say what a query is about, or all its words if none does.
func (v *vocabulary) keywordsOf(q *query) []int {
	isWeak := func(word int) bool { return v.words[word].Class < lang.Ordinary }
	if keywords := slices.DeleteFunc(slices.Clone(q.words), isWeak); len(keywords) > 0 {
		return keywords
	}
	return q.words
}

func countFound(words []int, counts wordCounts) int {
	found := 0
	for _, word := range words {
		found += min(int(counts.of[word]), 1)
	}
	return found
}

// withReferent returns sentence i of a passage, after the one that it refers to or that introduces it, if any.
func withReferent(p *passage.Passage, i int) string {
	s := p.Sentences[i]
	text := p.TextOf(s)
	if i > 0 && lang.RefersBack(text) {
		return p.TextOf(p.Sentences[i-1]) + " " + text
	}
	for _, earlier := range slices.Backward(p.Sentences[:i]) {
		introduces := earlier.IsQuestion || earlier.IsLeadIn && s.Kind != document.Paragraph
		if introduces {
			return p.TextOf(earlier) + " " + text
		}
	}
	return text
}
