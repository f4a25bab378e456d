package lookout

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

// snapshot describes the bytes of a source, which are stored beside its baseline. Bytes are kept
// and not text, so both sides of a comparison are extracted by the same code, and a release that
// extracts differently raises no alert.
type snapshot struct {
	URL         string           `json:"address"` // after redirects
	Name        string           `json:"name"`
	ContentType string           `json:"content_type,omitempty"`
	Title       string           `json:"title,omitempty"`
	Weight      int              `json:"size"` // for a document.Permit
	ReadAt      timeutil.Time    `json:"read_at"`
	Validators  fetch.Validators `json:"validators,omitzero"`
	// Frames' bytes follow the page's own, in order.
	Frames []storedFrame `json:"frames,omitempty"`
	// Fingerprint is that of its document, as the Reader of this version read it. Format 1 has neither.
	Fingerprint string `json:"fingerprint,omitempty"`
	Reader      int    `json:"reader,omitempty"`
	// Copy says on which copy of the local folders a file was read.
	Copy string `json:"copy,omitempty"`
	// Rendered says that the bytes are a browser's. Manner and Selection are as mannerOf and selectionOf give them.
	Rendered  bool   `json:"rendered,omitempty"`
	Manner    string `json:"manner,omitempty"`
	Selection string `json:"selection,omitempty"`
}

type storedFrame struct {
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	Size        int    `json:"size"`
}

// isCurrent reports whether there is a snapshot, and this release reads as the one that made it did.
func (s *snapshot) isCurrent() bool { return s != nil && s.Reader == passage.Version }

func (s *sourceChecker) newSnapshot(page *fetch.Page) snapshot {
	latest := snapshot{
		URL:         page.URL,
		Name:        page.Hint.Name,
		ContentType: page.Hint.ContentType,
		Title:       page.Document.Title,
		Weight:      page.Weight(),
		ReadAt:      s.check.db.Now(),
		Validators:  page.Validators,
		Fingerprint: page.Document.Fingerprint(),
		Reader:      passage.Version,
		Rendered:    page.Rendered,
		Manner:      mannerOf(s.check.readingOf(s.source.SourceRef)),
		Selection:   selectionOf(s.check.readingOf(s.source.SourceRef)),
	}
	for _, frame := range page.Hint.Frames {
		latest.Frames = append(
			latest.Frames,
			storedFrame{URL: frame.URL, ContentType: frame.ContentType, Size: len(frame.Body)},
		)
	}
	if s.source.isFile() {
		latest.Copy = s.check.copyID
	}
	return latest
}

// bytesOf returns what is stored of a page.
func bytesOf(page *fetch.Page) []byte {
	all := slices.Clip(page.Body)
	for _, frame := range page.Hint.Frames {
		all = append(all, frame.Body...)
	}
	return all
}

// split undoes bytesOf.
func (s *snapshot) split(all []byte) (body []byte, frames []document.Frame) {
	frames = make([]document.Frame, len(s.Frames))
	for i, frame := range slices.Backward(s.Frames) {
		start := max(len(all)-frame.Size, 0)
		frames[i] = document.Frame{URL: frame.URL, ContentType: frame.ContentType, Body: all[start:]}
		all = all[:start]
	}
	return all, frames
}

// withoutFrames reads a page as a snapshot of format 1 has it.
func withoutFrames(page *fetch.Page) *document.Document {
	hint := page.Hint
	hint.Frames = nil
	doc, _ := document.Read(page.Body, hint) // with no text of its own, it has no facts
	return doc
}

// readByFirstFormat reports whether the release that wrote format 1 could read a file of this kind.
func readByFirstFormat(page *fetch.Page) bool {
	return !bytes.HasPrefix(page.Body, []byte("PK")) && !strings.EqualFold(path.Ext(page.Hint.Name), ".rst")
}

// storedPage parses a baseline's snapshot under a permit, whose OtherSize must be the snapshot's weight.
// The page is nil if there is no snapshot, or if this release cannot parse it.
func (c *check) storedPage(ctx context.Context, b *baseline, permit *document.Permit) (*fetch.Page, error) {
	if b.Snapshot == nil {
		return nil, nil
	}
	if err := permit.Acquire(ctx, 0); err != nil {
		return nil, err
	}
	body, err := loadSnapshot(c.db.Reader(ctx), c.lookoutID, b.key())
	if err != nil {
		return nil, fmt.Errorf("loading a snapshot: %w", err)
	}
	body, frames := b.Snapshot.split(body)
	// The bytes may have been stored by a release that did not mask them.
	body = fetch.MaskSecrets(body, b.URL, b.Snapshot.URL)
	hint := document.Hint{
		Name: b.Snapshot.Name, ContentType: b.Snapshot.ContentType, Whole: b.IsRequestedURL(), Frames: frames,
	}
	if b.IsRequestedURL() {
		hint.Selectors = c.selectors
	}
	doc, parseErr := document.Read(body, hint)
	// A page that only sends its visitor on was stored by a release that did not follow it.
	if parseErr != nil || b.Snapshot.Reader == 0 && document.FindReferences(body, hint).Redirect != "" {
		return nil, nil
	}
	return &fetch.Page{
		URL:        b.Snapshot.URL,
		Document:   doc,
		Validators: b.Snapshot.Validators,
		Body:       body,
		Hint:       hint,
		Rendered:   b.Snapshot.Rendered,
	}, nil
}

func loadSnapshot(q store.Querier, lookoutID, key string) ([]byte, error) {
	compressed, err := store.Value[[]byte](q, `SELECT body FROM baselines JOIN snapshots ON snapshots.id = snapshot_id
		WHERE baselines.lookout_id = $1 AND url_sha256 = $2`, lookoutID, textutil.SHA256(key))
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// spoolSnapshot has a source's bytes stored, and returns the id by which its baseline can refer to them.
func (c *check) spoolSnapshot(ctx context.Context, body []byte) (id string, err error) {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed) // neither the level nor a buffer can fail
	_, _ = writer.Write(body)
	_ = writer.Close()

	id = store.NewID()
	err = c.spool.Add(ctx, buffer.Len(), func(tx *store.Tx) error {
		return tx.Exec(`INSERT INTO snapshots (id, lookout_id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			id, c.lookoutID, buffer.Bytes())
	})
	if err != nil {
		return "", fmt.Errorf("storing a snapshot: %w", err)
	}
	return id, nil
}

// deleteUnusedSnapshots deletes those that a run replaced, and those of attempts that did not complete.
func deleteUnusedSnapshots(tx *store.Tx, lookoutID string) error {
	return tx.Exec(`DELETE FROM snapshots WHERE lookout_id = $1 AND id NOT IN
		(SELECT snapshot_id FROM baselines WHERE lookout_id = $1 AND snapshot_id IS NOT NULL)`, lookoutID)
}
