package api

import (
	"context"
	"fmt"
	"reflect"

	"krawl/internal/platform/store"
	"krawl/internal/service/lookout"
	"krawl/internal/service/watchlist"
)

const importPath = "/lookouts/import"

func (s *server) watchingRoutes() {
	route(s, operation{
		id:      "preview-lookout",
		pattern: "POST /lookouts/preview",
		summary: "Show what a lookout would watch, and store nothing",
		example: `{"urls": ["https://example.com/pricing"], "read": {"select": ["#plans"]}}`,
	}, s.previewLookout)

	handle(s, operation{
		id:           "get-values",
		pattern:      "GET /lookouts/{id}/values",
		summary:      "Get the history of a lookout's amounts",
		description:  "`?format=csv` gives what `/values/csv` does.",
		jsonResponse: reflect.TypeFor[valueList](),
	}, s.getValues)

	handle(s, operation{
		id:       "get-values-csv",
		pattern:  "GET /lookouts/{id}/values/csv",
		summary:  "Get the history of a lookout's amounts as CSV",
		produces: []string{"text/csv"},
	}, func(ctx context.Context, account string, in *byID) (*file, error) {
		return s.getValues(ctx, account, &getValuesInput{ID: in.ID, Format: "csv"})
	})

	route(s, operation{
		id:       "import-lookouts",
		pattern:  "POST " + importPath,
		summary:  "Make lookouts from another tool's file, or an export",
		consumes: binaryType,
	}, s.importLookouts)

	route(s, operation{
		id:      "export-lookouts",
		pattern: "GET /lookouts/export",
		summary: "Get all lookouts as a file to import",
	}, s.exportLookouts)
}

func (s *server) previewLookout(
	ctx context.Context, account string, in *jsonBody[lookoutRequest],
) (lookout.Preview, error) {
	return s.Lookouts.Preview(ctx, account, lookout.Spec(in.Body))
}

type getValuesInput struct {
	ID     string `path:"id"`
	Format string `query:"format" enum:"json,csv"`
}

type valueList struct {
	Items []lookout.Series `json:"items"`
}

func (s *server) getValues(ctx context.Context, account string, in *getValuesInput) (*file, error) {
	all, err := s.Lookouts.Values(ctx, account, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Format == "csv" {
		return newFile("text/csv; charset=utf-8", lookout.ValuesCSV(all)), nil
	}
	data, err := store.JSON(valueList{Items: all})
	if err != nil {
		return nil, fmt.Errorf("encoding a lookout's values: %w", err)
	}
	return newFile(jsonType, append(data, '\n')), nil
}

func (s *server) importLookouts(ctx context.Context, account string, in *rawBody) (lookout.Imported, error) {
	if in.request.ContentLength > watchlist.MaxBytes {
		return lookout.Imported{}, watchlist.ErrTooLarge
	}
	return watchlist.ImportFrom(ctx, s.Lookouts, account, in.request.Body)
}

func (s *server) exportLookouts(ctx context.Context, account string, _ *empty) (watchlist.Export, error) {
	return watchlist.NewExport(ctx, s.Lookouts, account)
}
