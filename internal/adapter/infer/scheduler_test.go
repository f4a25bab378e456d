package infer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	_ "krawl/internal/testutil/seeded"
)

// gatedJobs submits jobs whose batches end only when the test lets them. It is used in a synctest bubble.
type gatedJobs struct {
	scheduler *scheduler
	gate      chan struct{}

	mu      sync.Mutex
	started string // a job's letter for each batch that has started
}

func newGatedJobs(cores int) *gatedJobs {
	return &gatedJobs{scheduler: newScheduler(cores), gate: make(chan struct{})}
}

func (g *gatedJobs) submit(ctx context.Context, letter string, batches int) <-chan error {
	result := make(chan error, 1)
	go func() {
		result <- g.scheduler.do(ctx, batches, func(int) error {
			g.mu.Lock()
			g.started += letter
			g.mu.Unlock()
			<-g.gate
			return nil
		})
	}()
	synctest.Wait()
	return result
}

func (g *gatedJobs) finishAll() {
	close(g.gate)
	synctest.Wait()
}

func (g *gatedJobs) wantStarted(t *testing.T, want string) {
	t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.started != want {
		t.Errorf("the batches started as %q, want %q", g.started, want)
	}
}

func TestOneCallUsesEveryCoreAndManyUseNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs := newGatedJobs(3)
		defer jobs.finishAll()
		jobs.submit(t.Context(), "a", 5)
		jobs.wantStarted(t, "aaa")
		for range 16 {
			jobs.submit(t.Context(), "b", 2)
		}
		jobs.wantStarted(t, "aaa")
	})
}

func TestCallsTakeTurnsAheadOfBackgroundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs := newGatedJobs(1)
		jobs.submit(Background(t.Context()), "-", 3)
		jobs.submit(t.Context(), "a", 4)
		jobs.submit(t.Context(), "b", 2)
		jobs.finishAll()
		jobs.wantStarted(t, "-ababaa--")
	})
}

func TestBackgroundWorkDoesNotStarve(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs := newGatedJobs(1)
		jobs.submit(Background(t.Context()), "-", 3)
		jobs.submit(t.Context(), "a", 2*maxPassedOver+1)
		jobs.finishAll()
		round := "-" + strings.Repeat("a", maxPassedOver)
		jobs.wantStarted(t, round+round+"-a")
	})
}

func TestCancellingStopsBetweenBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs := newGatedJobs(1)
		ctx, cancel := context.WithCancel(t.Context())
		running := jobs.submit(ctx, "a", 5)
		waiting := jobs.submit(ctx, "b", 5)
		other := jobs.submit(t.Context(), "c", 2)
		cancel()
		if err := <-waiting; !errors.Is(err, context.Canceled) {
			t.Errorf("the waiting call: %v", err)
		}
		synctest.Wait()
		if len(running) > 0 {
			t.Error("a call returned while its batch still used the model")
		}
		jobs.finishAll()
		if err := <-running; !errors.Is(err, context.Canceled) {
			t.Errorf("the running call: %v", err)
		}
		if err := <-other; err != nil {
			t.Errorf("the other call: %v", err)
		}
		jobs.wantStarted(t, "acc")
	})
}

func TestClosingFailsTheWaitingBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs := newGatedJobs(1)
		before := jobs.submit(t.Context(), "a", 5)
		jobs.scheduler.close()
		after := jobs.submit(t.Context(), "b", 1)
		jobs.finishAll()
		if first, second := <-before, <-after; !errors.Is(first, errClosed) || !errors.Is(second, errClosed) {
			t.Errorf("got %v and %v", first, second)
		}
		jobs.wantStarted(t, "a")
	})
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	s := newScheduler(1)
	err := s.do(t.Context(), 3, func(int) error { panic("bad weights") })
	if err == nil || !strings.Contains(err.Error(), "bad weights") {
		t.Errorf("got %v", err)
	}
	if err := s.do(t.Context(), 3, func(int) error { return nil }); err != nil {
		t.Errorf("the next call: %v", err)
	}
}

func TestBatchesHoldEachSequenceOnceAndAreEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(2, 512), 1, 100).Draw(t, "lengths")
		cores := rapid.IntRange(1, 8).Draw(t, "cores")
		batches := planBatches(lengths, backgroundBatchTokens, cores)
		if len(batches) < min(cores, len(lengths)) {
			t.Fatalf("%d batches leave a core idle", len(batches))
		}
		for _, batch := range batches {
			tokens := 0
			for _, index := range batch {
				tokens += lengths[index]
			}
			if tokens == 0 || tokens > backgroundBatchTokens+slices.Max(lengths) {
				t.Fatalf("a batch has %d tokens", tokens)
			}
		}
		indexes := slices.Concat(batches...)
		slices.Sort(indexes)
		if len(indexes) != len(lengths) || len(slices.Compact(indexes)) != len(lengths) {
			t.Fatalf("the batches are %v", batches)
		}
	})
}
