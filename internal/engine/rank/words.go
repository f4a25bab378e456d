package rank

import (
	"slices"

	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// BM25's constants. Passages are of much the same length, so length counts for little.
const (
	bm25K1        = 0.9
	bm25B         = 0.4
	typicalLength = 45 // of a passage, in terms
	// maxWordCount is a count beyond which BM25 hardly rises.
	maxWordCount = 16
)

// maxAbsentWeight bounds a word that is found nowhere, relative to the rarest that is found.
// Its rarity alone would grow with the text until the other words counted for nothing.
const maxAbsentWeight = 2

// weights has the share of each word of the vocabulary in one query. They add up to 1, or to 0 if it has no word.
type weights []float64

func (v *vocabulary) weigh(q *query, frequencies passage.Frequencies) weights {
	rarest := 0.0
	for _, word := range q.words {
		if count := frequencies.Counts[word]; count > 0 {
			rarest = max(rarest, passage.Rarity(count, frequencies.Total))
		}
	}
	w := make(weights, len(v.words))
	sum := 0.0
	for _, word := range q.words {
		if v.isFalseBigram(word, frequencies.Counts) {
			continue
		}
		w[word] = passage.Rarity(frequencies.Counts[word], frequencies.Total)
		if rarest > 0 {
			w[word] = min(w[word], maxAbsentWeight*rarest)
		}
		sum += w[word]
	}
	for _, word := range q.words {
		w[word] /= sum
	}
	return w
}

// isFalseBigram reports whether a word is a pair of characters that likely spans two words:
// it is found nowhere, while a pair that overlaps it is.
func (v *vocabulary) isFalseBigram(word int, counts []int) bool {
	if counts[word] > 0 || len(v.words[word].Overlaps) == 0 {
		return false
	}
	for other, count := range counts {
		if count > 0 && slices.Contains(v.words[word].Overlaps, v.words[other].Text) {
			return true
		}
	}
	return false
}

// bm25 is a text's BM25 score, scaled so that a passage with each of the query's words once has 1.
func (w weights) bm25(counts wordCounts) float64 {
	lengthFactor := 1 - bm25B + bm25B*float64(counts.length)/typicalLength
	score := 0.0
	for word, weight := range w {
		count := float64(counts.of[word])
		score += weight * count * (bm25K1 + 1) / (count + bm25K1*lengthFactor)
	}
	return score
}

// coverage is the share of the query that a text has.
func (w weights) coverage(counts wordCounts) float64 {
	share := 0.0
	for word, weight := range w {
		if counts.of[word] > 0 {
			share += weight
		}
	}
	return share
}

// sentenceCoverages returns the share of the query that each sentence of a passage has.
func (w weights) sentenceCoverages(c *candidate) []float64 {
	coverages := make([]float64, len(c.sentenceCounts))
	for i, counts := range c.sentenceCounts {
		coverages[i] = w.coverage(counts)
	}
	return coverages
}

// topicShare is the share of the query that a heading has, if it has no other word.
func (w weights) topicShare(heading wordCounts) float64 {
	asked := 0
	for word, weight := range w {
		if weight > 0 {
			asked += int(heading.of[word])
		}
	}
	if asked < heading.length {
		return 0
	}
	return w.coverage(heading)
}

// gain is the share of the query that a text has and another lacks.
func (w weights) gain(counts, other wordCounts) float64 {
	share := 0.0
	for word, weight := range w {
		if counts.of[word] > 0 && other.of[word] == 0 {
			share += weight
		}
	}
	return share
}

func (v *vocabulary) countMatches(q *query, counts wordCounts) int {
	matches := 0
	for _, word := range q.words {
		if counts.of[word] > 0 && v.words[word].Class != lang.Fragment {
			matches++
		}
	}
	return matches
}

// matchWords starts the list of a query, with what words say of each candidate.
func (r *Ranker) matchWords(q *query, documents []*Candidates) *list {
	l := &list{query: q, weights: r.vocabulary.weigh(q, r.vocabulary.frequencies)}
	for word, count := range r.vocabulary.frequencies.Counts {
		if count == 0 {
			l.absentShare += l.weights[word]
		}
	}
	named := r.namedShares(l, documents)
	for _, doc := range documents {
		for _, c := range doc.passages {
			l.entries = append(l.entries, &entry{
				candidate:        c,
				bm25:             l.weights.bm25(c.counts),
				coverage:         l.weights.coverage(c.counts),
				sentenceCoverage: slices.Max(l.weights.sentenceCoverages(c)),
				topicShare:       l.weights.topicShare(c.headingCounts),
				matches:          r.vocabulary.countMatches(q, c.counts),
				namedShare:       named[doc],
			})
		}
	}
	return l
}
