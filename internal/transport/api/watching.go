package api

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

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
		return newFile("text/csv; charset=utf-8", valuesCSV(all)), nil
	}
	data, err := store.JSON(valueList{Items: all})
	if err != nil {
		return nil, fmt.Errorf("encoding a lookout's values: %w", err)
	}
	return newFile(jsonType, append(data, '\n')), nil
}

func valuesCSV(all []lookout.Series) []byte {
	records := [][]string{{"subject", "url", "unit", "at", "number"}}
	for _, series := range all {
		unit := ""
		if series.Unit != nil {
			unit = *series.Unit
		}
		for _, point := range series.Points {
			number := strconv.FormatFloat(point.Number, 'f', -1, 64)
			records = append(records, []string{asText(series.Subject), series.URL, asText(unit), point.At.String(), number})
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(records) // a buffer cannot fail
	return out.Bytes()
}

// asText keeps a spreadsheet from taking a page's words for a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

var errFileTooLarge = &problem{
	status: http.StatusRequestEntityTooLarge,
	Code:   "too_large",
	Detail: "The file is larger than the limit of 50 MiB; take the snapshots out of a backup, or split a list.",
}

// maxImports is how many files are held in memory at once.
const maxImports = 2

func (s *server) importLookouts(ctx context.Context, account string, in *rawBody) (lookout.Imported, error) {
	if in.request.ContentLength > watchlist.MaxBytes {
		return lookout.Imported{}, errFileTooLarge
	}
	select {
	case s.imports <- struct{}{}:
		defer func() { <-s.imports }()
	case <-ctx.Done():
		return lookout.Imported{}, ctx.Err()
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, in.request.Body, watchlist.MaxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return lookout.Imported{}, errFileTooLarge
	}
	if err != nil {
		return lookout.Imported{}, unreadableBody("The file did not arrive whole; send it again.")
	}
	return watchlist.Import(ctx, s.Lookouts, account, data)
}

func (s *server) exportLookouts(ctx context.Context, account string, _ *empty) (watchlist.Export, error) {
	return watchlist.NewExport(ctx, s.Lookouts, account)
}
