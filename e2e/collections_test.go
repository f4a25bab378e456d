package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"krawl/client"
)

type collectionPage struct {
	Items   []client.Collection `json:"items"`
	HasMore bool                `json:"has_more"`
}

func (a *apiClient) collections(query string) collectionPage {
	return decodeBody[collectionPage](a.get("/collections" + query))
}

func TestCollectionsTellWhatIsIndexedAndWhatIsSkipped(t *testing.T) {
	t.Parallel()
	wiki := filepath.Join(t.TempDir(), "wiki")
	writeFile(t, filepath.Join(wiki, "tides.md"), "High tide is at noon.")
	s := newServer(t, "--docs", wiki)
	s.privateDocs = true
	writeFile(t, filepath.Join(s.docs, "coast", "chart.png"), "PNG")
	writeFile(t, filepath.Join(s.docs, ".hidden.png"), "PNG")
	s.start()

	first := s.collections("?limit=1")
	assertTrue(t, "the first page has more", first.HasMore)
	assertEqual(t, "the first page", toJSON(first.Items), `[{"name":"notes","kind":"folder","documents":3,"indexed":0,`+
		`"skipped":[{"path":"coast/chart.png",`+
		`"reason":"its name does not end in the extension of a format that Krawl reads"}],"skipped_count":1}]`)
	second := s.collections("?offset=1")
	assertTrue(t, "the second page is the last", !second.HasMore && len(second.Items) == 1)
	assertContains(t, s.get("/collections?offset=1").body, `"name":"wiki"`, `"skipped":[]`)
	assertContains(t, s.get("/collections?offset=9").body, `"items":[]`)
	assertEqual(t, "documents", s.metric(`documents{state="words_only"}`), 4)

	table := strings.Join(strings.Fields(s.cliOutput("collections", "list", "--server", s.url)), " ")
	assertContains(t, table, "notes folder 3 0 1", "wiki folder 1 0 0")
	skipped := s.cliOutput("collections", "--skipped", "--server", s.url)
	assertContains(t, skipped, "notes/coast/chart.png: its name does not end in")

	writeFile(t, filepath.Join(wiki, "winds.md"), "The wind is from the west.")
	waitUntil(t, "the new file is indexed with no question asked", func() bool {
		return s.collections("").Items[1].Documents == 2
	})
	for account, want := range map[string]int{"default": 2, "acme": 0} {
		collections, err := client.New(s.url, s.createKey(account)).Collections(timeoutContext(t))
		must(t, err)
		assertEqual(t, account+"'s collections", len(collections), want)
	}
}

func TestAServerEmbedsItsDocumentsIntoTheDatabase(t *testing.T) {
	t.Parallel()
	s := newServer(t, localFlags...)
	s.useTinyModels()
	s.start()
	waitUntil(t, "the documents are embedded", func() bool { return s.collections("").Items[0].Indexed == 3 })
	assertEqual(t, "embedded passages", s.metric(`passages{state="embedded"}`), 3)
	assertList(t, "vectors", queryColumn[int](t, s.db, `SELECT count(vector) FROM vectors`), 3)
}
