// Package localhub is a model hub on loopback, for tests. It serves a folder that holds OWNER/NAME/FILE.
package localhub

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
)

// Hub serves each file at any revision. As the Hugging Face hub does, it redirects to where the file's bytes are.
type Hub struct {
	URL string

	mu        sync.Mutex
	requests  []Request
	intercept Interceptor
}

// Request is a request for a file's bytes.
type Request struct {
	Method string
	// File is OWNER/NAME/FILE.
	File  string
	Range string
}

// Interceptor answers a request for a file's bytes in the hub's place. It may leave that to serve.
type Interceptor func(w http.ResponseWriter, r *http.Request, serve http.Handler)

// Start serves dir until the test ends.
func Start(tb testing.TB, dir string) *Hub {
	h := &Hub{}
	files := http.StripPrefix("/cdn", http.FileServer(http.Dir(dir)))
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{owner}/{name}/resolve/{revision}/{file}", func(w http.ResponseWriter, r *http.Request) {
		target := path.Join("/cdn", r.PathValue("owner"), r.PathValue("name"), r.PathValue("file"))
		http.Redirect(w, r, target, http.StatusFound)
	})
	mux.HandleFunc("GET /cdn/{owner}/{name}/{file}", func(w http.ResponseWriter, r *http.Request) {
		if intercept := h.record(r); intercept != nil {
			intercept(w, r, files)
			return
		}
		files.ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	h.URL = server.URL
	return h
}

func (h *Hub) record(r *http.Request) Interceptor {
	h.mu.Lock()
	defer h.mu.Unlock()
	file := strings.TrimPrefix(r.URL.Path, "/cdn/")
	h.requests = append(h.requests, Request{Method: r.Method, File: file, Range: r.Header.Get("Range")})
	return h.intercept
}

// Intercept sets what answers from now on. With nil, the hub does.
func (h *Hub) Intercept(intercept Interceptor) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = intercept
}

// Requests returns the requests so far, in order.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// Pin returns a catalogue's entry for the files in dir/repository.
func Pin(tb testing.TB, dir, repository string, task hub.Task, family infer.Family) hub.Model {
	tb.Helper()
	model := hub.Model{Repository: repository, Task: task, Family: family, Licence: "MIT"}
	entries, err := os.ReadDir(filepath.Join(dir, repository))
	if err != nil {
		tb.Fatal(err)
	}
	revision := sha256.New()
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, repository, entry.Name()))
		if err != nil {
			tb.Fatal(err)
		}
		sum := sha256.Sum256(content)
		file := hub.File{Name: entry.Name(), Size: int64(len(content)), SHA256: hex.EncodeToString(sum[:])}
		model.Files = append(model.Files, file)
		revision.Write(content)
	}
	model.Revision = hex.EncodeToString(revision.Sum(nil)[:20])
	return model
}
