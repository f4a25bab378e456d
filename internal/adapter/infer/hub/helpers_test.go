package hub_test

import (
	"bytes"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/testutil/localhub"
)

const weightsSize = 300_000

// fixture is a hub with one model of one file, and an empty models folder.
type fixture struct {
	*localhub.Hub

	t       *testing.T
	model   hub.Model
	weights []byte
	config  hub.Config
	log     *syncBuffer
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	weights := make([]byte, weightsSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(weights)
	served := t.TempDir()
	writeFile(t, filepath.Join(served, "acme/plain/weights"), weights)
	f := &fixture{
		Hub:     localhub.Start(t, served),
		t:       t,
		model:   localhub.Pin(t, served, "acme/plain", hub.Embedding, infer.English),
		weights: weights,
	}
	f.config, f.log = newConfig(t, f.URL, f.model)
	return f
}

func newConfig(t *testing.T, hubURL string, catalogue ...hub.Model) (hub.Config, *syncBuffer) {
	log := &syncBuffer{}
	return hub.Config{
		Dir:       filepath.Join(t.TempDir(), "models"),
		URL:       parseURL(t, hubURL),
		Catalogue: catalogue,
		Log:       slog.New(slog.NewTextHandler(log, nil)),
	}, log
}

// folder opens the models folder as a new process would.
func (f *fixture) folder() *hub.Folder {
	folder, err := hub.OpenFolder(f.config)
	must(f.t, err)
	f.t.Cleanup(folder.Close)
	return folder
}

func (f *fixture) pull() error { return f.folder().Pull(f.t.Context(), f.model) }

func (f *fixture) path() string { return filepath.Join(f.model.Dir(f.config.Dir), "weights") }

// mustPull checks that a pull ends with the right file.
func (f *fixture) mustPull() {
	f.t.Helper()
	must(f.t, f.pull())
	stored, err := os.ReadFile(f.path())
	must(f.t, err)
	if !bytes.Equal(stored, f.weights) {
		f.t.Error("the stored file differs from the hub's")
	}
	f.wantState(hub.Ready)
}

func (f *fixture) wantState(want hub.State) {
	f.t.Helper()
	if got := f.folder().State(f.model); got != want {
		f.t.Errorf("the model is %s, want %s", got, want)
	}
}

// wantRanges checks the Range header of every request so far.
func (f *fixture) wantRanges(want ...string) {
	f.t.Helper()
	var got []string
	for _, request := range f.Requests() {
		got = append(got, request.Range)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("the hub was asked for the ranges %q, want %q", got, want)
	}
}

// answerOnce answers the next request in the hub's place.
func (f *fixture) answerOnce(answer http.HandlerFunc) {
	f.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		f.Intercept(nil)
		answer(w, r)
	})
}

// sendStart promises the whole file, and sends its first n bytes.
func (f *fixture) sendStart(w http.ResponseWriter, n int) {
	w.Header().Set("Content-Length", strconv.Itoa(len(f.weights)))
	_, _ = w.Write(f.weights[:n])
	_ = http.NewResponseController(w).Flush()
}

// hold makes a hub keep its answers back until release is called.
func hold(h *localhub.Hub) (release func()) {
	released := make(chan struct{})
	h.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		select {
		case <-released:
			serve.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	return func() { close(released) }
}

func refuseWith(status int) localhub.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(status) }
}

// damage changes a file's first byte, and keeps its size.
func damage(t *testing.T, path string) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	content[0]++
	writeFile(t, path, content)
	// The file system's clock may not have ticked since the download.
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, content, 0o644))
}

func parseURL(t *testing.T, text string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(text)
	must(t, err)
	return parsed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want one with %q", err, part)
	}
}

func waitUntil(t *testing.T, what string, condition func() bool) {
	t.Helper()
	timeout := time.After(time.Minute)
	for !condition() {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-timeout:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (b *syncBuffer) count(part string) int { return strings.Count(b.String(), part) }
