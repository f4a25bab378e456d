package research

import (
	"slices"

	"krawl/internal/source"
	"krawl/internal/words"
)

// What a word counts for, beside an ordinary word that is matched exactly.
const (
	fragmentWeight = 0.5
	commonWeight   = 0.6
	nameWeight     = 1.2
	akinCredit     = 0.6
)

// question is what is asked, and how rare its words are in what was searched.
type question struct {
	text   string
	ask    words.Ask
	words  []words.Word
	counts []int // of the parts that hold each word
	total  int   // parts
}

// match says how far a text holds each word of the question, from 0 to 1.
type match []float64

func newQuestion(text string) *question {
	query := words.Query(text)
	return &question{text: text, ask: words.AskOf(text), words: query, counts: make([]int, len(query))}
}

func (q *question) observe(counts []int, total int) {
	for i, n := range counts {
		q.counts[i] += n
	}
	q.total += total
}

// weights are the shares of a question's words. They add up to 1.
type weights []float64

func (q *question) weigh(counts []int, total int) weights {
	byClass := [...]float64{words.Fragment: fragmentWeight, words.Common: commonWeight, words.Ordinary: 1, words.Name: nameWeight}
	w, sum := make(weights, len(q.words)), 0.0
	for i, word := range q.words {
		if !q.straddles(i, counts) {
			w[i] = byClass[word.Class] * source.Rarity(counts[i], total)
		}
		sum += w[i]
	}
	for i := range w {
		w[i] /= sum
	}
	return w
}

// straddles reports whether a pair of characters is likely no word at all: it
// is found nowhere, while one that overlaps it is.
func (q *question) straddles(i int, counts []int) bool {
	for j := max(i-2, 0); j < min(i+3, len(q.words)); j++ {
		if counts[i] == 0 && counts[j] > 0 && slices.Contains(q.words[i].Overlaps, q.words[j].Text) {
			return true
		}
	}
	return false
}

// of is the share of the question that a text holds.
func (w weights) of(m match) float64 {
	share := 0.0
	for i, weight := range w {
		share += weight * m[i]
	}
	return share
}

// ofEither is the share that two texts hold between them, the second at a discount.
func (w weights) ofEither(a, b match, discount float64) float64 {
	share := 0.0
	for i, weight := range w {
		share += weight * max(a[i], discount*b[i])
	}
	return share
}

// matcher matches texts of one language against a question.
type matcher struct {
	terms []string
	known map[string][]credit
}

type credit struct {
	word  int
	value float64
}

func (q *question) matcher(lang words.Language) *matcher {
	m := &matcher{known: map[string][]credit{}}
	for _, word := range q.words {
		m.terms = append(m.terms, word.Terms[lang])
	}
	return m
}

func (m *matcher) credits(term string) []credit {
	credits, ok := m.known[term]
	if ok {
		return credits
	}
	for i, wanted := range m.terms {
		if term == wanted {
			credits = append(credits, credit{i, 1})
		} else if words.Akin(term, wanted) {
			credits = append(credits, credit{i, akinCredit})
		}
	}
	m.known[term] = credits
	return credits
}

// mark raises into to what the texts' terms hold.
func (m *matcher) mark(into match, texts ...[]string) {
	for _, terms := range texts {
		for _, term := range terms {
			for _, c := range m.credits(term) {
				into[c.word] = max(into[c.word], c.value)
			}
		}
	}
}

// phrases marks the words that stand next to the word beside them in the question.
func (m *matcher) phrases(terms []string) match {
	found := make(match, len(m.terms))
	var before []credit
	for _, term := range terms {
		credits := m.credits(term)
		for _, a := range before {
			for _, b := range credits {
				if b.word == a.word+1 {
					found[a.word], found[b.word] = 1, 1
				}
			}
		}
		before = credits
	}
	return found
}
