package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"krawl/webhook"
)

// The README's commands are run as they are written, apart from their ports and their database. What the report says
// depends on the manual and on the ranker, so only its form is checked.
func TestReadmeExampleWorks(t *testing.T) {
	t.Parallel()
	readme := readFile(t, "../README.md")
	s := newServer(t)
	startAsInReadme := func(name string, extraFlags ...string) *command {
		line := mustMatch(t, readme, `go run \./cmd/krawl (`+name+`.*)`)[0]
		line = strings.Replace(line, "--docs ", "--docs ../", 1)
		return startCommand(t, s.cliEnv(), append(strings.Fields(line), extraFlags...)...)
	}
	s.command = startAsInReadme("serve", "--addr", "127.0.0.1:0", "--db", s.db)
	s.waitUntilServing()
	listener := startAsInReadme("listen", "--addr", "127.0.0.1:0", "--server", s.url)
	listenerAddress := listener.waitForStderr(`http://(\S+)/webhook`)

	curl := mustMatch(t, readme, `curl localhost:8080(\S+) \\\n *-d '(.*)'`)
	body := strings.Replace(curl[1], "127.0.0.1:9000", listenerAddress, 1)
	accepted := decodeBody[task](s.request("POST "+curl[0], body).wantStatus(http.StatusAccepted))

	printedEvent := listener.waitForStdout(`(\{.*\})\n`)
	assertContains(t, listener.stderr.String(), "Signature verified")
	readmeEvent := mustMatch(t, readme, "```json\n(.*)\n```")[0]
	assertEqual(t, "the event's fields", fieldNames(t, printedEvent), fieldNames(t, readmeEvent))
	event := decodeJSON[webhook.Event](t, printedEvent)
	assertEqual(t, "event", event.Type, webhook.Completed)
	assertEqual(t, "task_id", event.TaskID, accepted.ID)

	reportPath := strings.Replace(mustMatch(t, readme, `curl "localhost:8080(\S+)"`)[0], "RESULT_ID", event.ResultID, 1)
	reportForm := `(?s)^# ` + regexp.QuoteMeta(accepted.Query) + `\n\n.+\[1\].*\n## Sources\n\n1\. [^\n]+ — docs://docs/`
	mustMatch(t, s.get(reportPath).body, reportForm)
	mustMatch(t, mustMatch(t, readme, "(?s)```markdown\n(.*?)\n```")[0], reportForm)
	s.assertCitations(s.getResult(event.ResultID))
}

func TestEveryLinkInTheManualHasATarget(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range slices.Concat(markdownFiles(t, ".."), manualPages(t)) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			file, anchor := match[1], match[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if anchor != "" && !slices.Contains(headingAnchors(readFile(t, target)), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", page, anchor, target)
			}
		}
	}
}

func TestReadmeLinksToEveryPageOfTheManual(t *testing.T) {
	t.Parallel()
	readme := readFile(t, "../README.md")
	for _, page := range manualPages(t) {
		assertContains(t, readme, "("+strings.TrimPrefix(filepath.ToSlash(page), "../")+")")
	}
}

func manualPages(t *testing.T) []string {
	return slices.Concat(markdownFiles(t, "../docs"), markdownFiles(t, "../docs/reference"))
}

func markdownFiles(t *testing.T, dir string) []string {
	files, err := filepath.Glob(filepath.Join(dir, "*.md"))
	must(t, err)
	return files
}

// headingAnchors returns the anchors that GitHub gives to a page's headings.
func headingAnchors(markdown string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, match := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(markdown, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
