// Package watchlist reads the lists of watches that other tools and Krawl itself export, and writes Krawl's own.
package watchlist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/service/lookout"
	"krawl/internal/text/document"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 50 << 20

const (
	maxWatches = 20_000
	// maxEntries bounds each list of one watch, such as its selectors.
	maxEntries = 200
)

var (
	errTooMany = fmt.Errorf("it has more than the limit of %d watches; split it", maxWatches)
	errUnknown = errors.New("it is none of changedetection.io's backup, urlwatch's YAML, OPML, a list of URLs, " +
		"CSV with a column named url, and Krawl's own export")
	urlwatchKey = regexp.MustCompile(`(?m)^(url|navigate|command):\s`)
)

// list is what a file holds.
type list struct {
	candidates []lookout.Candidate
	notes      []string
}

func (l *list) add(w *watch) error {
	if len(l.candidates) == maxWatches {
		return errTooMany
	}
	read := w.read
	entries := max(len(read.Select), len(read.Exclude), len(w.Spec.Ignore), len(w.Spec.Always), len(w.Spec.Tags),
		len(w.Spec.Destinations), len(w.Spec.Sources))
	if entries > maxEntries {
		return fmt.Errorf("one of its watches has a list of more than %d entries", maxEntries)
	}
	if len(read.Select)+len(read.Exclude)+len(read.Headers) > 0 || read.Render+read.WaitFor+read.Follow != "" {
		w.Spec.Read = &read
	}
	l.candidates = append(l.candidates, w.Candidate)
	return nil
}

// watch is a lookout that is being put together.
type watch struct {
	lookout.Candidate
	read research.Reading
}

func newWatch(url, name string) *watch {
	w := &watch{}
	w.Spec.URLs = []string{strings.TrimSpace(url)}
	w.Spec.Name = strings.Join(strings.Fields(name), " ")
	w.Spec.Notify = "changes"
	return w
}

func (w *watch) lose(format string, args ...any) {
	w.Lost = append(w.Lost, fmt.Sprintf(format, args...))
}

// Import makes an account's lookouts from a file. One that cannot be read changes nothing.
func Import(ctx context.Context, lookouts *lookout.Service, account string, file []byte) (lookout.Imported, error) {
	var l list
	err := l.read(file)
	if err == nil && len(l.candidates)+len(l.notes) == 0 {
		err = errors.New("it has no watches")
	}
	if err != nil {
		return lookout.Imported{}, apierr.Invalid("", "The file cannot be imported: %s.", err)
	}
	imported, err := lookouts.Import(ctx, account, l.candidates)
	imported.Notes = append(imported.Notes, l.notes...)
	return imported, err
}

func (l *list) read(file []byte) error {
	if bytes.HasPrefix(file, []byte("PK")) {
		return l.readBackup(file)
	}
	text, err := document.DecodeText(file)
	if err != nil {
		return errUnknown
	}
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "{"):
		return l.readJSON(text)
	case strings.HasPrefix(text, "<"):
		return l.readOPML(text)
	case urlwatchKey.MatchString(text):
		return l.readUrlwatch(text)
	}
	return l.readTable(text)
}
