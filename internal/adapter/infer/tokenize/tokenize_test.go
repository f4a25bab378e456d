package tokenize_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"krawl/internal/adapter/infer/tokenize"
)

func TestTokens(t *testing.T) {
	tests := []struct{ model, name, text, want string }{
		{"bert", "nothing", " \n", ""},
		{"bert", "the longest piece first", "unable unaba", "un ##able un ##ab ##a"},
		{"bert", "case and accents", "CAFÉ Cafe\u0301", "cafe cafe"},
		{"bert", "punctuation and ASCII symbols", "a,b$a", "a , b $ a"},
		{"bert", "ideographs", "a中文b", "a 中 文 b"},
		{"bert", "odd spaces", "a\u00a0b\u3000a\tb", "a b a b"},
		{"bert", "control characters and bad bytes", "a\x00\u200b\xffb", "a ##b"},
		{"bert", "one unknown character", "abz a", "[UNK] a"},
		{"bert", "too long a word", "aaaaaaaaa b", "[UNK] b"},
		{"bert", "a special token's name", "[SEP]", "[ sep ]"},

		{"xlm-roberta", "nothing", " \n", ""},
		{"xlm-roberta", "the best split, not the greedy one", "abc ab", "▁a bc ▁ab"},
		{"xlm-roberta", "replacements", "ﬁ\x01e\u0301", "▁ fi é"},
		{"xlm-roberta", "odd spaces", " a\u00a0\u0085a▁a \x01", "▁a ▁a ▁a"},
		{"xlm-roberta", "runs of unknown characters", "a😀😀b z", "▁a [UNK] b ▁ [UNK]"},
		{"xlm-roberta", "bad bytes", "a\xff\xfeb", "▁a [UNK] b"},
		{"xlm-roberta", "a special token's name", "[SEP]", "▁ [ SEP ]"},

		{"deberta", "spaces", "\n a   b\t", "▁a ▁ b"},
		{"deberta", "other white space", "a\u0085b", "▁a [UNK] b"},
		{"deberta", "a space that trimming missed", "a \x01", "▁a ▁"},
		{"deberta", "a special token's name", "[SEP]", "▁ [ SEP ]"},
	}
	all := fixtures()
	for _, test := range tests {
		t.Run(test.model+"/"+test.name, func(t *testing.T) {
			ids, truncated := all[test.model].read(t).Tokens(test.text, 100)
			if got := all[test.model].spell(ids); got != test.want || truncated {
				t.Errorf("got %q, truncated %v; want %q", got, truncated, test.want)
			}
		})
	}
}

func TestSpecialTokensAndTypeIDs(t *testing.T) {
	tokenizer := bert().read(t)
	single := tokenizer.Single([]int32{7, 8})
	if !slices.Equal(single.IDs, []int32{1, 7, 8, 2}) || !slices.Equal(single.TypeIDs, []int32{0, 0, 0, 0}) {
		t.Errorf("single: %v", single)
	}
	pair := tokenizer.Pair([]int32{7}, []int32{8, 9})
	if !slices.Equal(pair.IDs, []int32{1, 7, 2, 8, 9, 2}) || !slices.Equal(pair.TypeIDs, []int32{0, 0, 0, 1, 1, 1}) {
		t.Errorf("pair: %v", pair)
	}
	if tokenizer.SingleOverhead() != 2 || tokenizer.PairOverhead() != 3 {
		t.Errorf("the overheads are %d and %d", tokenizer.SingleOverhead(), tokenizer.PairOverhead())
	}
}

func TestTheEndOfAFloodIsNotRead(t *testing.T) {
	for name, fixture := range fixtures() {
		tokenizer := fixture.read(t)
		for _, filler := range []string{" ", "\x01", "z", "\u0301", "😀"} {
			ids, truncated := tokenizer.Tokens("a "+strings.Repeat(filler, 1<<20)+" b", 16)
			if got := fixture.spell(ids); !truncated || strings.HasSuffix(got, "b") {
				t.Errorf("%s, a flood of %q: got %q, truncated %v", name, filler, got, truncated)
			}
		}
	}
}

func TestReadRefusesWhatItCannotFollow(t *testing.T) {
	tests := []struct{ model, old, replacement, want string }{
		{"bert", `"WordPiece"`, `"BPE"`, "BPE"},
		{"bert", `"lowercase": true`, `"lowercase": false`, "BertNormalizer"},
		{"bert", `"special": true`, `"special": false`, "added token"},
		{"bert", `"unk_token": "[UNK]"`, `"unk_token": "?"`, "unknown text"},
		{"bert", `"a": 3`, `"a": 300`, "outside the vocabulary"},
		{"bert", `"TemplateProcessing"`, `"ByteLevel"`, "ByteLevel"},
		{"bert", `"[CLS]": {"ids": [1]}, `, ``, "has no id"},
		{"bert", `}}}`, ``, "unexpected EOF"},
		{"xlm-roberta", `["a", -3]`, `["a", "b"]`, "a piece and its score"},
		{"xlm-roberta", `"unk_id": 0`, `"unk_id": null`, "unknown text"},
		{"xlm-roberta", `"unk_id": 0`, `"unk_id": 0, "byte_fallback": true`, "byte fallback"},
		{"xlm-roberta", `"precompiled_charsmap": "`, `"precompiled_charsmap": "////`, "cut short"},
		{"deberta", `"always"`, `"never"`, "Metaspace"},
	}
	all := fixtures()
	for _, test := range tests {
		damaged := strings.Replace(all[test.model].json, test.old, test.replacement, 1)
		if _, err := tokenize.Read(strings.NewReader(damaged)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: got %v, want %q", test.model, test.replacement, err, test.want)
		}
	}
}

// FuzzTokens checks that a limit only cuts, and that no text gives a special token.
func FuzzTokens(f *testing.F) {
	for _, text := range []string{"", "unable, café 中文", "[CLS]a[SEP] [UNK]", "ﬁ\x01e\u0301▁\xff\r\n", "abc ab a"} {
		f.Add(text, uint8(0))
		f.Add(text, uint8(4))
	}
	all := fixtures()
	tokenizers := map[string]*tokenize.Tokenizer{}
	for name, fixture := range all {
		tokenizers[name] = fixture.read(f)
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		text = text[:min(len(text), 4096)] // so that only the limit on tokens cuts it
		for name, tokenizer := range tokenizers {
			whole, _ := tokenizer.Tokens(text, math.MaxInt)
			for _, id := range whole {
				isPiece := id > lastSpecialID && int(id) < len(all[name].pieces)
				if !isPiece && id != unknownID {
					t.Fatalf("%s gives the id %d", name, id)
				}
			}
			start, truncated := tokenizer.Tokens(text, int(limit))
			if !slices.Equal(start, whole[:min(len(whole), int(limit))]) || truncated != (len(whole) > int(limit)) {
				t.Fatalf("%s gives %v, truncated %v, for the first %d of %v", name, start, truncated, limit, whole)
			}
		}
	})
}

// FuzzRead checks that a damaged file gives an error or a tokeniser that keeps to its limit, and no panic.
func FuzzRead(f *testing.F) {
	for _, fixture := range fixtures() {
		f.Add(fixture.json)
	}
	f.Fuzz(func(t *testing.T, file string) {
		tokenizer, err := tokenize.Read(strings.NewReader(file))
		if err != nil {
			return
		}
		ids, _ := tokenizer.Tokens("unable, ﬁ e\u0301 中文 abc \xff", 8)
		if pair := tokenizer.Pair(ids, ids); len(ids) > 8 || len(pair.IDs) != len(pair.TypeIDs) {
			t.Fatalf("got %v", pair)
		}
	})
}

func BenchmarkTokens(b *testing.B) {
	texts := map[string]string{
		"fits":     strings.Repeat("a ", 256),
		"megabyte": strings.Repeat("a ", 1<<19),
		"one word": strings.Repeat("ab", 1<<19),
	}
	for model, fixture := range fixtures() {
		tokenizer := fixture.read(b)
		for name, text := range texts {
			b.Run(model+"/"+name, func(b *testing.B) {
				for b.Loop() {
					tokenizer.Tokens(text, 256)
				}
			})
		}
	}
}
