package tinymodel

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

const tokenizerFormat = `{
  "added_tokens": [
    {"id": 0, "content": "[PAD]", "special": true},
    {"id": 1, "content": "[UNK]", "special": true},
    {"id": 2, "content": "[CLS]", "special": true},
    {"id": 3, "content": "[SEP]", "special": true}
  ],
  "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "post_processor": {
    "type": "TemplateProcessing",
    "single": [{"SpecialToken": {"id": "[CLS]"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "[SEP]"}}],
    "pair": [
      {"SpecialToken": {"id": "[CLS]"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "[SEP]"}},
      {"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "[SEP]", "type_id": 1}}
    ],
    "special_tokens": {"[CLS]": {"ids": [2]}, "[SEP]": {"ids": [3]}}
  },
  "model": {
    "type": "WordPiece",
    "unk_token": "[UNK]",
    "continuing_subword_prefix": "##",
    "max_input_chars_per_word": 100,
    "vocab": %s
  }
}
`

// WriteTokenizer puts a tokenizer.json beside a model that Write has made. Each ASCII letter
// and digit is one token. Its 76 ids fit the default vocabulary.
func WriteTokenizer(dir string) error {
	ids := map[string]int{"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3}
	for _, prefix := range []string{"", "##"} {
		for _, character := range "abcdefghijklmnopqrstuvwxyz0123456789" {
			next := len(ids)
			ids[prefix+string(character)] = next
		}
	}
	vocabulary, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "tokenizer.json"), fmt.Appendf(nil, tokenizerFormat, vocabulary), 0o644)
}
