package api

import (
	"context"

	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

func (s *server) collectionRoutes() {
	route(s, operation{
		id:      "list-collections",
		pattern: "GET /collections",
		summary: "List the collections of documents that can be searched",
	}, s.listCollections)
}

func (s *server) listCollections(
	ctx context.Context, account string, in *collection.Paging,
) (store.Page[collection.Collection], error) {
	return s.Collections.List(ctx, account, *in)
}
