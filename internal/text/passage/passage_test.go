package passage_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "krawl/internal/testutil/seeded"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

func split(t *testing.T, markdown string) *passage.Document {
	t.Helper()
	doc, err := document.Read([]byte(markdown), document.Hint{Name: "a.md"})
	if err != nil {
		t.Fatal(err)
	}
	return passage.Split("docs://notes/a.md", doc)
}

func TestWherePassagesEnd(t *testing.T) {
	paragraph := strings.Repeat("otter ", 80) + "swims."
	sentence := strings.Repeat("Word ", 38) + "ends."
	tests := []struct {
		name     string
		markdown string
		want     []string // each passage's sentences, with | between
	}{
		{
			name:     "short blocks stay together",
			markdown: "They swim. They dive.\n\n- Fish\n- Crabs",
			want:     []string{"They swim.|They dive.|Fish|Crabs"},
		},
		{
			name:     "at a heading",
			markdown: "They swim.\n\n## Diet\n\nThey eat fish.",
			want:     []string{"They swim.", "They eat fish."},
		},
		{
			name:     "before a question",
			markdown: "They swim.\n\nDo they bite?\n\nSeldom.",
			want:     []string{"They swim.", "Do they bite?|Seldom."},
		},
		{
			name:     "after a paragraph that says enough",
			markdown: paragraph + "\n\nThey dive.",
			want:     []string{paragraph, "They dive."},
		},
		{
			name:     "not after a lead-in",
			markdown: paragraph + " Run:\n\n    make",
			want:     []string{paragraph + "|Run:|make"},
		},
		{
			name:     "a long paragraph in even pieces",
			markdown: strings.Repeat(sentence+" ", 4),
			want:     []string{sentence + "|" + sentence, sentence + "|" + sentence},
		},
		{
			name:     "a row is one sentence",
			markdown: "| Plan | Note |\n|---|---|\n| Pro | New. Cheap. |",
			want:     []string{"Plan: Pro; Note: New. Cheap."},
		},
		{name: "only headings", markdown: "## Diet\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, p := range split(t, "# Otters\n\n"+test.markdown).Passages {
				var sentences []string
				for _, s := range p.Sentences {
					sentences = append(sentences, p.TextOf(s))
				}
				got = append(got, strings.Join(sentences, "|"))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAModelReadsAPassageWithItsContext(t *testing.T) {
	passages := split(t, "# Otters\n\n## Diet\n\nThey eat:\n\n"+strings.Repeat("- fresh fish\n", 80)).Passages
	for _, p := range passages {
		if got := p.WithContext(); !strings.HasPrefix(got, "Otters > Diet: They eat:") {
			t.Errorf("got %q", got)
		}
	}
	if len(passages) < 2 {
		t.Errorf("the list is in %d passages", len(passages))
	}
}

func TestAnEditKeepsTheIDsOfOtherSections(t *testing.T) {
	const rest = "\n\n## Diet\n\nThey eat fish."
	before := split(t, "# Otters\n\nThey swim."+rest).Passages
	after := split(t, "# Otters\n\nThey swim well."+rest).Passages
	if before[0].ID() == after[0].ID() || before[1].ID() != after[1].ID() {
		t.Errorf("got %+v, then %+v", before, after)
	}
}

func TestLongCodeIsCutAtLines(t *testing.T) {
	const line = "weave(warp, weft)"
	for _, p := range split(t, "```\n"+strings.Repeat(line+"\n", 60)+"```").Passages {
		if !p.Sentences[0].IsPartial || !strings.HasPrefix(p.Text, line) || !strings.HasSuffix(p.Text, line) {
			t.Errorf("want whole lines that are marked as partial, got %+v", p)
		}
	}
}

func TestSubjects(t *testing.T) {
	tests := map[string][]string{
		"# Mercury (planet)\n\nIt is small.":              {"Mercury"},
		"# Pricing | Acme\n\nIt is cheap.":                {"Pricing"},
		"# Varga\n\nInes Maria Varga grew up in Trieste.": {"Varga", "Ines Maria Varga", "Maria Varga"},
	}
	for markdown, want := range tests {
		if got := split(t, markdown).Subjects; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}

func TestNameIndex(t *testing.T) {
	var names passage.NameIndex[string]
	for _, name := range []string{"Drive", "Red Rock", "Red Rock Canyon", "Rock Canyon", "Osk"} {
		names.Add(name, lang.English, name)
	}
	names.DeleteFunc(func(name string) bool { return name == "Osk" })
	tests := map[string][]string{
		"We saw Drive in red rock.":   {"Drive", "Red Rock"},
		"We drive to Osk.":            nil,
		"We went to Red Rock Canyon.": {"Red Rock Canyon"},
	}
	for text, want := range tests {
		var got []string
		for _, mention := range names.Find(text, lang.Terms(text, lang.English)) {
			got = append(got, mention.Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPassagesAreVerbatimAndShortAndHoldEveryWord(t *testing.T) {
	blocks := rapid.SampledFrom([]string{
		"## Diet", "It needs:", "Run the following", "Why?", "That copies it. It is quick.", "- oil\n- Wax. It seals.",
		"```\nmake\n```", "| a | b |\n|---|---|\n| 1 | 2 |", strings.Repeat("and so on, ", 90), "桥很长。它很旧。",
	})
	rapid.Check(t, func(rt *rapid.T) {
		doc := split(t, "# Guide\n\n"+strings.Join(rapid.SliceOfN(blocks, 1, 8).Draw(rt, "blocks"), "\n\n"))
		var got, want strings.Builder
		for i, p := range doc.Passages {
			if p.Number != i || !strings.HasPrefix(doc.Text[p.Start:], p.Text) {
				rt.Fatalf("%+v is not at its place in %q", p, doc.Text)
			}
			if chars := utf8.RuneCountInString(p.Text); chars > passage.MaxChars {
				rt.Fatalf("%q has %d characters", p.Text, chars)
			}
			for _, s := range p.Sentences {
				got.WriteString(p.TextOf(s))
			}
		}
		want.WriteString(strings.NewReplacer("Guide", "", "Diet", "").Replace(doc.Text))
		if withoutSpace(got.String()) != withoutSpace(want.String()) {
			rt.Fatalf("the sentences are %q of %q", got.String(), doc.Text)
		}
	})
}

func withoutSpace(text string) string {
	return strings.Join(strings.Fields(text), "")
}
