package rank

import (
	"slices"

	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// query is a question, a part of one, or another wording of it.
type query struct {
	text  string
	words []int // indexes into the vocabulary
	// blend is another query, whose similarity to a passage makes up blendShare of its own.
	blend      *query
	blendShare float64
	// logits are what the reranker said of passages.
	logits map[*candidate]float64
}

// vocabulary is the words of all of a Ranker's queries, and how common each is in the text searched so far.
type vocabulary struct {
	words []lang.Word
	// byTerm has, for each language, the indexes of the words that a term stands for.
	byTerm      [lang.Languages]map[string][]int
	frequencies passage.Frequencies
}

func (v *vocabulary) newQuery(text string) *query {
	q := &query{text: text, logits: map[*candidate]float64{}}
	for _, word := range lang.Query(text) {
		q.words = append(q.words, v.indexOf(word))
	}
	return q
}

func (v *vocabulary) newQueries(texts []string) []*query {
	var queries []*query
	for _, text := range texts {
		queries = append(queries, v.newQuery(text))
	}
	return queries
}

// indexOf adds a word if it is new.
func (v *vocabulary) indexOf(word lang.Word) int {
	index := slices.IndexFunc(v.words, func(other lang.Word) bool { return other.Terms == word.Terms })
	if index >= 0 {
		return index
	}
	index = len(v.words)
	v.words = append(v.words, word)
	v.frequencies.Counts = append(v.frequencies.Counts, 0)
	for language, term := range word.Terms {
		if v.byTerm[language] == nil {
			v.byTerm[language] = map[string][]int{}
		}
		v.byTerm[language][term] = append(v.byTerm[language][term], index)
	}
	return index
}

func (v *vocabulary) add(frequencies passage.Frequencies) {
	for i, count := range frequencies.Counts {
		v.frequencies.Counts[i] += count
	}
	v.frequencies.Total += frequencies.Total
}

// wordCounts says how often a text has each word of the vocabulary.
type wordCounts struct {
	of     []uint8
	length int // the number of all its terms
}

func (v *vocabulary) count(text string, language lang.Language) wordCounts {
	terms := lang.Terms(text, language)
	counts := wordCounts{of: make([]uint8, len(v.words)), length: len(terms)}
	for _, term := range terms {
		for _, word := range v.byTerm[language][term] {
			counts.of[word] = min(counts.of[word]+1, maxWordCount)
		}
	}
	return counts
}
