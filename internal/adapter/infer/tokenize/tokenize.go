// Package tokenize turns text into a model's token ids, as Hugging Face's tokenizers library does
// from the same tokenizer.json. It knows WordPiece as BERT uses it, and Unigram as XLM-RoBERTa and
// DeBERTa-v3 use it.
//
// It departs from that library in two ways. Text never becomes a special token, even if it spells
// "[SEP]" or "</s>". And the work on a text is bounded by the number of tokens asked for.
package tokenize

import (
	"iter"
	"unicode/utf8"
)

// A text is read no further than minReadBytes plus readBytesPerToken for each token asked for.
// Prose has under 10 bytes to a token. Only a flood of spaces, control characters or unknown
// characters comes to this bound before it has given enough tokens.
const (
	minReadBytes      = 4096
	readBytesPerToken = 32
)

// Tokenizer is one model's tokeniser. It is safe for concurrent use.
type Tokenizer struct {
	algorithm algorithm
	single    template
	pair      template
}

// algorithm is WordPiece or Unigram, with the normaliser that goes with it.
type algorithm interface {
	// words normalises a text and splits it. A word is valid only until the next is yielded.
	words(text string) iter.Seq[[]byte]
	// appendTokens appends the ids of one word's pieces.
	appendTokens(ids []int32, word []byte) []int32
}

// Encoding is a model's input: token ids with the special tokens in place, and a type id for each.
type Encoding struct {
	IDs     []int32
	TypeIDs []int32
}

// Tokens returns the ids of a text's first tokens, at most limit of them, with no special tokens.
// It also reports whether the text was cut. Bytes that are not UTF-8 are read as U+FFFD.
func (t *Tokenizer) Tokens(text string, limit int) (ids []int32, truncated bool) {
	limit = max(limit, 0)
	if limit < len(text) {
		text, truncated = cutBytes(text, minReadBytes+readBytesPerToken*limit)
	}
	for word := range t.algorithm.words(text) {
		ids = t.algorithm.appendTokens(ids, word)
		if len(ids) > limit {
			return ids[:limit], true
		}
	}
	return ids, truncated
}

// Single returns the input for the tokens of one text.
func (t *Tokenizer) Single(ids []int32) Encoding { return t.single.fill(ids, nil) }

// Pair returns the input for the tokens of two texts.
func (t *Tokenizer) Pair(first, second []int32) Encoding { return t.pair.fill(first, second) }

// SingleOverhead is the number of special tokens that Single adds.
func (t *Tokenizer) SingleOverhead() int { return t.single.overhead() }

// PairOverhead is the number of special tokens that Pair adds.
func (t *Tokenizer) PairOverhead() int { return t.pair.overhead() }

// cutBytes shortens a text to at most size bytes, without splitting a character.
func cutBytes(text string, size int) (start string, cut bool) {
	if len(text) <= size {
		return text, false
	}
	end := size
	for end > size-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], true
}
