package tokenize

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// fileSpec is what is used of tokenizer.json. Its truncation and padding are the caller's affair.
type fileSpec struct {
	AddedTokens   []addedToken `json:"added_tokens"`
	Normalizer    stepSpec     `json:"normalizer"`
	PreTokenizer  stepSpec     `json:"pre_tokenizer"`
	PostProcessor templateSpec `json:"post_processor"`
	Model         modelSpec    `json:"model"`
}

type addedToken struct {
	ID      int32  `json:"id"`
	Content string `json:"content"`
	Special bool   `json:"special"`
}

type modelSpec struct {
	Type       string     `json:"type"`
	Vocabulary vocabulary `json:"vocab"`

	// WordPiece
	UnknownToken string `json:"unk_token"`
	Prefix       string `json:"continuing_subword_prefix"`
	MaxWordChars int    `json:"max_input_chars_per_word"`

	// Unigram
	UnknownID    *int32 `json:"unk_id"`
	ByteFallback bool   `json:"byte_fallback"`
}

// stepSpec is a normaliser or a pre-tokeniser, or a sequence of them.
type stepSpec struct {
	Type          string     `json:"type"`
	Normalizers   []stepSpec `json:"normalizers"`
	PreTokenizers []stepSpec `json:"pretokenizers"`

	// BertNormalizer
	CleanText    bool  `json:"clean_text"`
	ChineseChars bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // null follows Lowercase
	Lowercase    bool  `json:"lowercase"`

	// Strip
	StripLeft  bool `json:"strip_left"`
	StripRight bool `json:"strip_right"`

	// Precompiled
	CharsMap []byte `json:"precompiled_charsmap"`

	// Replace
	Pattern struct {
		Regex string `json:"Regex"`
	} `json:"pattern"`
	Content string `json:"content"`

	// Metaspace
	Replacement    string `json:"replacement"`
	AddPrefixSpace bool   `json:"add_prefix_space"` // the older form of PrependScheme
	PrependScheme  string `json:"prepend_scheme"`
	Split          *bool  `json:"split"` // null is true
}

// Read reads a tokenizer.json. It refuses one whose steps or settings it would not follow exactly.
func Read(source io.Reader) (*Tokenizer, error) {
	var spec fileSpec
	if err := json.UnmarshalRead(source, &spec); err != nil {
		return nil, err
	}
	algorithm, err := spec.algorithm()
	if err != nil {
		return nil, err
	}
	single, err := spec.PostProcessor.compile(spec.PostProcessor.Single)
	if err != nil {
		return nil, err
	}
	pair, err := spec.PostProcessor.compile(spec.PostProcessor.Pair)
	if err != nil {
		return nil, err
	}
	return &Tokenizer{algorithm: algorithm, single: single, pair: pair}, nil
}

func (s *fileSpec) algorithm() (algorithm, error) {
	var special []int32
	for _, token := range s.AddedTokens {
		if !token.Special {
			return nil, fmt.Errorf("the added token %q is not supported", token.Content)
		}
		special = append(special, token.ID)
	}
	s.Model.Vocabulary.index(special)

	steps := slices.Concat(s.Normalizer.flatten(), s.PreTokenizer.flatten())
	var names []string
	for _, step := range steps {
		if !step.hasUsualSettings() {
			return nil, fmt.Errorf("the settings of the step %q are not supported", step.Type)
		}
		names = append(names, step.Type)
	}
	switch pipeline := strings.Join(append(names, s.Model.Type), ", "); pipeline {
	case "BertNormalizer, BertPreTokenizer, WordPiece":
		return s.wordPiece()
	case "Precompiled, WhitespaceSplit, Metaspace, Unigram":
		return s.unigram(steps[0].CharsMap, splitAtWhitespace)
	case "Strip, Precompiled, Replace, Metaspace, Unigram":
		return s.unigram(steps[1].CharsMap, stripThenSplitAtSpaces)
	default:
		return nil, fmt.Errorf("a tokeniser made of %q is not supported", pipeline)
	}
}

func (s *fileSpec) wordPiece() (algorithm, error) {
	unknown := slices.IndexFunc(s.AddedTokens, func(token addedToken) bool {
		return token.Content == s.Model.UnknownToken
	})
	if unknown < 0 {
		return nil, errNoUnknown
	}
	return &wordPiece{
		vocabulary:   s.Model.Vocabulary,
		unknown:      s.AddedTokens[unknown].ID,
		prefix:       s.Model.Prefix,
		maxWordChars: s.Model.MaxWordChars,
	}, nil
}

func (s *fileSpec) unigram(charsMap []byte, spacing spacing) (algorithm, error) {
	switch {
	case s.Model.UnknownID == nil:
		return nil, errNoUnknown
	case s.Model.ByteFallback:
		return nil, errors.New("byte fallback is not supported")
	case len(s.Model.Vocabulary.scores) == 0:
		return nil, errors.New("the vocabulary has no scores")
	}
	characters, err := parseCharacterMap(charsMap)
	if err != nil {
		return nil, err
	}
	return &unigram{
		vocabulary:   s.Model.Vocabulary,
		characters:   characters,
		spacing:      spacing,
		unknown:      *s.Model.UnknownID,
		unknownScore: slices.Min(s.Model.Vocabulary.scores) - unknownPenalty,
	}, nil
}

var errNoUnknown = errors.New("there is no token for unknown text")

func (s stepSpec) flatten() []stepSpec {
	if s.Type == "Sequence" {
		return slices.Concat(s.Normalizers, s.PreTokenizers)
	}
	return []stepSpec{s}
}

// hasUsualSettings reports whether a step is set as this package carries it out.
func (s stepSpec) hasUsualSettings() bool {
	switch s.Type {
	case "BertNormalizer":
		stripsAccents := s.StripAccents == nil || *s.StripAccents
		return s.CleanText && s.ChineseChars && s.Lowercase && stripsAccents
	case "Strip":
		return s.StripLeft && s.StripRight
	case "Replace":
		return s.Pattern.Regex == " {2,}" && s.Content == " "
	case "Metaspace":
		prepends := s.AddPrefixSpace || s.PrependScheme == "always"
		splits := s.Split == nil || *s.Split
		return s.Replacement == wordStart && prepends && splits
	default:
		return true
	}
}
