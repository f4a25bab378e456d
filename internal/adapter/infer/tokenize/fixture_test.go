package tokenize_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"krawl/internal/adapter/infer/tokenize"
)

// The special tokens have the first ids in every vocabulary here.
const (
	unknownID     = 0
	lastSpecialID = 2
)

const commonJSON = `
	"added_tokens": [
		{"id": 0, "content": "[UNK]", "special": true},
		{"id": 1, "content": "[CLS]", "special": true},
		{"id": 2, "content": "[SEP]", "special": true}
	],
	"post_processor": {
		"type": "TemplateProcessing",
		"single": [{"SpecialToken": {"id": "[CLS]"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "[SEP]"}}],
		"pair": [
			{"SpecialToken": {"id": "[CLS]"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "[SEP]"}},
			{"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "[SEP]", "type_id": 1}}
		],
		"special_tokens": {"[CLS]": {"ids": [1]}, "[SEP]": {"ids": [2]}}
	}`

// fixture is a small tokenizer.json, and its pieces in the order of their ids.
type fixture struct {
	json   string
	pieces []string
}

func (f fixture) read(tb testing.TB) *tokenize.Tokenizer {
	tb.Helper()
	tokenizer, err := tokenize.Read(strings.NewReader(f.json))
	if err != nil {
		tb.Fatal(err)
	}
	return tokenizer
}

// spell returns the pieces of some ids, with spaces between them.
func (f fixture) spell(ids []int32) string {
	var pieces []string
	for _, id := range ids {
		pieces = append(pieces, f.pieces[id])
	}
	return strings.Join(pieces, " ")
}

func fixtures() map[string]fixture {
	return map[string]fixture{"bert": bert(), "xlm-roberta": xlmRoberta(), "deberta": deberta()}
}

func bert() fixture {
	pieces := strings.Fields("[UNK] [CLS] [SEP] a b ##a ##b un ##able ##ab cafe sep [ ] $ , 中 文")
	var entries []string
	for id, piece := range pieces {
		entries = append(entries, fmt.Sprintf("%q: %d", piece, id))
	}
	const format = `{%s,
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
			"max_input_chars_per_word": 8, "vocab": {%s}}}`
	return fixture{json: fmt.Sprintf(format, commonJSON, strings.Join(entries, ", ")), pieces: pieces}
}

func xlmRoberta() fixture {
	return unigram(`
		"normalizer": ` + precompiled() + `,
		"pre_tokenizer": {"type": "Sequence", "pretokenizers": [
			{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true}]}`)
}

func deberta() fixture {
	return unigram(`
		"normalizer": {"type": "Sequence", "normalizers": [
			{"type": "Strip", "strip_left": true, "strip_right": true},
			` + precompiled() + `,
			{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true}`)
}

func unigram(steps string) fixture {
	scored := []struct {
		piece string
		score float64
	}{
		{"[UNK]", 0}, {"[CLS]", 0}, {"[SEP]", 0},
		{"▁", -2}, {"a", -3}, {"b", -3}, {"c", -9}, {"▁a", -2}, {"▁ab", -3}, {"bc", -3},
		{"fi", -4}, {"é", -4}, {"[", -5}, {"]", -5}, {"SEP", -5},
	}
	var pieces, entries []string
	for _, entry := range scored {
		pieces = append(pieces, entry.piece)
		entries = append(entries, fmt.Sprintf("[%q, %g]", entry.piece, entry.score))
	}
	const format = `{%s, %s, "model": {"type": "Unigram", "unk_id": 0, "vocab": [%s]}}`
	return fixture{json: fmt.Sprintf(format, commonJSON, steps, strings.Join(entries, ", ")), pieces: pieces}
}

// precompiled returns a normaliser with a few of the real ones' rules.
// Each node of its trie has a block of 256 units to itself: its leaf, then a child for each byte.
func precompiled() string {
	rules := map[string]string{"ﬁ": "fi", "e\u0301": "é", "\u00a0": " ", "▁": " ", "\x01": ""}
	const block = 256
	trie := make([]uint32, 2*block)
	trie[0] = block << 10
	var replacements []byte
	for _, from := range slices.Sorted(maps.Keys(rules)) {
		var at uint32
		base := uint32(block)
		for _, label := range []byte(from) {
			at = base ^ uint32(label)
			if trie[at] == 0 {
				trie[at] = (at^uint32(len(trie)))<<10 | uint32(label)
				trie = append(trie, make([]uint32, block)...)
			}
			base = at ^ trie[at]>>10
		}
		trie[at] |= 1 << 8
		trie[base] = 1<<31 | uint32(len(replacements))
		replacements = append(replacements, rules[from]+"\x00"...)
	}
	data := binary.LittleEndian.AppendUint32(nil, uint32(4*len(trie)))
	for _, unit := range trie {
		data = binary.LittleEndian.AppendUint32(data, unit)
	}
	encoded := base64.StdEncoding.EncodeToString(append(data, replacements...))
	return fmt.Sprintf(`{"type": "Precompiled", "precompiled_charsmap": %q}`, encoded)
}
