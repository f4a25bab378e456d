package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	// question is answered by fact, which is in every server's docs folder.
	question = "How tall is the Vellmar lighthouse?"
	fact     = "The Vellmar lighthouse is 47 metres tall."
	// unanswerable is a question that no test's sources answer.
	unanswerable = "Who composed the opera Zaubergarten?"
	// pricingQuery is answered by pricingPage.
	pricingQuery = "What does the Pro plan cost?"
)

// Items for listPage.
const (
	cookJob   = "Cook wanted in Oslo."
	pilotJob  = "Pilot wanted for the northern route."
	clerkJob  = "Night clerk needed at the harbour office."
	welderJob = "Welder sought by the shipyard."
)

// newDocs makes a docs folder of three documents, and returns its path.
func newDocs(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "notes")
	writeLighthouseDoc(t, dir, 47)
	writeFile(t, filepath.Join(dir, "ferry.txt"),
		"The ferry to Osk leaves every morning at seven. Bicycles travel free.\n")
	writeFile(t, filepath.Join(dir, "bakery.html"),
		"<title>Bakery</title><p>The harbour bakery sells rye bread on Fridays.</p>")
	return dir
}

// writeLighthouseDoc writes the document that answers question.
func writeLighthouseDoc(t testing.TB, docs string, metres int) {
	const format = "# Vellmar lighthouse\n\nThe Vellmar lighthouse is %d metres tall. Its lamp was lit in 1893.\n"
	writeFile(t, filepath.Join(docs, "coast", "lighthouse.md"), fmt.Sprintf(format, metres))
}

func pricingPage(price string) string {
	return "<html><title>Pricing</title><h1>Pricing</h1>" +
		paragraphs("The Pro plan costs "+price+" a month.", "Support answers within a day.") + "</html>"
}

func productPage(lines ...string) string {
	return "<html><title>Aurora X2</title><h1>Aurora X2</h1>" + paragraphs(lines...) + "</html>"
}

func listPage(items ...string) string {
	return "<html><title>Jobs</title><ul><li>" + strings.Join(items, "</li><li>") + "</li></ul></html>"
}

func paragraphs(texts ...string) string {
	return "<p>" + strings.Join(texts, "</p><p>") + "</p>"
}

// numbered returns prefix/0, prefix/1 and so on: n URLs of one site, or n different lines.
func numbered(prefix string, n int) []string {
	var texts []string
	for i := range n {
		texts = append(texts, fmt.Sprint(prefix, "/", i))
	}
	return texts
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// writeTempFile writes a file in a new folder, and returns its path.
func writeTempFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	writeFile(t, path, text)
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var compressed strings.Builder
	writer := gzip.NewWriter(&compressed)
	_, err := io.WriteString(writer, text)
	must(t, err)
	must(t, writer.Close())
	return compressed.String()
}
