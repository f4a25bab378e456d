package hub_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/testutil/localhub"
)

// tinyFixture is a hub with a tiny model for every task, and an empty models folder.
type tinyFixture struct {
	*localhub.Hub

	config hub.Config
	log    *syncBuffer
}

func newTinyFixture(t *testing.T) *tinyFixture {
	t.Parallel()
	server, catalogue := localhub.StartTiny(t)
	config, log := newConfig(t, server.URL, catalogue...)
	return &tinyFixture{Hub: server, config: config, log: log}
}

func newProvider(t *testing.T, config hub.Config) *hub.Provider {
	provider := hub.NewProvider(config)
	t.Cleanup(provider.Close)
	return provider
}

// wantDownloads checks whose weights the hub has been asked for, by their places in the catalogue.
func (f *tinyFixture) wantDownloads(t *testing.T, want ...int) {
	t.Helper()
	var got []int
	for _, request := range f.Requests() {
		if path.Base(request.File) != "model.safetensors" {
			continue
		}
		isRequested := func(model hub.Model) bool { return model.Repository == path.Dir(request.File) }
		got = append(got, slices.IndexFunc(f.config.Catalogue, isRequested))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the models %v were downloaded, want %v", got, want)
	}
}

func embed(ctx context.Context, provider infer.Provider) error {
	embedder, err := provider.Embedder(ctx, infer.English)
	if err != nil {
		return err
	}
	_, err = embedder.Embed(ctx, []string{"a text"})
	return err
}

func wantCount(t *testing.T, provider *hub.Provider, state hub.State, want float64) {
	t.Helper()
	if counts := provider.CountStates(); counts[string(state)] != want {
		t.Errorf("the states are %v, want %v %s", counts, want, state)
	}
}

func TestEachModelIsDownloadedWhenFirstNeededAndWorks(t *testing.T) {
	f := newTinyFixture(t)
	provider := newProvider(t, f.config)
	f.wantDownloads(t)

	entailer, err := provider.Entailer(t.Context())
	must(t, err)
	_, err = entailer.Judge(t.Context(), []infer.Pair{{Premise: "a", Hypothesis: "b"}})
	must(t, err)
	f.wantDownloads(t, 2)

	var (
		ids    []string
		scores []float64
	)
	for _, family := range []infer.Family{infer.Multilingual, infer.English, infer.English} {
		embedder, err := provider.Embedder(t.Context(), family)
		must(t, err)
		ids = append(ids, embedder.ID())
		reranker, err := provider.Reranker(t.Context(), family)
		must(t, err)
		score, err := reranker.Score(t.Context(), "why", []string{"because"})
		must(t, err)
		scores = append(scores, score...)
	}
	if ids[0] == ids[1] || ids[1] != ids[2] || scores[0] == scores[1] || scores[1] != scores[2] {
		t.Errorf("the families give the ids %q and the scores %v", ids, scores)
	}
	f.wantDownloads(t, 2, 3, 4, 0, 1)
}

func TestPrefetchDownloadsTheEnglishModelsInOrder(t *testing.T) {
	f := newTinyFixture(t)
	for range 2 {
		provider := newProvider(t, f.config)
		provider.Prefetch(t.Context())
		f.wantDownloads(t, 0, 1, 2)
		wantCount(t, provider, hub.Ready, 3)
		wantCount(t, provider, hub.Missing, 2)
	}
}

func TestACallersContextEndsItsWaitAndNotTheDownload(t *testing.T) {
	f := newTinyFixture(t)
	release := hold(f.Hub)
	provider := newProvider(t, f.config)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	impatient, patient := make(chan error, 1), make(chan error, 1)
	go func() { impatient <- embed(ctx, provider) }()
	waitUntil(t, "the download starts", func() bool { return len(f.Requests()) == 1 })
	go func() { patient <- embed(t.Context(), provider) }()
	cancel()
	if err := <-impatient; !errors.Is(err, context.Canceled) {
		t.Fatalf("got the error %v", err)
	}
	wantCount(t, provider, hub.Downloading, 1)

	release()
	must(t, <-patient)
	f.wantDownloads(t, 0)
}

// silentConfig has a hub that takes connections and never answers. It needs no socket, so it suits synctest.
func silentConfig(t *testing.T) (hub.Config, *syncBuffer) {
	config, log := newConfig(t, "http://hub.invalid", hub.Catalogue()...)
	for i := range config.Catalogue {
		config.Catalogue[i].Files = config.Catalogue[i].Files[:1] // the small one, which fits any disk
	}
	config.Network.Dial = func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		t.Cleanup(func() { theirs.Close() })
		return ours, nil
	}
	return config, log
}

func TestARunKeepsHalfOfItsTimeHoweverOftenItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, _ := silentConfig(t)
		provider := newProvider(t, config)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		deadline, _ := ctx.Deadline()
		for range 5 {
			wantError(t, embed(ctx, provider), "the embedding model is still being downloaded")
			_, err := provider.Reranker(ctx, infer.English)
			wantError(t, err, "the reranking model is still being downloaded")
		}
		if left := time.Until(deadline); left != 5*time.Minute {
			t.Errorf("the run has %v left", left)
		}
	})
}

func TestWithNoNetworkOnlyTheFirstTryIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const dialTime = 10 * time.Second
		config, log := silentConfig(t)
		var dials atomic.Int32
		config.Network.Dial = func(ctx context.Context, _, _ string) (net.Conn, error) {
			dials.Add(1)
			select {
			case <-time.After(dialTime):
			case <-ctx.Done():
			}
			return nil, errors.New("dial 192.0.2.1: timeout")
		}
		provider := newProvider(t, config)
		start := time.Now()
		provider.Prefetch(t.Context())
		for minute := range 60 {
			err := embed(t.Context(), provider)
			if err == nil || err.Error() != "the embedding model could not be downloaded: the hub cannot be reached" {
				t.Fatalf("got the error %v", err)
			}
			if waited := time.Since(start) - time.Duration(minute)*time.Minute; waited != dialTime {
				t.Fatalf("callers have waited %v", waited)
			}
			time.Sleep(time.Minute)
		}
		// Each of three models is tried at once, then after 15 s, 30 s, and so on up to 15 min.
		if n := dials.Load(); n != 3*9 {
			t.Errorf("there were %d tries in an hour", n)
		}
		if log.count("could not be downloaded") != 1 || log.count("192.0.2.1") != 1 {
			t.Errorf("the log is:\n%s", log)
		}
		wantCount(t, provider, hub.Failed, 3)
	})
}

func TestAFailedDownloadIsTriedAgainUnasked(t *testing.T) {
	f := newTinyFixture(t)
	f.config.RetryWait = time.Millisecond
	f.Intercept(refuseWith(http.StatusForbidden))
	provider := newProvider(t, f.config)
	wantError(t, embed(t.Context(), provider), "the hub answered 403 Forbidden")
	f.Intercept(nil)
	waitUntil(t, "the model is ready", func() bool { return provider.CountStates()["ready"] == 1 })
	must(t, embed(t.Context(), provider))
}

func TestAModelThatIsCopiedInIsUsedBeforeTheNextTry(t *testing.T) {
	f := newTinyFixture(t)
	newProvider(t, f.config).Prefetch(t.Context())
	pulled := f.config.Dir
	f.config.Dir = t.TempDir()
	f.config.URL = nil
	f.config.RetryWait = time.Hour
	provider := newProvider(t, f.config)
	wantError(t, embed(t.Context(), provider), "no hub is set")

	must(t, os.CopyFS(f.config.Dir, os.DirFS(pulled)))
	must(t, embed(t.Context(), provider))
	wantCount(t, provider, hub.Failed, 0)
}

func TestAModelThatIsHarmedWhileInServiceIsDownloadedAgain(t *testing.T) {
	f := newTinyFixture(t)
	provider := newProvider(t, f.config)
	_, err := provider.Embedder(t.Context(), infer.English)
	must(t, err)
	damage(t, filepath.Join(f.config.Catalogue[0].Dir(f.config.Dir), "model.safetensors"))
	must(t, embed(t.Context(), provider))
	must(t, os.RemoveAll(f.config.Dir))
	must(t, embed(t.Context(), provider))
	f.wantDownloads(t, 0, 0, 0)
}

func TestAnUnwritableFolderIsNamedOnlyInTheLog(t *testing.T) {
	f := newTinyFixture(t)
	writeFile(t, f.config.Dir, nil)
	err := embed(t.Context(), newProvider(t, f.config))
	wantError(t, err, "the models folder cannot be written")
	if strings.Contains(err.Error(), f.config.Dir) || f.log.count(f.config.Dir) != 1 {
		t.Errorf("the error is %q, and the log:\n%s", err, f.log)
	}
}

func TestNoCacheFolderIsAFailureOfTheModelsAlone(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, "")
	}
	config, log := silentConfig(t)
	config.Dir = ""
	provider := newProvider(t, config)
	provider.Prefetch(t.Context())
	wantError(t, embed(t.Context(), provider), "there is no folder to keep models in")
	wantCount(t, provider, hub.Failed, 5)
	if log.count("--models-dir") != 1 {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestOffTouchesNothing(t *testing.T) {
	f := newTinyFixture(t)
	f.config.Off = true
	provider := newProvider(t, f.config)
	provider.Prefetch(t.Context())
	if err := embed(t.Context(), provider); !errors.Is(err, infer.ErrOff) {
		t.Errorf("got the error %v", err)
	}
	f.wantDownloads(t)
	if _, err := os.Stat(f.config.Dir); err == nil {
		t.Error("the models folder was made")
	}
}

func TestCloseEndsADownloadAndItsWaiters(t *testing.T) {
	f := newTinyFixture(t)
	hold(f.Hub)
	provider := hub.NewProvider(f.config)
	waiter := make(chan error, 1)
	go func() { waiter <- embed(t.Context(), provider) }()
	waitUntil(t, "the download starts", func() bool { return len(f.Requests()) == 1 })
	provider.Close()
	wantError(t, <-waiter, "stopping")
	if f.log.count("WARN") != 0 {
		t.Errorf("the log is:\n%s", f.log)
	}
}
