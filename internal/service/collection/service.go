// Package collection keeps the documents that an account may search: it stores its uploads, lists them beside the
// server's folders, and shares their passages' vectors through the database.
package collection

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"krawl/internal/adapter/index"
	"krawl/internal/engine/research"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
)

// maxSkipped bounds the list of a collection's skipped files.
const maxSkipped = 1000

// The kinds of collection.
const (
	KindFolder   = "folder" // one that --docs names
	KindUploaded = "uploaded"
)

// Deps are what the service needs.
type Deps struct {
	DB       *store.DB
	Engine   *research.Engine
	Accounts *account.Service
	Metrics  *metrics.Set
	Log      *slog.Logger
	// AttachmentUse says whether any task, and whether an unfinished one, reads an Attachment.
	AttachmentUse func(q store.Querier, id string) (isUsed, isBusy bool, err error)
}

// Service knows a server's collections.
type Service struct {
	engine        *research.Engine
	docs          *index.Docs
	vectors       *Vectors
	db            *store.DB
	published     []index.Copy
	accounts      *account.Service
	log           *slog.Logger
	attachmentUse func(store.Querier, string) (isUsed, isBusy bool, err error)
	// uploadSlots has a *semaphore.Weighted for each account.
	uploadSlots sync.Map
}

// Collection is a set of documents that can be searched by its name.
type Collection struct {
	Name         string        `json:"name" doc:"The source docs:NAME searches it."`
	Kind         string        `json:"kind" enum:"folder,uploaded"`
	Documents    int           `json:"documents" doc:"How many can be searched. It leaves out the skipped."`
	Indexed      int           `json:"indexed" doc:"How many have their vectors. The rest are found by their words."`
	Skipped      []SkippedFile `json:"skipped" doc:"Up to 1,000 of the files that are not searched, hidden ones aside."`
	SkippedCount int           `json:"skipped_count" doc:"How many files are skipped in all."`
}

// SkippedFile is a file or a subfolder that is not searched.
type SkippedFile struct {
	Path   string `json:"path" doc:"Inside the collection."`
	Reason string `json:"reason"`
}

// Paging picks a part of the list of collections. They have no id to page by.
type Paging struct {
	Limit  int `query:"limit" default:"50" minimum:"1" maximum:"200" doc:"How many items to return."`
	Offset int `query:"offset" minimum:"0" doc:"How many items to pass over."`
}

// New returns the service. It gives the engine its uploads, and has the index share its vectors through the database.
func New(deps Deps) *Service {
	s := &Service{
		engine:        deps.Engine,
		docs:          deps.Engine.Docs,
		vectors:       NewVectors(deps.DB),
		db:            deps.DB,
		accounts:      deps.Accounts,
		log:           deps.Log,
		attachmentUse: deps.AttachmentUse,
	}
	s.engine.Library = s
	s.docs.ShareVectors(s.vectors)
	if len(s.docs.Names()) > 0 {
		s.registerGauges(deps.Metrics)
	}
	return s
}

// Names lists the collections that an account may search, in order.
func (s *Service) Names(ctx context.Context, account string) ([]string, error) {
	uploaded, err := store.Values[string](s.db.Reader(ctx),
		`SELECT name FROM collections WHERE account = $1 AND name IS NOT NULL`, account)
	names := slices.Concat(uploaded, s.engine.FoldersOf(account))
	slices.Sort(names)
	return slices.Compact(names), err
}

// List returns the collections that an account may search, by name, as this node has indexed them so far.
func (s *Service) List(ctx context.Context, account string, paging Paging) (store.Page[Collection], error) {
	names, err := s.Names(ctx, account)
	if err != nil {
		return store.Page[Collection]{}, err
	}
	names = names[min(paging.Offset, len(names)):]
	page := store.Page[Collection]{Items: []Collection{}, HasMore: len(names) > paging.Limit}
	for _, name := range names[:min(paging.Limit, len(names))] {
		collection, err := s.Get(ctx, account, name)
		if errors.Is(err, errNoCollection) { // it was deleted meanwhile
			continue
		}
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, collection)
	}
	return page, nil
}

// Get returns one collection.
func (s *Service) Get(ctx context.Context, account, name string) (Collection, error) {
	r, err := s.find(s.db.Reader(ctx), account, name)
	if errors.Is(err, errIsFolder) {
		collection, _, err := describe(ctx, name, KindFolder, s.docs.In(name))
		return collection, err
	}
	if err != nil {
		return Collection{}, err
	}
	collection, status, err := describe(ctx, name, KindUploaded, s.docs.Of(nil, s.uploaded(r).Stored))
	// The index counts a long file's parts, and may not have the latest files yet.
	collection.Documents = max(r.files-status.SkippedFiles, 0)
	waiting := status.Documents - status.EmbeddedDocuments
	if status.IsBehind {
		waiting++
	}
	collection.Indexed = min(max(collection.Documents-waiting, 0), status.EmbeddedDocuments)
	return collection, err
}

func describe(ctx context.Context, name, kind string, scope *index.Scope) (Collection, index.Status, error) {
	status, err := scope.Status(ctx)
	if err != nil {
		return Collection{}, status, fmt.Errorf("counting the documents of %s: %w", name, err)
	}
	skipped, err := scope.Skipped(ctx, maxSkipped)
	if err != nil {
		return Collection{}, status, fmt.Errorf("listing the skipped files of %s: %w", name, err)
	}
	collection := Collection{
		Name:         name,
		Kind:         kind,
		Documents:    status.Documents,
		Indexed:      status.EmbeddedDocuments,
		Skipped:      make([]SkippedFile, len(skipped)),
		SkippedCount: status.SkippedFiles,
	}
	for i, file := range skipped {
		collection.Skipped[i] = SkippedFile(file)
	}
	return collection, status, nil
}

// TendVectors renews the vectors that this node uses, and then deletes those that no node has
// renewed for a month. A server calls it daily.
func (s *Service) TendVectors(ctx context.Context) error {
	if err := s.docs.RenewSharedVectors(ctx); err != nil {
		return fmt.Errorf("renewing vectors: %w", err)
	}
	return s.vectors.Prune(ctx)
}
