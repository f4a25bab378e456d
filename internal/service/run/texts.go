package run

import (
	"database/sql"
	"errors"
	"fmt"

	"krawl/internal/platform/store"
)

// storedText is a source's text as the database holds it: once, however many results cite it.
type storedText struct {
	sha256     string
	body       []byte
	compressed bool
	// base is the text from which this one is stored as a difference, or nil.
	base *string
	// seriesBytes is the size of this difference and of those before it from the same base.
	seriesBytes int
}

func (t *storedText) fields() []any {
	return []any{&t.sha256, &t.body, &t.compressed, &t.base, &t.seriesBytes}
}

func findText(q store.Querier, sha256 string) (storedText, error) {
	return store.One(q, (*storedText).fields,
		`SELECT sha256, body, compressed, base, series_bytes FROM texts WHERE sha256 = $1`, sha256)
}

// readText returns the text that has a hash.
func readText(q store.Querier, sha256 string) ([]byte, error) {
	t, err := findText(q, sha256)
	if err != nil {
		return nil, err
	}
	return t.decode(q)
}

func (t storedText) decode(q store.Querier) ([]byte, error) {
	if !t.compressed {
		return t.body, nil
	}
	if t.base == nil {
		return decompress(t.body, nil)
	}
	base, err := readText(q, *t.base)
	if err != nil {
		return nil, fmt.Errorf("reading the base of text %s: %w", t.sha256, err)
	}
	return decompress(t.body, base)
}

// encodeWhole encodes a text that depends on no other.
func encodeWhole(sha256 string, text []byte) storedText {
	const worthCompressing = 512
	if len(text) < worthCompressing {
		return storedText{sha256: sha256, body: text}
	}
	return storedText{sha256: sha256, body: compress(text), compressed: true}
}

// Text is a source's text, and its hash.
type Text struct{ SHA256, Text string }

// encodeVersions returns all that must be stored for two versions of a page to be
// read back, each text after its base. Some may be stored already.
//
// A version is a difference from a base, and never from another difference, so that
// it is quick to read. Differences grow as a page drifts from its base. Once they add up
// to the size of the base, the next version is stored whole, and is the base from then on.
func encodeVersions(q store.Querier, older, newer Text) ([]storedText, error) {
	texts, err := textAndBases(q, older)
	if err != nil {
		return nil, err
	}
	if newer.SHA256 == "" || newer.SHA256 == older.SHA256 {
		return texts, nil
	}
	whole := func() []storedText { return append(texts, encodeWhole(newer.SHA256, []byte(newer.Text))) }
	base := texts[0]
	previous := texts[len(texts)-1]
	if previous.seriesBytes >= len(base.body) || len(newer.Text) > largestDifference {
		return whole(), nil
	}

	baseText := []byte(older.Text)
	if base.sha256 != older.SHA256 {
		baseText, err = base.decode(q)
		if err != nil {
			return nil, err
		}
	}
	body, err := compressAgainst([]byte(newer.Text), baseText)
	if err != nil {
		return nil, err
	}
	if len(body) >= len(base.body)/2 {
		return whole(), nil
	}
	difference := storedText{
		sha256:      newer.SHA256,
		body:        body,
		compressed:  true,
		base:        &base.sha256,
		seriesBytes: previous.seriesBytes + len(body),
	}
	return append(texts, difference), nil
}

// textAndBases returns a text as it is stored, after those that it depends on, or else whole.
func textAndBases(q store.Querier, text Text) ([]storedText, error) {
	texts, err := storedTextAndBases(q, text.SHA256)
	if errors.Is(err, sql.ErrNoRows) {
		return []storedText{encodeWhole(text.SHA256, []byte(text.Text))}, nil
	}
	return texts, err
}

func storedTextAndBases(q store.Querier, sha256 string) ([]storedText, error) {
	var texts []storedText
	for next := &sha256; next != nil; {
		t, err := findText(q, *next)
		if err != nil {
			return nil, err
		}
		texts = append([]storedText{t}, texts...)
		next = t.base
	}
	return texts, nil
}

func hasText(q store.Querier, sha256 string) (bool, error) {
	return store.Value[bool](q, `SELECT EXISTS (SELECT 1 FROM texts WHERE sha256 = $1)`, sha256)
}

// saveText looks first, which spares sending a text that is stored already.
func saveText(tx *store.Tx, t storedText) error {
	stored, err := hasText(tx, t.sha256)
	if err != nil || stored {
		return err
	}
	return tx.Exec(`INSERT INTO texts (sha256, body, compressed, base, series_bytes) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT DO NOTHING`, t.sha256, t.body, t.compressed, t.base, t.seriesBytes)
}

// deleteUnusedTexts deletes those of some texts that nothing needs any more, and then their bases likewise.
func deleteUnusedTexts(tx *store.Tx, hashes []string) error {
	for len(hashes) > 0 {
		bases, err := store.Values[*string](tx, `DELETE FROM texts WHERE sha256 = $1
			AND NOT EXISTS (SELECT 1 FROM result_sources WHERE sha256 = $1)
			AND NOT EXISTS (SELECT 1 FROM run_texts WHERE sha256 = $1)
			AND NOT EXISTS (SELECT 1 FROM texts AS later WHERE later.base = $1) RETURNING base`, hashes[0])
		if err != nil {
			return fmt.Errorf("deleting a text: %w", err)
		}
		hashes = hashes[1:]
		if len(bases) == 1 && bases[0] != nil {
			hashes = append(hashes, *bases[0])
		}
	}
	return nil
}
