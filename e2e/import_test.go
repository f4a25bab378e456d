package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"krawl/client"
)

// zipOf takes alternating names and contents.
func zipOf(t *testing.T, files ...string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(files); i += 2 {
		file, err := writer.Create(files[i])
		must(t, err)
		_, err = io.WriteString(file, files[i+1])
		must(t, err)
	}
	must(t, writer.Close())
	return archive.String()
}

// startIdleServer starts a server that reads no page, so that it can be given addresses outside loopback.
func startIdleServer(t *testing.T) *server {
	s := newServer(t, "--workers", "0")
	s.start()
	return s
}

func (s *server) importFile(file string) *client.Imported {
	s.t.Helper()
	imported, err := client.New(s.url, "").ImportLookouts(s.t.Context(), []byte(file))
	must(s.t, err)
	return imported
}

// describeImport gives each lookout as a line, and then the notes.
func describeImport(imported *client.Imported) string {
	var lines []string
	for _, l := range imported.Created {
		settings, _ := json.Marshal([]any{l.Read, l.When, l.Ignore})
		lines = append(lines, fmt.Sprintf("%s %s %v %s active=%v %s",
			l.Name, l.URLs, l.Tags, l.Schedule, l.Active, settings))
	}
	return strings.Join(append(lines, imported.Notes...), "\n")
}

func TestImportReadsEachKindOfFile(t *testing.T) {
	t.Parallel()
	const plain = "daily active=true [null,null,[]]"
	tests := []struct {
		file string
		want []string
	}{
		{
			file: zipOf(t,
				"changedetection.json", `{"settings": {"requests": {"time_between_check": {"hours": 3, "days": null}}}}`,
				"t1/tag.json", `{"title": "shop", "subtractive_selectors": [".ad"]}`,
				"w1/watch.json", `{"url": "https://a.example/", "title": "A", "tags": ["t1"], "ignore_text": ["/seen \\d/"],
					"include_filters": ["xpath://main", "jq:.items[].price"], "trigger_text": ["In stock"]}`,
				"w2/watch.json", `{"url": "https://b.example/", "title": "B", "method": "POST", "include_filters": ["p["],
					"time_between_check": {"seconds": 5}, "notification_urls": ["pover://secret@key"]}`,
				"w3/watch.json", `{"url": "file:///notes.txt", "title": "C"}`,
				"w4/watch.json", `{"url": "http://10.0.0.1/", "title": "D"}`),
			want: []string{
				`A [https://a.example/] [shop] every 3h active=true [{"select":["//main","$.items[*].price"],` +
					`"exclude":[".ad"]},{"appears":"In stock"},["/seen \\d/i"]]`,
				"B [https://b.example/] [] every 1m active=false", "“B” is paused", "notification by pover;",
				"plain GET", "read.select[0]", "--lookout-min-interval", "“C” was skipped",
				"D [http://10.0.0.1/] [] every 3h active=false", "--fetch-allow",
			},
		},
		{
			file: "name: E\nurl: https://e.example/\ntags: !!python/object/apply:builtins.frozenset\n- - one\n" +
				"cookies: {id: '1'}\nfilter:\n- css: {selector: main, exclude: .ad}\n- html2text\n" +
				"diff_filter:\n- grep: ^\\+.*Sale\n---\nname: F\ncommand: ls\n---\n" +
				"name: G\nnavigate: https://g.example/\nfilter:\n- shellpipe: sort\n",
			want: []string{
				`E [https://e.example/] [one] daily active=true [{"select":["main"],"exclude":[".ad"],` +
					`"headers":{"Cookie":"***"}},{"appears":"/Sale/"},[]]`,
				`G [https://g.example/] [] daily active=false [{"render":"always"}`, "shellpipe", "“F” was skipped",
			},
		},
		{
			file: `<?xml version="1.0" encoding="ISO-8859-1"?><opml><body><outline text="News">` +
				"<outline text=\"Caf\xe9\" xmlUrl=\"https://h.example/?a=1&b=2\"/></outline></body></opml>",
			want: []string{"Café [https://h.example/?a=1&b=2] [News] " + plain},
		},
		{
			file: "\ufeff# Mine\r\nhttps://i.example/ one,two\r\n\r\nj.example/x\r\nnot one\r\n",
			want: []string{" [https://i.example/] [one two] " + plain, " [https://j.example/x] [] " + plain, "Line 5"},
		},
		{
			file: "My watches\n\nTitle;URL;Interval;Owner\n\"K; L\";https://k.example/;2 hours;Ann\n",
			want: []string{"K; L [https://k.example/] [] every 2 hours active=true", "“Owner” was not read"},
		},
	}
	s := startIdleServer(t)
	for _, test := range tests {
		described := describeImport(s.importFile(test.file))
		assertContains(t, described, test.want...)
		assertNotContains(t, described, "secret@")
		assertEqual(t, "lookouts of a second import", len(s.importFile(test.file).Created), 0)
	}
	assertEqual(t, "runs that were started at once", countRows(t, s.db, "runs WHERE created_at = "+
		"(SELECT created_at FROM lookouts WHERE id = lookout_id)"), 0)

	exported := s.cliOutput("lookouts", "export", "--server", s.url)
	assertEqual(t, "lookouts of its own export", len(s.importFile(exported).Created), 0)
	moved := startIdleServer(t).importFile(exported)
	assertEqual(t, "lookouts on another server", len(moved.Created), len(s.listLookouts()))
	assertContains(t, describeImport(moved), tests[0].want[0], "“E” is paused", "Cookie")
}

func TestFirstRunsOfAnImportAreSpreadOut(t *testing.T) {
	t.Parallel()
	var times []string
	for _, l := range startIdleServer(t).importFile(strings.Join(numbered("https://a.example", 150), "\n")).Created {
		times = append(times, l.NextRun.Format("15:04:05"))
	}
	assertEqual(t, "different seconds", countDistinct(times), 150)
}

func TestABrokenFileChangesNothing(t *testing.T) {
	t.Parallel()
	s := startIdleServer(t)
	good := `{"url": "https://a.example/"}`
	whole := zipOf(t, "a/watch.json", good)
	for _, test := range []struct{ file, want string }{
		{whole[:len(whole)-30], "damaged"},
		{zipOf(t, "a/watch.json", good, "b/watch.json", `{"url"`), "watch.json"},
		{zipOf(t, "a/watch.json", good, "url-watches.json", strings.Repeat(" ", 101<<20)), "unpacks to more"},
		{zipOf(t, "notes.txt", "Hello"), "no backup"},
		{"url: https://a.example/\n---\nurl: [", "YAML is not valid"},
		{`<opml><body><outline xmlUrl="https://a.example/"/><outl`, "cut short"},
		{`{"krawl_export": 9}`, "later release"},
		{"Dear Ann,\nhow are you?", "none of"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00", "none of"},
		{strings.Repeat("https://a.example/\n", 20_001), "limit of 20000"},
		{strings.Repeat(" ", 50<<20+1), "50 MiB"},
	} {
		_, err := client.New(s.url, "").ImportLookouts(t.Context(), []byte(test.file))
		assertContains(t, fmt.Sprint(err), test.want)
	}
	assertEqual(t, "lookouts", len(s.listLookouts()), 0)
}
