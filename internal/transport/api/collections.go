package api

import (
	"context"
	"io"
	"net/http"
	"path"
	"regexp"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

const binaryType = "application/octet-stream"

// filePath matches the path of an uploaded file's routes, and captures the file's own.
var filePath = regexp.MustCompile(`(?s)^/collections/[^/]+/files/(.*)$`)

func (s *server) collectionRoutes() {
	route(s, operation{
		id:      "list-collections",
		pattern: "GET /collections",
		summary: "List the collections of documents that can be searched",
	}, s.listCollections)

	route(s, operation{
		id:         "create-collection",
		pattern:    "POST /collections",
		summary:    "Make a collection to upload files to",
		status:     http.StatusCreated,
		idempotent: true,
		example:    `{"name": "handbook"}`,
	}, s.createCollection)

	route(s, operation{
		id:      "get-collection",
		pattern: "GET /collections/{name}",
		summary: "Get a collection",
	}, s.getCollection)

	handle(s, operation{
		id:      "delete-collection",
		pattern: "DELETE /collections/{name}",
		summary: "Delete a collection and its files",
		status:  http.StatusNoContent,
	}, s.deleteCollection)

	route(s, operation{
		id:      "list-files",
		pattern: "GET /collections/{name}/files",
		summary: "List a collection's files",
	}, s.listFiles)

	handle(s, operation{
		id:          "put-file",
		pattern:     "PUT /collections/{name}/files/{path...}",
		summary:     "Upload a file of up to 50 MiB, or replace it",
		description: "201 for a new path, and 200 for a replacement. A file that cannot be read gets 422.",
		consumes:    binaryType,
	}, s.putFile)

	handle(s, operation{
		id:       "get-file",
		pattern:  "GET /collections/{name}/files/{path...}",
		summary:  "Download a file",
		produces: []string{binaryType},
	}, s.getFile)

	handle(s, operation{
		id:      "delete-file",
		pattern: "DELETE /collections/{name}/files/{path...}",
		summary: "Delete a file",
		status:  http.StatusNoContent,
	}, s.deleteFile)
}

// rejectBadFilePaths refuses a path with .. in it, which the mux would redirect to another route.
func (s *server) rejectBadFilePaths(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if match := filePath.FindStringSubmatch(r.URL.Path); match != nil {
			if err := collection.CheckPath(match[1]); err != nil {
				s.problemFor(r.Context(), err).write(w)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) listCollections(
	ctx context.Context, account string, in *collection.Paging,
) (store.Page[collection.Collection], error) {
	return s.Collections.List(ctx, account, *in)
}

type collectionRequest struct {
	Name string `json:"name" doc:"Up to 64 letters, digits, dots, hyphens and underscores."`
}

func (s *server) createCollection(
	ctx context.Context, account string, in *jsonBody[collectionRequest],
) (collection.Collection, error) {
	return s.Collections.Create(ctx, account, in.Body.Name)
}

type byName struct {
	Name string `path:"name"`
}

func (s *server) getCollection(ctx context.Context, account string, in *byName) (collection.Collection, error) {
	return s.Collections.Get(ctx, account, in.Name)
}

func (s *server) deleteCollection(ctx context.Context, account string, in *byName) (*empty, error) {
	return nil, s.Collections.Delete(ctx, account, in.Name)
}

type listFilesInput struct {
	store.Paging
	Name string `path:"name"`
	Text string `query:"q" doc:"Only those with all these words in their path."`
}

func (s *server) listFiles(
	ctx context.Context,
	account string,
	in *listFilesInput,
) (store.Page[collection.File], error) {
	return s.Collections.Files(ctx, account, in.Name, in.Text, in.Paging)
}

type byPath struct {
	Name string `path:"name"`
	Path string `path:"path" doc:"Inside the collection. It may have slashes."`
}

type putFileInput struct {
	rawBody
	Name string `path:"name"`
	Path string `path:"path" doc:"Inside the collection. It may have slashes."`
}

type putFileOutput struct {
	Status int
	Body   collection.File
}

func (s *server) putFile(ctx context.Context, account string, in *putFileInput) (*putFileOutput, error) {
	file, isNew, err := s.Collections.Put(ctx, account, in.Name, in.Path, in.request.Body, in.request.ContentLength)
	if err != nil {
		return nil, err
	}
	if isNew {
		return &putFileOutput{Status: http.StatusCreated, Body: file}, nil
	}
	return &putFileOutput{Status: http.StatusOK, Body: file}, nil
}

func (s *server) getFile(ctx context.Context, account string, in *byPath) (*huma.StreamResponse, error) {
	file, content, err := s.Collections.Open(ctx, account, in.Name, in.Path)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(h huma.Context) {
		h.SetHeader("Content-Type", binaryType)
		h.SetHeader("Content-Disposition", attachmentNamed(path.Base(file.Path)))
		h.SetHeader("Content-Length", strconv.Itoa(file.Size))
		h.SetHeader("ETag", strconv.Quote(file.SHA256))
		_, _ = io.Copy(h.BodyWriter(), content) // the length tells the client of a failure
	}}, nil
}

func (s *server) deleteFile(ctx context.Context, account string, in *byPath) (*empty, error) {
	return nil, s.Collections.DeleteFile(ctx, account, in.Name, in.Path)
}
