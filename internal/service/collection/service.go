// Package collection lists the collections of documents that an account may search,
// and keeps their passages' vectors in the database, where every node finds them.
package collection

import (
	"context"
	"fmt"
	"slices"

	"krawl/internal/adapter/index"
	"krawl/internal/engine/research"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/store"
)

// maxSkipped bounds the list of a collection's skipped files.
const maxSkipped = 1000

// KindFolder is the kind of a collection that --docs names.
const KindFolder = "folder"

// Deps are what the service needs.
type Deps struct {
	DB      *store.DB
	Engine  *research.Engine
	Metrics *metrics.Set
}

// Service knows a server's collections.
type Service struct {
	engine    *research.Engine
	docs      *index.Docs // nil without --docs
	vectors   *Vectors
	db        *store.DB
	published []index.Copy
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

// New returns the service, and has the engine's index share its vectors through the database.
func New(deps Deps) *Service {
	s := &Service{engine: deps.Engine, docs: deps.Engine.Docs, vectors: NewVectors(deps.DB), db: deps.DB}
	if s.docs != nil {
		s.docs.ShareVectors(s.vectors)
		s.registerGauges(deps.Metrics)
	}
	return s
}

// List returns the collections that an account may search, by name, as this node has indexed them so far.
func (s *Service) List(ctx context.Context, account string, paging Paging) (store.Page[Collection], error) {
	var names []string
	if s.engine.MaySearchDocs(account) {
		names = slices.Sorted(slices.Values(s.docs.Names()))
	}
	names = names[min(paging.Offset, len(names)):]
	page := store.Page[string]{Items: names[:min(paging.Limit, len(names))], HasMore: len(names) > paging.Limit}
	return store.Convert(page, func(name string) (Collection, error) { return s.describeFolder(ctx, name) })
}

func (s *Service) describeFolder(ctx context.Context, name string) (Collection, error) {
	folder := s.docs.In(name)
	status, err := folder.Status(ctx)
	if err != nil {
		return Collection{}, fmt.Errorf("counting the documents of %s: %w", name, err)
	}
	skipped, err := folder.Skipped(ctx, maxSkipped)
	if err != nil {
		return Collection{}, fmt.Errorf("listing the skipped files of %s: %w", name, err)
	}
	collection := Collection{
		Name:         name,
		Kind:         KindFolder,
		Documents:    status.Documents,
		Indexed:      status.EmbeddedDocuments,
		Skipped:      make([]SkippedFile, len(skipped)),
		SkippedCount: status.SkippedFiles,
	}
	for i, file := range skipped {
		collection.Skipped[i] = SkippedFile(file)
	}
	return collection, nil
}

// TendVectors renews the vectors that this node uses, and then deletes those that no node has
// renewed for a month. A server calls it daily.
func (s *Service) TendVectors(ctx context.Context) error {
	if s.docs != nil {
		if err := s.docs.RenewSharedVectors(ctx); err != nil {
			return fmt.Errorf("renewing vectors: %w", err)
		}
	}
	return s.vectors.Prune(ctx)
}
