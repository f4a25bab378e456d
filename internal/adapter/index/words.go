package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// FTS5 finds the passages that have a word, and they are scored here. Its own bm25() takes eight times
// as long, gives no weight to a word that half of a small folder has, and cannot compare two folders.

// BM25's constants. Passages are of much the same length, so length counts for little.
const (
	bm25K1 = 0.9
	bm25B  = 0.4
)

// maxPostings bounds the work of a search. Once its rarer words are in so many passages, the
// commoner ones are left out: they weigh the least, and would cost the most.
const maxPostings = 50_000

// commonFrom is the count of passages from which a token's count is remembered, since counting reads them all.
const commonFrom = 1000

// countedWord is a word of a query, as the index has it.
type countedWord struct {
	tokens   []string // one for each language in which it occurs
	passages int
}

// wordQuery is what is needed to score passages by BM25.
type wordQuery struct {
	words         []countedWord // the rarest first
	passages      int
	averageLength float64
}

func (s *Scope) countWords(ctx context.Context, words []lang.Word) ([]countedWord, error) {
	counted := make([]countedWord, len(words))
	for _, f := range s.folders {
		summary := f.summary.Load()
		err := f.read(ctx, func(c *conn) error {
			for i, word := range words {
				if err := counted[i].add(c, summary, word); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return counted, nil
}

// add counts the passages of one folder that have the word.
func (w *countedWord) add(c *conn, summary *summary, word lang.Word) error {
	for language, term := range word.Terms {
		if term == "" || !summary.hasLanguage[language] {
			continue
		}
		token := tokenOf(term, lang.Language(language))
		count, err := summary.countPassages(c, token)
		if err != nil {
			return err
		}
		w.passages += count
		if count > 0 && !slices.Contains(w.tokens, token) {
			w.tokens = append(w.tokens, token)
		}
	}
	return nil
}

func (s *summary) countPassages(c *conn, token string) (int, error) {
	if count, ok := s.commonTokens.Load(token); ok {
		return count.(int), nil
	}
	count, err := remember(c, `SELECT doc FROM word_counts WHERE term = ?`, token, func(query string) (int, int, error) {
		count, err := value[int](c, query, token)
		return count, len(token), err
	})
	if count >= commonFrom {
		s.commonTokens.Store(token, count)
	}
	return count, err
}

func (s *Scope) planWords(ctx context.Context, text string) (wordQuery, error) {
	words, err := s.countWords(ctx, lang.Query(text))
	if err != nil {
		return wordQuery{}, err
	}
	totals := s.totals()
	query := wordQuery{
		passages:      totals.passages,
		averageLength: float64(max(totals.terms, 1)) / float64(max(totals.passages, 1)),
	}
	slices.SortStableFunc(words, func(a, b countedWord) int { return cmp.Compare(a.passages, b.passages) })
	postings := 0
	for _, word := range words {
		if postings > 0 && postings+word.passages > maxPostings {
			break
		}
		postings += word.passages
		query.words = append(query.words, word)
	}
	return query, nil
}

// scoreByWords returns every passage that has one of the words, in the order of their keys.
func (s *folderSearch) scoreByWords() ([]candidate, error) {
	var scored []candidate
	seen := map[string]bool{} // two words may be one in another language
	for _, word := range s.words.words {
		// The totals are those of the last refresh, so one that is under way may have passed them.
		weight := passage.Rarity(word.passages, max(s.words.passages, word.passages))
		for _, token := range word.tokens {
			if seen[token] {
				continue
			}
			seen[token] = true
			postings, err := s.postings(token)
			if err != nil {
				return nil, err
			}
			for i, p := range postings {
				lengthNorm := 1 - bm25B + bm25B*float64(p.key.length())/s.words.averageLength
				postings[i].score = weight * p.score * (bm25K1 + 1) / (p.score + bm25K1*lengthNorm)
			}
			scored = addScores(scored, postings)
		}
	}
	return s.withoutOld(scored)
}

// postings returns the passages that have a token, in the order of their keys. Each one's score is how often.
func (s *folderSearch) postings(token string) ([]candidate, error) {
	// The driver takes far longer over a row for each key than over one string.
	const query = `SELECT coalesce(group_concat(doc), '') FROM word_instances WHERE term = ?`
	keys, err := remember(s.conn, query, token, func(query string) (string, int, error) {
		keys, err := value[string](s.conn, query, token)
		return keys, len(token) + len(keys), err
	})
	if err != nil || keys == "" {
		return nil, err
	}
	postings := make([]candidate, 0, strings.Count(keys, ",")+1)
	for field := range strings.SplitSeq(keys, ",") {
		key, err := strconv.Atoi(field)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		if last := len(postings) - 1; last >= 0 && postings[last].key == passageKey(key) {
			postings[last].score++
			continue
		}
		postings = append(postings, candidate{key: passageKey(key), score: 1})
	}
	return postings, nil
}

// addScores merges two lists that are in the order of their keys.
func addScores(a, b []candidate) []candidate {
	if len(a) == 0 {
		return b
	}
	sum := make([]candidate, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].key < b[0].key:
			sum = append(sum, a[0])
			a = a[1:]
		case b[0].key < a[0].key:
			sum = append(sum, b[0])
			b = b[1:]
		default:
			sum = append(sum, candidate{key: a[0].key, score: a[0].score + b[0].score})
			a = a[1:]
			b = b[1:]
		}
	}
	return append(append(sum, a...), b...)
}

// withoutOld drops the passages of documents that are older than the search asks for.
func (s *folderSearch) withoutOld(candidates []candidate) ([]candidate, error) {
	if !s.since.Valid || len(candidates) == 0 {
		return candidates, nil
	}
	old, err := values[int64](s.conn, `SELECT id FROM documents WHERE published < ?`, s.since)
	slices.Sort(old)
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		_, isOld := slices.BinarySearch(old, c.key.document())
		return isOld
	}), err
}
