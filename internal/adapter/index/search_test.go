package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

func embedded(t testing.TB, files map[string]string) *index.Docs {
	t.Helper()
	config := newConfig(t, newFolder(t, files))
	config.Models = &wordModels{}
	docs := open(t, config)
	embed(t, docs)
	return docs
}

func TestAMatchIsThePassageThatWasIndexed(t *testing.T) {
	text := "---\ndate: 2024-05-01\n---\n# Otters\n\n## Care\n\nDo otters bite?\n\nThey do. Bring these:\n\n" +
		"- [Gloves](gloves.md)\n- Fish\n\n```\n" + strings.Repeat("feed --otter\n", 90) + "```\n"
	parsed, err := document.Read([]byte(text), document.Hint{Name: "a.md"})
	must(t, err)
	want := passage.Split("docs://notes/a.md", parsed)

	matches := search(t, embedded(t, map[string]string{"a.md": text}), index.Query{Text: "otter", Limit: 20}).ByWords
	if len(matches) != len(want.Passages) || len(matches) < 3 {
		t.Fatalf("found %d of %d passages", len(matches), len(want.Passages))
	}
	for _, match := range matches {
		p := want.Passages[match.Passage.Number]
		if !reflect.DeepEqual(match.Passage, p) || !reflect.DeepEqual(*match.Doc, want.Info) {
			t.Errorf("found %+v of %+v,\nwant %+v of %+v", match.Passage, match.Doc, p, want.Info)
		}
		if !slices.Equal(match.Vector, wordVector(p.WithContext())) {
			t.Errorf("passage %d has another vector than its own", p.Number)
		}
	}
	if reflect.TypeFor[passage.Passage]().NumField() != 7 || reflect.TypeFor[passage.Sentence]().NumField() != 8 {
		t.Error("a passage has other fields than encodePassage stores")
	}
}

func TestWordsAreRankedByBM25(t *testing.T) {
	docs := indexed(t, newFolder(t, map[string]string{
		"both.md":  "The otter met a heron.",
		"rare.md":  "The heron met a badger.",
		"twice.md": "The otter met an otter.",
		"once.md":  "The otter met a badger.",
		"long.md":  "The otter met a badger, a lynx, a stoat, a vole and a mole.",
		"none.md":  "The lynx met a badger.",
	}))
	if got, want := find(t, docs, "otters and herons"), "both.md rare.md twice.md once.md long.md"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
	frequencies, err := docs.In().Frequencies(t.Context(), lang.Query("otters, herons and walruses"))
	must(t, err)
	if !slices.Equal(frequencies.Counts, []int{4, 2, 0}) || frequencies.Total != 6 {
		t.Errorf("the frequencies are %+v", frequencies)
	}
}

func TestEachDocumentIsSearchedInItsLanguage(t *testing.T) {
	docs := indexed(t, newFolder(t, map[string]string{
		"de.md": "Die Häuser stehen an dem Fluss, und sie sind nicht alt.",
		"en.md": "The houses are standing by the river.",
		"ja.md": "東京の川にはカワウソがいません。",
		"ru.md": "Выдры плавают в реке.",
	}))
	for query, want := range map[string]string{"Haus": "de.md", "stands": "en.md", "東京": "ja.md", "выдра": "ru.md"} {
		if got := find(t, docs, query); got != want {
			t.Errorf("%s found %q, want %q", query, got, want)
		}
	}
	if got := docs.In().Families(); !slices.Equal(got, []infer.Family{infer.English, infer.Multilingual}) {
		t.Errorf("the families are %v", got)
	}
}

func TestAQueryIsOnlyText(t *testing.T) {
	docs := indexed(t, newFolder(t, map[string]string{
		"a.md": "Otters use version 1.25 and O'Brien's snake_case.",
		"b.md": "Herons use version 25 or 1.",
	}))
	for _, query := range []string{
		`"otters`, `otters NOT otters`, `tokens: otters*`, `NEAR(otters`, `^otters'; --`,
		"otters\x00\xff", "1.25", "O'Brien",
	} {
		if got := find(t, docs, query); got != "a.md" {
			t.Errorf("%q found %q", query, got)
		}
	}
	for _, query := range []string{"", "*", "ott*", "the"} {
		if got := find(t, docs, query); got != "" {
			t.Errorf("%q found %q", query, got)
		}
	}
}

func TestMeaningIsRankedByCosine(t *testing.T) {
	docs := embedded(t, map[string]string{
		"a.md":  "The herons wade in the marsh.",
		"b.md":  "The otters swim in the river.",
		"c.md":  "The otters sleep in the marsh.",
		"de.md": german,
	})
	results := search(t, docs, meaningOf("otters swim", 5))
	if got := pathsOf(results.ByMeaning[infer.English]); got != "b.md c.md a.md" {
		t.Errorf("found %q", got)
	}
	if got := pathsOf(results.ByMeaning[infer.Multilingual]); got != "" {
		t.Errorf("found %q without a vector for that family", got)
	}
}

func TestOneDocumentDoesNotFillAList(t *testing.T) {
	files := map[string]string{"big.md": sections(1200, "The otters swim.")}
	for i := range 3 {
		files[fmt.Sprintf("small%d.md", i)] = "# Log\n\nThe otters were seen by a ranger on a cold morning."
	}
	docs := embedded(t, files)
	for limit, want := range map[int]string{
		4: "big.md big.md small0.md small1.md",
		8: "big.md big.md big.md big.md big.md small0.md small1.md small2.md",
	} {
		query := meaningOf("guide > the otters swim", limit)
		query.Text = "otters swim"
		results := search(t, docs, query)
		if pathsOf(results.ByWords) != want || pathsOf(results.ByMeaning[infer.English]) != want {
			t.Errorf("found %s, want %q", describe(results), want)
		}
		if first := results.ByWords[0].Passage.Number; first != 0 {
			t.Errorf("the tie went to passage %d", first)
		}
	}
}

func TestTiesGoByURL(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("m%03d.md", i)] = "The otters swim."
	}
	dir := newFolder(t, files)
	docs := indexed(t, dir)
	write(t, dir, map[string]string{"a.md": "The otters swim."})
	must(t, docs.Refresh(t.Context()))
	if got := pathsOf(search(t, docs, index.Query{Text: "otter", Limit: 3}).ByWords); got != "a.md m000.md m001.md" {
		t.Errorf("found %q", got)
	}
}

func TestSinceLeavesOutWhatIsKnownToBeOlder(t *testing.T) {
	const body = "# Red Rock\n\nThe otters swim."
	docs := embedded(t, map[string]string{
		"old.md":     "---\ndate: 2020-01-01\n---\n" + body,
		"recent.md":  "---\ndate: 2024-01-01\n---\n" + body,
		"undated.md": body,
	})
	query := meaningOf("otters", 5)
	query.Text = "otters at Red Rock"
	query.Since = time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)
	results := search(t, docs, query)
	for _, matches := range [][]index.Match{results.ByWords, results.ByMeaning[infer.English], results.Named} {
		if pathsOf(matches) != "recent.md undated.md" {
			t.Errorf("found %s", describe(results))
		}
	}
}

func TestDocumentsAreFoundByTheirNames(t *testing.T) {
	docs := indexed(t, newFolder(t, map[string]string{
		"a.md": "# Travel\n\nSunsets are red, and rock climbers love them.",
		"b.md": "# Red Rock (town)\n\nIt lies in a dry valley.\n\n## Sights\n\nThere are none.",
		"c.md": "# Red Rock Canyon Park\n\nIt opens at dawn.",
		"d.md": "# Red Rock Canyon\n\nIt is deep.",
	}))
	named := search(t, docs, index.Query{Text: "Is Red Rock near Red Rock Canyon Park?", Limit: 5}).Named
	if pathsOf(named) != "c.md b.md" || named[1].Passage.Number != 0 {
		t.Errorf("found %+v", named)
	}
	names, err := docs.In().Mentioned(t.Context(), "We drove to Red Rock, since we like to travel.")
	must(t, err)
	if !slices.Equal(names, []string{"Red Rock"}) {
		t.Errorf("mentioned %q", names)
	}
}

func TestAScopeSearchesItsFoldersAsOne(t *testing.T) {
	notes := newFolder(t, map[string]string{"a.md": "Otters swim.", "b.md": "Otters dive.", "c.md": "Herons wade."})
	wiki := filepath.Join(t.TempDir(), "wiki")
	must(t, os.Mkdir(wiki, 0o755))
	write(t, wiki, map[string]string{"d.md": "Otters, herons."})
	docs := refreshed(t, newConfig(t, notes, wiki))

	if got, want := find(t, docs, "otters herons"), "docs://wiki/d.md c.md a.md b.md"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
	for name, want := range map[string]int{"notes": 3, "wiki": 1, "unknown": 0} {
		results, err := docs.In(name).Search(t.Context(), index.Query{Text: "otters herons", Limit: 9})
		must(t, err)
		if len(results.ByWords) != want || docs.In(name).Len() != want {
			t.Errorf("%s has %d documents, and found %s", name, docs.In(name).Len(), describe(results))
		}
	}
}
