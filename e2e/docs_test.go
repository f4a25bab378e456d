package e2e

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"krawl/webhook"
)

// The README's commands are run as they stand, but for their ports and their database.
func TestTheReadmesExample(t *testing.T) {
	t.Parallel()
	readme := string(read(t, "../README.md"))
	find := func(pattern string) []string {
		t.Helper()
		match := regexp.MustCompile(pattern).FindStringSubmatch(readme)
		if match == nil {
			t.Fatalf("the README has nothing like %s", pattern)
		}
		return match[1:]
	}
	s := prepare(t)
	run := func(name string, more ...string) *command {
		line := strings.Replace(find(`go run \./cmd/krawl (` + name + `.*)`)[0], "--docs ", "--docs ../", 1)
		return launch(t, s.world(), append(strings.Fields(line), more...)...)
	}
	s.command = run("serve", "--addr", "127.0.0.1:0", "--db", s.db)
	s.url = s.printed(t, &s.stdout, `listening on (http://\S+)`)
	s.awaitReady()
	listener := run("listen", "--addr", "127.0.0.1:0", "--server", s.url)
	address := listener.printed(t, &listener.stderr, `http://(\S+)/webhook`)

	ask := find(`curl localhost:8080(\S+) \\\n *-d '(.*)'`)
	s.do("POST "+ask[0], strings.Replace(ask[1], "127.0.0.1:9000", address, 1)).is(http.StatusAccepted)
	event := listener.printed(t, &listener.stdout, `(\{.*\})\n`)
	equal(t, "the event's fields", fieldsOf(t, event), fieldsOf(t, find("```json\n(.*)\n```")[0]))

	path := strings.Replace(find(`curl "localhost:8080(\S+)"`)[0], "RESULT_ID", decode[webhook.Event](t, []byte(event)).ResultID, 1)
	report := s.get(path).body
	shown := strings.ReplaceAll(regexp.QuoteMeta(find("(?s)```markdown\n(.*?)\n```")[0]), "…", "(?s:.*)")
	if !regexp.MustCompile("^" + shown).MatchString(report) {
		t.Errorf("the README does not show this report:\n%s", report)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	top, _ := filepath.Glob("../*.md")
	manual, _ := filepath.Glob("../docs/*.md")
	link, dropped := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w\n -]`)
	for _, page := range append(top, manual...) {
		for _, match := range link.FindAllStringSubmatch(string(read(t, page)), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if found, _ := filepath.Glob(target); len(found) == 0 {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			} else if anchor := match[2]; anchor != "" {
				headings := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(string(read(t, target))), ""), " ", "-")
				equal(t, page+" links to "+match[0], strings.Contains(headings, "\n-"+anchor+"\n"), true)
			}
		}
	}
	for _, page := range manual {
		contains(t, string(read(t, "../README.md")), "(docs/"+filepath.Base(page)+")")
	}
}
