package tokenize

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// wordStart is the sign with which SentencePiece begins each word.
	wordStart = "▁"
	// unknownPenalty is how much less an unknown character scores than the rarest piece.
	unknownPenalty = 10
)

// spacing is a way to split a text into words.
type spacing uint8

const (
	// splitAtWhitespace is XLM-RoBERTa's way: any white space separates words.
	splitAtWhitespace spacing = iota
	// stripThenSplitAtSpaces is DeBERTa's: the text is trimmed before it is normalised, and only
	// U+0020 separates words. A space that normalising leaves at the end is an empty word.
	stripThenSplitAtSpaces
)

// unigram is SentencePiece's tokeniser, which splits a word into its most probable pieces.
type unigram struct {
	vocabulary   vocabulary
	characters   characterMap
	spacing      spacing
	unknown      int32
	unknownScore float64
}

func (u *unigram) words(text string) iter.Seq[[]byte] {
	if u.spacing == stripThenSplitAtSpaces {
		text = strings.TrimSpace(text)
	}
	return func(yield func([]byte) bool) {
		word := []byte(wordStart)
		endsInSpace := false
		for r := range u.characters.normalize(text) {
			endsInSpace = u.separatesWords(r)
			if !endsInSpace {
				word = utf8.AppendRune(word, r)
				continue
			}
			if len(word) > len(wordStart) && !yield(word) {
				return
			}
			word = word[:len(wordStart)]
		}
		endsInEmptyWord := endsInSpace && u.spacing == stripThenSplitAtSpaces
		if len(word) > len(wordStart) || endsInEmptyWord {
			yield(word)
		}
	}
}

func (u *unigram) separatesWords(r rune) bool {
	if u.spacing == splitAtWhitespace {
		return unicode.IsSpace(r)
	}
	return r == ' '
}

// split is the best way found to split a word up to some byte. It names the last piece.
type split struct {
	score float64
	id    int32
	size  int32 // of the last piece, in bytes; 0 until a way is found
}

// offer keeps the better of two splits, and the earlier of two that are equal.
func (s *split) offer(score float64, id int32, size int) {
	if s.size == 0 || score > s.score {
		*s = split{score: score, id: id, size: int32(size)}
	}
}

// appendTokens finds the best split by the Viterbi algorithm. A run of unknown characters is one token.
func (u *unigram) appendTokens(ids []int32, word []byte) []int32 {
	best := make([]split, len(word)+1)
	for start := range word {
		if utf8.RuneStart(word[start]) {
			u.offerPieces(best[start:], word[start:])
		}
	}

	before := len(ids)
	for end := len(word); end > 0; end -= int(best[end].size) {
		id := best[end].id
		continuesUnknown := id == u.unknown && len(ids) > before && ids[len(ids)-1] == u.unknown
		if !continuesUnknown {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}

// offerPieces extends the split best[0] by each piece with which rest begins.
func (u *unigram) offerPieces(best []split, rest []byte) {
	_, firstSize := utf8.DecodeRune(rest)
	for size := firstSize; size <= min(len(rest), max(u.vocabulary.longest, firstSize)); size++ {
		if size < len(rest) && !utf8.RuneStart(rest[size]) {
			continue
		}
		if id, found := u.vocabulary.find(rest[:size]); found {
			best[size].offer(best[0].score+u.vocabulary.scores[id], id, size)
		} else if size == firstSize {
			best[size].offer(best[0].score+u.unknownScore, u.unknown, size)
		}
	}
}
