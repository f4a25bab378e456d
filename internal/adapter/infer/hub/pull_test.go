package hub_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"krawl/internal/adapter/infer/hub"
)

func TestPullDownloadsOnce(t *testing.T) {
	f := newFixture(t)
	f.wantState(hub.Missing)
	f.mustPull()
	f.mustPull()
	f.wantRanges("")
	if f.log.count("downloading a model") != 1 || f.log.count("downloaded a model") != 1 {
		t.Errorf("the log is:\n%s", f.log)
	}
}

func TestATerminalGetsABarThatIsErasedAtTheEnd(t *testing.T) {
	f := newFixture(t)
	terminal := &syncBuffer{}
	f.config.Terminal = terminal
	f.mustPull()
	frames := strings.Split(strings.TrimSuffix(terminal.String(), "\r"), "\r")
	if !strings.Contains(frames[0], "of 300 kB") || strings.TrimSpace(frames[len(frames)-1]) != "" {
		t.Errorf("the terminal got %q", frames)
	}
}

func TestAnInterruptedPullIsResumedByTheNext(t *testing.T) {
	f := newFixture(t)
	f.answerOnce(func(w http.ResponseWriter, r *http.Request) {
		f.sendStart(w, 1000)
		<-r.Context().Done()
	})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	folder := f.folder()
	ended := make(chan error, 1)
	go func() { ended <- folder.Pull(ctx, f.model) }()
	waitUntil(t, "the first bytes are stored", func() bool {
		part, err := os.Stat(f.path() + ".part")
		return err == nil && part.Size() == 1000
	})
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatalf("got the error %v", err)
	}
	f.wantState(hub.Partial)

	f.mustPull()
	f.wantRanges("", "bytes=1000-")
}

func TestACutConnectionIsResumedAtOnce(t *testing.T) {
	f := newFixture(t)
	f.answerOnce(func(w http.ResponseWriter, _ *http.Request) { f.sendStart(w, 1000) })
	f.mustPull()
	f.wantRanges("", "bytes=1000-")
}

func TestAHubThatIgnoresRanges(t *testing.T) {
	t.Run("and sends the file", func(t *testing.T) {
		f := newFixture(t)
		writeFile(t, f.path()+".part", f.weights[:1000])
		f.answerOnce(func(w http.ResponseWriter, _ *http.Request) { f.sendStart(w, weightsSize) })
		f.mustPull()
		f.wantRanges("bytes=1000-")
	})
	t.Run("and always breaks off", func(t *testing.T) {
		f := newFixture(t)
		f.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { f.sendStart(w, 1000) })
		wantError(t, f.pull(), "broke off")
		f.wantRanges("", "bytes=1000-")
	})
}

func TestAPartialFileFromBefore(t *testing.T) {
	for name, test := range map[string]struct {
		part   func(weights []byte) []byte
		ranges []string
	}{
		"is whole":            {func(weights []byte) []byte { return weights }, nil},
		"has the wrong bytes": {func([]byte) []byte { return make([]byte, 1000) }, []string{"bytes=1000-", ""}},
		"is whole and wrong":  {func([]byte) []byte { return make([]byte, weightsSize) }, []string{""}},
		"is too long":         {func(weights []byte) []byte { return slices.Concat(weights, weights) }, []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			writeFile(t, f.path()+".part", test.part(f.weights))
			f.mustPull()
			f.wantRanges(test.ranges...)
		})
	}
}

func TestAWrongFileIsNotKept(t *testing.T) {
	for name, test := range map[string]struct {
		answer http.HandlerFunc
		detail string
	}{
		"other bytes": {
			func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, weightsSize)) },
			"has the SHA-256",
		},
		"a sign-in page": {
			func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<h1>Sign in</h1>")) },
			"has 16 bytes, not 300000",
		},
		"no end": {
			func(w http.ResponseWriter, _ *http.Request) {
				for err := error(nil); err == nil; {
					_, err = w.Write(make([]byte, 4096))
				}
			},
			"has the SHA-256",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.answerOnce(test.answer)
			wantError(t, f.pull(), "differs from the pinned one: weights "+test.detail)
			f.wantState(hub.Missing)
			f.wantRanges("")
		})
	}
}

func TestAStallIsNoticed(t *testing.T) {
	f := newFixture(t)
	f.config.StallTimeout = 20 * time.Millisecond
	f.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		f.sendStart(w, 0)
		<-r.Context().Done()
	})
	// The same timeout applies to the headers, and on a busy machine it may end that wait first.
	waitUntil(t, "a pull tells of the stall", func() bool {
		return strings.Contains(f.pull().Error(), "the hub stopped sending")
	})
}

func TestABusyHub(t *testing.T) {
	limited := func(header, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}
	t.Run("is waited for", func(t *testing.T) {
		f := newFixture(t)
		f.answerOnce(limited("RateLimit", `"resolvers";r=0;t=1`))
		f.mustPull()
		f.wantRanges("", "")
	})
	for header, value := range map[string]string{"RateLimit": `"resolvers";r=0;t=55`, "Retry-After": "55"} {
		t.Run("is not asked before its "+header, func(t *testing.T) {
			f := newFixture(t)
			f.answerOnce(limited(header, value))
			wantError(t, f.pull(), "the hub answered 429")
			f.wantRanges("")
		})
	}
}

func TestASecondProcessWaitsAndDownloadsNothing(t *testing.T) {
	f := newFixture(t)
	release := hold(f.Hub)
	ended := make(chan error, 2)
	for _, folder := range []*hub.Folder{f.folder(), f.folder()} {
		go func() { ended <- folder.Pull(t.Context(), f.model) }()
	}
	waitUntil(t, "one waits", func() bool { return f.log.count("waiting for another process") == 1 })
	release()
	must(t, <-ended)
	must(t, <-ended)
	f.wantRanges("")
	f.wantState(hub.Ready)
}

func TestADamagedFileIsDownloadedAgain(t *testing.T) {
	for name, harm := range map[string]func(*testing.T, string){
		"changed":   damage,
		"cut short": func(t *testing.T, path string) { must(t, os.Truncate(path, 1000)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.mustPull()
			harm(t, f.path())
			f.wantState(hub.Damaged)
			f.mustPull()
			f.wantRanges("", "")
		})
	}
}

// The file is swapped behind a stamp that fits, so only hashing could notice.
func TestAnUnchangedFileIsNotHashedAgain(t *testing.T) {
	f := newFixture(t)
	f.mustPull()
	stamp, err := os.ReadFile(f.path() + ".checked")
	must(t, err)
	otherHash := strings.Repeat("0", 64)
	writeFile(t, f.path()+".checked", []byte(strings.Replace(string(stamp), f.model.Files[0].SHA256, otherHash, 1)))
	f.model.Files[0].SHA256 = otherHash
	f.wantState(hub.Ready)

	must(t, os.Remove(f.path()+".checked"))
	f.wantState(hub.Damaged)
}

func TestAReadOnlyCopyNeedsNoHub(t *testing.T) {
	f := newFixture(t)
	f.mustPull()
	copied := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(copied, os.DirFS(f.config.Dir)))
	f.config.Dir = copied
	// Permissions do not stop root, and a folder in the stamp's place stops anyone.
	must(t, os.Remove(f.path()+".checked"))
	must(t, os.Mkdir(f.path()+".checked", 0o755))
	must(t, os.Chmod(f.model.Dir(copied), 0o555))
	t.Cleanup(func() { must(t, os.Chmod(f.model.Dir(copied), 0o755)) })

	f.mustPull()
	f.wantRanges("")
}

func TestAModelsFolderServesAsAHub(t *testing.T) {
	f := newFixture(t)
	f.mustPull()
	mirror := httptest.NewServer(http.StripPrefix("/mirror", http.FileServer(http.Dir(f.config.Dir))))
	defer mirror.Close()
	f.config, _ = newConfig(t, mirror.URL+"/mirror/", f.model)
	f.mustPull()
	f.wantRanges("")
}

func TestADownloadThatWouldFillTheDiskDoesNotStart(t *testing.T) {
	f := newFixture(t)
	f.model.Files[0].Size = 1 << 60
	wantError(t, f.pull(), "the disk is full")
	f.wantRanges()
}

func TestAPasswordIsSentAndNeverShown(t *testing.T) {
	f := newFixture(t)
	f.config.URL.User = url.UserPassword("alice", "hunter2")
	f.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if user, password, _ := r.BasicAuth(); user != "alice" || password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		serve.ServeHTTP(w, r)
	})
	f.config.Network.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no route") }
	err := f.pull()
	wantError(t, err, "the hub cannot be reached: no route")
	f.config.Network.Dial = nil
	f.mustPull()
	if shown := err.Error() + f.log.String(); strings.Contains(shown, "hunter2") || strings.Contains(shown, "alice") {
		t.Errorf("the credentials are in %q", shown)
	}
}

func TestAProxyIsUsed(t *testing.T) {
	f := newFixture(t)
	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(f.config.URL))
	defer proxy.Close()
	f.config.URL = parseURL(t, "http://hub.invalid")
	f.config.Network.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy.URL) }
	f.config.Network.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Listener.Addr().String() {
			return nil, errors.New("only the proxy can be reached")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	f.mustPull()
}
