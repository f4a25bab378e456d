package collection

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

const (
	maxCollections = 100
	// changesTopic is signalled by every change of an uploaded collection.
	changesTopic = "collections"
)

var (
	namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]*$`)

	errNoCollection = apierr.New(apierr.KindNotFound,
		"There is no collection with this name; check the name and the API key, or make it first.")
	errIsFolder = apierr.Conflict(
		"This collection is a folder on the server, where its operator keeps the files; upload to one of your own.")
)

// record is an uploaded collection as it is stored.
type record struct {
	id      string
	name    *string // nil for an Attachment
	version int64
	files   int
	bytes   int
}

const selectCollection = `SELECT id, name, version, files, bytes FROM collections`

func (r *record) fields() []any { return []any{&r.id, &r.name, &r.version, &r.files, &r.bytes} }

// find returns an account's uploaded collection, or else errIsFolder or errNoCollection.
func (s *Service) find(q store.Querier, account, name string) (record, error) {
	r, err := store.One(q, (*record).fields, selectCollection+` WHERE account = $1 AND name = $2`, account, name)
	switch {
	case !errors.Is(err, sql.ErrNoRows):
		return r, err
	case slices.Contains(s.engine.FoldersOf(account), name):
		return r, errIsFolder
	}
	return r, errNoCollection
}

// Create makes an empty collection.
func (s *Service) Create(ctx context.Context, account, name string) (Collection, error) {
	if !namePattern.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return Collection{}, apierr.Invalid("name",
			"it must have 1 to 64 letters, digits, dots, hyphens and underscores, and start with a letter or a digit")
	}
	return store.WriteIdempotent(ctx, s.db, func(tx *store.Tx) (Collection, error) {
		_, err := s.find(tx, account, name)
		if err == nil || errors.Is(err, errIsFolder) {
			return Collection{}, apierr.Conflict("There is a collection named %s already; choose another name.", name)
		}
		if !errors.Is(err, errNoCollection) {
			return Collection{}, err
		}
		count, err := store.Value[int](tx, `SELECT count(name) FROM collections WHERE account = $1`, account)
		if err != nil {
			return Collection{}, err
		}
		if count >= maxCollections {
			return Collection{}, apierr.Limited(apierr.KindStorageLimit, time.Hour,
				"An account may have %d collections; delete one, or use folders inside one.", maxCollections)
		}
		tx.Signal(changesTopic)
		return Collection{Name: name, Kind: KindUploaded, Skipped: []SkippedFile{}},
			insertCollection(tx, store.NewID(), account, &name)
	})
}

func insertCollection(tx *store.Tx, id, account string, name *string) error {
	return tx.Exec(`INSERT INTO collections (id, account, name, created_at) VALUES ($1, $2, $3, $4)`,
		id, account, name, tx.Now)
}

// Delete deletes a collection and its files.
func (s *Service) Delete(ctx context.Context, account, name string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := s.find(tx, account, name)
		if err != nil {
			return err
		}
		return deleteCollection(tx, r.id)
	})
}

func deleteCollection(tx *store.Tx, id string) error {
	tx.Signal(changesTopic)
	if err := deleteFiles(tx, `collection_id = $1`, id); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM collections WHERE id = $1`, id)
}

// noteChange records that a collection has gained so many files and bytes.
func noteChange(tx *store.Tx, id string, files, bytes int) error {
	tx.Signal(changesTopic)
	return tx.Exec(`UPDATE collections SET version = version + 1, files = files + $2, bytes = bytes + $3 WHERE id = $1`,
		id, files, bytes)
}

// CountStorage returns the bytes of an account's uploads.
func CountStorage(q store.Querier, account string) (int, error) {
	return store.Value[int](q,
		`SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM collections WHERE account = $1`, account)
}
