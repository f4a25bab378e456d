package lookout

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// baseline is what a lookout knows of one source. Its JSON is a stored format.
type baseline struct {
	research.SourceRef
	// Snapshot is nil until the source has been read.
	Snapshot *snapshot `json:"copy,omitempty"`
	// Facts are the best of its passages that bear on the query.
	Facts []string `json:"facts,omitempty"`
	availability
	// Warnings say what is not watched of it, each as the end of a sentence.
	Warnings []string `json:"warnings,omitempty"`
	// Held is for when.moves_percent.
	Held condition.Memory `json:"held,omitempty"`
	// Next is the page of a list that follows it.
	Next []string `json:"next,omitempty"`
	// IsNew says that a followed page is to be told as new when it can first be read.
	IsNew bool `json:"new,omitempty"`
	// FailedWith is a hash of the headers and selectors with which it last failed.
	FailedWith string `json:"failed_with,omitempty"`
}

// baselineKey names a source's baseline. A partial text has a baseline of its own, so
// that it is never compared with the whole text.
func baselineKey(source research.SourceRef) string {
	if source.Page > 0 { // its URL may have a cursor that is new at each run
		return fmt.Sprint(source.Via, " page ", source.Page)
	}
	if source.Partial {
		return source.URL + " partial"
	}
	return source.URL
}

func (b *baseline) key() string { return baselineKey(b.SourceRef) }

// changedAt is when the source was last found changed, or zero if it was never read.
func (b *baseline) changedAt() timeutil.Time {
	if b.Snapshot == nil {
		return 0
	}
	return b.Snapshot.ReadAt
}

// baselines are all of one lookout's.
type baselines struct {
	byKey   map[string]baseline
	encoded map[string][]byte // as they are in the database, by key
	found   []baseline        // those that searches led to, the latest to change first
}

// has reports whether there is a baseline of a URL, whole or in part.
func (bs baselines) has(url string) bool {
	_, whole := bs.byKey[baselineKey(research.SourceRef{URL: url})]
	_, part := bs.byKey[baselineKey(research.SourceRef{URL: url, Partial: true})]
	return whole || part
}

// toRevisit lists up to limit of the sources that searches found. A record can only be had from a search.
func (bs baselines) toRevisit(limit int) []research.SourceRef {
	var sources []research.SourceRef
	for _, b := range bs.found {
		if b.Snapshot != nil && !b.TextFromSearch && len(sources) < limit {
			sources = append(sources, b.SourceRef)
		}
	}
	return sources
}

func loadBaselines(q store.Querier, lookoutID string) (baselines, error) {
	fields := func(encoded *[]byte) []any { return []any{store.Sealed(&lookoutID, encoded)} }
	rows, err := store.All(q, fields, `SELECT state FROM baselines WHERE lookout_id = $1 ORDER BY url_sha256`, lookoutID)
	if err != nil {
		return baselines{}, fmt.Errorf("loading baselines: %w", err)
	}
	bs := baselines{byKey: map[string]baseline{}, encoded: map[string][]byte{}}
	for _, encoded := range rows {
		var b baseline
		if err := json.Unmarshal(encoded, &b); err != nil {
			return baselines{}, fmt.Errorf("decoding a baseline: %w", err)
		}
		bs.byKey[b.key()] = b
		bs.encoded[b.key()] = encoded
		if !b.IsRequestedURL() {
			bs.found = append(bs.found, b)
		}
	}
	slices.SortStableFunc(bs.found, func(a, b baseline) int { return cmp.Compare(b.changedAt(), a.changedAt()) })
	return bs, nil
}

// save stores a baseline, unless it is the same as stored. snapshotID is nil if its bytes have not changed.
func (b *baseline) save(tx *store.Tx, lookoutID string, stored []byte, snapshotID *string) error {
	encoded, err := json.Marshal(b)
	if err != nil {
		return fmt.Errorf("encoding a baseline: %w", err)
	}
	if snapshotID == nil && bytes.Equal(encoded, stored) {
		return nil
	}
	return tx.Exec(`INSERT INTO baselines (lookout_id, url_sha256, state, snapshot_id) VALUES ($1, $2, $3, $4)
		ON CONFLICT (lookout_id, url_sha256) DO UPDATE
		SET state = excluded.state, snapshot_id = coalesce(excluded.snapshot_id, baselines.snapshot_id)`,
		lookoutID, textutil.SHA256(b.key()), tx.Seal(lookoutID, encoded), snapshotID)
}

func deleteBaseline(tx *store.Tx, lookoutID, key string) error {
	return tx.Exec(`DELETE FROM baselines WHERE lookout_id = $1 AND url_sha256 = $2`, lookoutID, textutil.SHA256(key))
}
