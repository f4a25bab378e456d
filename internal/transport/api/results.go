package api

import (
	"context"
	"fmt"
	"reflect"

	"krawl/internal/platform/store"
	"krawl/internal/service/run"
)

func (s *server) resultRoutes() {
	route(s, operation{
		id:      "compare-results",
		pattern: "POST /results/compare",
		summary: "Compare results",
		example: `{"result_ids": ["0194696e-3c40-7a51-9f0e-5d1c2b7a8e01", "0194696e-8d12-7c33-a4b7-0e9f6a5c4d02"]}`,
	}, s.compareResults)

	handle(s, operation{
		id:           "get-result",
		pattern:      "GET /results/{id}",
		summary:      "Get a result",
		description:  "`?format=markdown`, `html`, `zip` or `pdf` gives what the route of that name below does.",
		jsonResponse: reflect.TypeFor[run.Result](),
	}, s.getResult)

	for _, format := range []struct{ name, contentType, summary string }{
		{"markdown", "text/markdown", "Get a report as Markdown"},
		{"html", "text/html", "Get a report as HTML"},
		{"zip", "application/zip", "Get a result with its sources' texts and hashes, for krawl verify"},
		{"pdf", "application/pdf", "Get a report as a PDF, which needs the browser"},
	} {
		handle(s, operation{
			id:       "get-result-" + format.name,
			pattern:  "GET /results/{id}/" + format.name,
			summary:  format.summary,
			produces: []string{format.contentType},
		}, func(ctx context.Context, account string, in *byID) (*file, error) {
			return s.getResult(ctx, account, &getResultInput{ID: in.ID, Format: format.name})
		})
	}

	handle(s, operation{
		id:       "get-source",
		pattern:  "GET /results/{id}/sources/{n}",
		summary:  "Get a source's text as it was read",
		produces: []string{"text/plain"},
	}, s.getSource)

	handle(s, operation{
		id:       "get-screenshot",
		pattern:  "GET /results/{id}/sources/{n}/screenshot",
		summary:  "Get a picture of a source that was read in a browser",
		produces: []string{"image/png"},
	}, s.getScreenshot)
}

type compareRequest struct {
	ResultIDs []string `json:"result_ids" doc:"2 to 10 results."`
}

func (s *server) compareResults(
	ctx context.Context, account string, in *jsonBody[compareRequest],
) (run.Comparison, error) {
	return s.Tasks.Compare(ctx, account, in.Body.ResultIDs)
}

type getResultInput struct {
	ID     string `path:"id"`
	Format string `query:"format" enum:"json,markdown,html,zip,pdf"`
}

func (s *server) getResult(ctx context.Context, account string, in *getResultInput) (*file, error) {
	if in.Format != "" && in.Format != "json" {
		exported, err := s.Exports.Export(ctx, account, in.ID, in.Format)
		if err != nil {
			return nil, err
		}
		response := newFile(exported.ContentType, exported.Data)
		if exported.Name != "" {
			response.Disposition = attachmentNamed(exported.Name)
		}
		return response, nil
	}
	result, err := s.Tasks.Result(ctx, account, in.ID)
	if err != nil {
		return nil, err
	}
	data, err := store.JSON(result)
	if err != nil {
		return nil, fmt.Errorf("encoding result %s: %w", in.ID, err)
	}
	return newFile(jsonType, append(data, '\n')), nil
}

type getSourceInput struct {
	ID string `path:"id"`
	N  int    `path:"n"`
}

func (s *server) getSource(ctx context.Context, account string, in *getSourceInput) (*file, error) {
	text, err := s.Tasks.SourceText(ctx, account, in.ID, in.N)
	if err != nil {
		return nil, err
	}
	return newFile("text/plain; charset=utf-8", text), nil
}

func (s *server) getScreenshot(ctx context.Context, account string, in *getSourceInput) (*file, error) {
	png, err := s.Tasks.Screenshot(ctx, account, in.ID, in.N)
	if err != nil {
		return nil, err
	}
	return newFile("image/png", png), nil
}
