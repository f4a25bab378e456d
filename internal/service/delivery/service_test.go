package delivery_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/queue"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
	"krawl/webhook"
)

const (
	account = "default"
	// hangTimeout only ends a test that would otherwise hang.
	hangTimeout = 30 * time.Second
)

var (
	ann = delivery.Target{URL: "memory:ann"}
	bob = delivery.Target{URL: "memory:bob"}

	accepted = notify.Result{Code: 200}
	refused  = notify.Result{Code: 500, Error: "refused"}
)

// memorySender hands each attempt to the test, and waits for its result.
type memorySender chan attempt

type attempt struct {
	notify.Message
	result chan notify.Result
}

func (memorySender) Check(context.Context, notify.Target) error { return nil }

func (s memorySender) Send(ctx context.Context, message notify.Message) notify.Result {
	a := attempt{Message: message, result: make(chan notify.Result, 1)}
	s <- a
	select {
	case result := <-a.result:
		return result
	case <-ctx.Done():
		return notify.Result{Error: "the test has ended"}
	}
}

type noLookouts struct{}

func (noLookouts) IDsByWebhook(store.Querier, string, []byte) ([]string, error)   { return nil, nil }
func (noLookouts) WebhookURLs(store.Querier, string) (map[string][]string, error) { return nil, nil }

// fixture is the service on a SQLite file, with a clock that can be put forward.
type fixture struct {
	*delivery.Service
	t       *testing.T
	db      *store.DB
	sender  memorySender
	retries []time.Duration
	ahead   atomic.Int64
	// stop returns once every attempt that was answered has been recorded. The service can still be read.
	stop func()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T, retries ...time.Duration) *fixture {
	t.Parallel()
	f := &fixture{t: t, sender: make(memorySender, 100), retries: retries}
	clock := func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	db, err := store.OpenServer(t.Context(), filepath.Join(t.TempDir(), "krawl.db"), clock, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	f.db = db
	f.start()
	return f
}

// start runs a new service on the database, as after a restart.
func (f *fixture) start() {
	log := slog.New(slog.DiscardHandler)
	jobs := queue.New(f.db, log)
	deps := delivery.Deps{DB: f.db, Jobs: jobs, Sender: f.sender, Metrics: metrics.New(), Log: log}
	service := delivery.New(deps, delivery.Config{Timeout: time.Minute, Retries: f.retries})
	service.SetLookouts(noLookouts{})
	must(f.t, jobs.Start(f.t.Context()))

	ctx, cancel := context.WithCancel(f.t.Context())
	var sweep sync.WaitGroup
	sweep.Go(func() { service.Sweep(ctx) })
	f.Service = service
	f.stop = sync.OnceFunc(func() {
		cancel()
		sweep.Wait()
		ctx, cancel := context.WithTimeout(context.Background(), hangTimeout)
		defer cancel()
		must(f.t, jobs.Stop(ctx))
	})
	f.t.Cleanup(f.stop)
}

// emit stores events in one transaction, and returns their endpoint's id.
func (f *fixture) emit(to delivery.Target, events ...webhook.Event) string {
	f.t.Helper()
	var binding delivery.Binding
	must(f.t, f.db.Write(f.t.Context(), func(tx *store.Tx) (err error) {
		binding, err = f.Bind(tx, account, to)
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := f.Emit(tx, account, to, event); err != nil {
				return err
			}
		}
		return nil
	}))
	return binding.EndpointID
}

func (f *fixture) next() attempt {
	f.t.Helper()
	select {
	case a := <-f.sender:
		return a
	case <-time.After(hangTimeout):
		f.t.Fatal("nothing was sent")
		return attempt{}
	}
}

// answer gives the next attempt its result, and returns its message.
func (f *fixture) answer(result notify.Result) notify.Message {
	f.t.Helper()
	a := f.next()
	a.result <- result
	return a.Message
}

func (f *fixture) typeOf(message notify.Message) webhook.Type {
	f.t.Helper()
	var event webhook.Event
	must(f.t, json.Unmarshal(message.Body, &event))
	return event.Type
}

// expectLog stops the service, and checks the status of every delivery, oldest first.
func (f *fixture) expectLog(want ...delivery.Status) []delivery.Delivery {
	f.t.Helper()
	f.stop()
	page, err := f.Deliveries(f.t.Context(), account, delivery.Filter{}, store.Paging{Limit: 100})
	must(f.t, err)
	slices.Reverse(page.Items)
	var got []delivery.Status
	for _, d := range page.Items {
		got = append(got, d.Status)
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("the log has %v, want %v", got, want)
	}
	return page.Items
}

func taskEvent() webhook.Event { return webhook.Event{Type: webhook.Completed, TaskID: store.NewID()} }

// runEvents returns the three events of a lookout's run.
func runEvents() []webhook.Event {
	lookoutID := store.NewID()
	runID := store.NewID()
	return []webhook.Event{
		{Type: webhook.Started, LookoutID: lookoutID, RunID: runID},
		{Type: webhook.Progress, LookoutID: lookoutID, RunID: runID, StepsCompleted: 1},
		{Type: webhook.Completed, LookoutID: lookoutID, RunID: runID},
	}
}

func TestAnEventGoesOutOnlyIfItsTransactionCommits(t *testing.T) {
	f := newFixture(t)
	f.emit(ann)
	errRollback := errors.New("roll back")
	err := f.db.Write(t.Context(), func(tx *store.Tx) error {
		return errors.Join(f.Emit(tx, account, ann, webhook.Event{Type: webhook.Error}), errRollback)
	})
	if !errors.Is(err, errRollback) {
		t.Fatal(err)
	}
	f.emit(ann, taskEvent())

	message := f.answer(accepted)
	log := f.expectLog(delivery.Delivered)
	if message.ID != log[0].EventID || message.To.URL != ann.URL || f.typeOf(message) != webhook.Completed {
		t.Errorf("%s was sent to %v", message.Body, message.To)
	}
}

func TestARetrySendsTheSameBytesAfterARestart(t *testing.T) {
	f := newFixture(t, time.Hour)
	f.emit(ann, taskEvent())
	first := f.answer(refused)
	f.expectLog(delivery.Pending)

	f.ahead.Store(int64(2 * time.Hour))
	f.start()
	second := f.answer(accepted)
	attempts := f.expectLog(delivery.Delivered)[0].Attempts
	if first.ID != second.ID || !slices.Equal(first.Body, second.Body) {
		t.Errorf("first %s, then %s", first.Body, second.Body)
	}
	if len(attempts) != 2 || *attempts[0].Error != "refused" || *attempts[1].StatusCode != 200 {
		t.Errorf("the attempts are %+v", attempts)
	}
}

func TestADeliveryFailsWhenItsScheduleEndsOrItsFailureIsPermanent(t *testing.T) {
	f := newFixture(t, time.Millisecond)
	f.emit(ann, taskEvent())
	f.answer(refused)
	f.answer(refused)
	f.emit(ann, taskEvent())
	f.answer(notify.Result{Error: "never", Permanent: true})
	f.expectLog(delivery.Failed, delivery.Failed)
}

func TestASlowReceiverHoldsUpNobodyElse(t *testing.T) {
	f := newFixture(t)
	f.emit(ann, taskEvent())
	slow := f.next()
	f.emit(bob, taskEvent())
	if message := f.answer(accepted); message.To.URL != bob.URL {
		t.Errorf("a message went to %v", message.To)
	}
	slow.result <- accepted
	f.expectLog(delivery.Delivered, delivery.Delivered)
}

func TestARunsEventsKeepTheirOrder(t *testing.T) {
	const started, progress, completed = webhook.Started, webhook.Progress, webhook.Completed
	for _, c := range []struct {
		name     string
		results  []notify.Result
		wantSent []webhook.Type
		wantLog  []delivery.Status
	}{
		{
			name:     "each waits for the one before",
			results:  []notify.Result{refused, accepted, refused, accepted, accepted},
			wantSent: []webhook.Type{started, started, progress, progress, completed},
			wantLog:  []delivery.Status{delivery.Delivered, delivery.Delivered, delivery.Delivered},
		},
		{
			name:     "the final event passes one that has failed three times",
			results:  []notify.Result{refused, refused, refused, accepted},
			wantSent: []webhook.Type{started, started, started, completed},
			wantLog:  []delivery.Status{delivery.Skipped, delivery.Skipped, delivery.Delivered},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, slices.Repeat([]time.Duration{time.Millisecond}, 5)...)
			f.emit(ann, runEvents()...)
			var sent []webhook.Type
			for _, result := range c.results {
				sent = append(sent, f.typeOf(f.answer(result)))
			}
			if !slices.Equal(sent, c.wantSent) {
				t.Errorf("sent %v, want %v", sent, c.wantSent)
			}
			f.expectLog(c.wantLog...)
		})
	}
}

func TestADisabledEndpointKeepsItsEventsForReplay(t *testing.T) {
	f := newFixture(t, time.Hour)
	id := f.emit(ann, taskEvent())
	f.answer(notify.Result{Error: "gone", Status: "410 Gone", Gone: true, Permanent: true})
	f.stop()
	f.emit(ann, taskEvent())
	f.expectLog(delivery.Failed, delivery.Failed)

	f.start()
	if _, err := f.ReplayFailed(t.Context(), account, id, 0); err == nil {
		t.Fatal("a disabled endpoint took a replay")
	}
	_, err := f.Update(t.Context(), account, id, delivery.Edit{Enabled: new(true)})
	must(t, err)
	_, err = f.ReplayFailed(t.Context(), account, id, 0)
	must(t, err)
	f.answer(accepted)
	f.answer(accepted)
	f.expectLog(delivery.Delivered, delivery.Delivered)
}

func TestWhatIsPendingFollowsAMoveAtOnce(t *testing.T) {
	f := newFixture(t, time.Hour)
	id := f.emit(delivery.Target{URL: "memory:ann?task=1"}, taskEvent())
	f.answer(refused)
	_, err := f.Update(t.Context(), account, id, delivery.Edit{URL: &bob.URL})
	must(t, err)
	if message := f.answer(accepted); message.To.URL != "memory:bob?task=1" {
		t.Errorf("the retry went to %s", message.To.URL)
	}
	f.expectLog(delivery.Delivered)
}

func TestTheOldSecretSignsUntilItsGraceEnds(t *testing.T) {
	f := newFixture(t)
	id := f.emit(ann)
	expectSecrets := func(when, want, wantOld string) {
		t.Helper()
		f.emit(ann, taskEvent())
		got := f.answer(accepted).Credentials
		if got.Secret != want || got.OldSecret != wantOld {
			t.Errorf("%s: got %+v, want %q and %q", when, got, want, wantOld)
		}
	}
	first, err := f.Secret(t.Context(), account, id)
	must(t, err)
	expectSecrets("at first", first, "")

	second, err := f.Rotate(t.Context(), account, id, delivery.Rotation{Grace: "1h"})
	must(t, err)
	expectSecrets("in the grace", second, first)
	if _, err := f.Rotate(t.Context(), account, id, delivery.Rotation{}); err == nil {
		t.Error("a second rotation began during the first")
	}

	f.ahead.Store(int64(2 * time.Hour))
	expectSecrets("after the grace", second, "")

	third, err := f.Rotate(t.Context(), account, id, delivery.Rotation{})
	must(t, err)
	_, err = f.FinishRotation(t.Context(), account, id)
	must(t, err)
	expectSecrets("once it is finished", third, "")
}

func (noLookouts) EndpointDeleted(*store.Tx, []string) error { return nil }
