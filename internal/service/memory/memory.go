// Package memory is the source of that name: the stored texts that an account's results have cited.
package memory

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"krawl/internal/adapter/index"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
	"krawl/internal/service/run"
	"krawl/internal/text/document"
)

const (
	// maxDocuments is how many URLs are searched, the last cited first.
	maxDocuments = 10_000
	idPrefix     = "memory/"
)

// Service gives the engine each account's memory.
type Service struct {
	db     *store.DB
	engine *research.Engine
}

// New returns the service, and gives it to the engine.
func New(db *store.DB, engine *research.Engine) *Service {
	s := &Service{db: db, engine: engine}
	engine.Memory = s.of
	return s
}

func (s *Service) of(account string) index.Stored {
	return index.Stored{ID: idPrefix + account, Documents: documents{s, account}}
}

// Refresh takes what was deleted or pruned out of the indexes that this node has. A search does so too.
func (s *Service) Refresh(ctx context.Context) error {
	for _, id := range s.engine.Docs.CachedIDs() {
		if account, ok := strings.CutPrefix(id, idPrefix); ok {
			if err := s.engine.Docs.Of(nil, s.of(account)).RefreshStored(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// documents is one account's memory, as the index reads it. A document's path is its URL.
type documents struct {
	*Service
	account string
}

func entryOf(cited run.Cited) index.Entry {
	return index.Entry{Path: cited.URL, Key: cited.SHA256, StoredAt: cited.FetchedAt.Std()}
}

// List leaves out the local documents that were deleted, and those that the account may no longer search.
func (d documents) List(ctx context.Context) (entries []index.Entry, err error) {
	err = d.db.RetryWhileUnavailable(ctx, func() error {
		entries, err = store.Snapshot(ctx, d.db, d.list)
		return err
	})
	return entries, err
}

func (d documents) list(q store.Querier) (entries []index.Entry, err error) {
	all, err := run.ListCited(q, d.account, maxDocuments)
	if err != nil {
		return nil, err
	}
	uploads, err := collection.UploadTimes(q, d.account)
	if err != nil {
		return nil, err
	}
	attachments, err := collection.AttachmentIDs(q, d.account)
	if err != nil {
		return nil, err
	}
	folders := d.engine.Docs.Of(d.engine.FoldersOf(d.account))

	isReachable := func(cited run.Cited) bool {
		if cited.AttachmentID != nil {
			return slices.Contains(attachments, *cited.AttachmentID)
		}
		// A file that was first uploaded later only has the path of the one that was cited.
		if uploadedAt, ok := uploads[cited.URL]; ok {
			return uploadedAt <= cited.FetchedAt
		}
		return !strings.HasPrefix(cited.URL, "docs://") || folders.Exists(cited.URL)
	}
	for _, cited := range all {
		if isReachable(cited) {
			entries = append(entries, entryOf(cited))
		}
	}
	return entries, nil
}

func (d documents) Find(ctx context.Context, url string) (index.Entry, error) {
	cited, err := run.FindCited(d.db.Reader(ctx), d.account, url)
	return entryOf(cited), orGone(err)
}

func (d documents) Read(ctx context.Context, entry index.Entry, options index.ReadOptions) (*index.Original, error) {
	q := d.db.Reader(ctx)
	cited, err := run.FindCited(q, d.account, entry.Path)
	if err != nil {
		return nil, orGone(err)
	}
	text, err := cited.Text(q)
	if err != nil {
		return nil, orGone(err)
	}
	if err := options.Permit.Acquire(ctx, len(text)); err != nil {
		return nil, err
	}
	doc := document.FromText(cited.Title, string(text))
	if cited.PublishedAt != 0 {
		doc.Published = cited.PublishedAt.Std()
	}
	return &index.Original{Body: text, Document: doc}, nil
}

func orGone(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return index.ErrGone
	}
	return err
}
