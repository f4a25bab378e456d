package account_test

import (
	"errors"
	"log/slog"
	"net/netip"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
)

var client = netip.MustParseAddr("192.0.2.1")

// fixture is a database whose clock moves only when the test says so.
type fixture struct {
	t     *testing.T
	db    *store.DB
	ahead atomic.Int64
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t}
	start := time.Date(2025, 12, 31, 23, 0, 0, 0, time.UTC)
	clock := func() time.Time { return start.Add(time.Duration(f.ahead.Load())) }
	db, err := store.OpenServer(t.Context(), filepath.Join(t.TempDir(), "krawl.db"), clock, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	f.db = db
	return f
}

func (f *fixture) newService(config account.Config) *account.Service {
	s, err := account.New(f.t.Context(), account.Deps{
		DB:            f.db,
		Subscriptions: func(store.Querier, string) ([]account.Subscription, error) { return nil, nil },
		CountLookouts: func(store.Querier, string) (int, error) { return 0, nil },
		CountStorage:  func(store.Querier, string) (int, error) { return 0, nil },
	}, config)
	must(f.t, err)
	return s
}

func limitOf(err error) (kind apierr.Kind, retryAfter int) {
	if limited, ok := errors.AsType[*apierr.Error](err); ok {
		return limited.Kind, limited.RetryAfter
	}
	return "", 0
}

func TestADatabaseThatHasHadAKeyAlwaysRequiresOne(t *testing.T) {
	f := newFixture(t)
	caller, err := f.newService(account.Config{}).Authenticate(t.Context(), "", client)
	if err != nil || caller.Account != account.Default {
		t.Fatalf("a new database gave %+v, %v", caller, err)
	}
	f.newService(account.Config{APIKey: "key"})
	_, err = f.newService(account.Config{}).Authenticate(t.Context(), "", client)
	if !errors.Is(err, account.ErrBadKey) {
		t.Errorf("a start without the key gave %v", err)
	}
}

func TestRevokingAKeyEndsItsSessions(t *testing.T) {
	f := newFixture(t)
	s := f.newService(account.Config{})
	key, err := account.CreateKey(t.Context(), f.db, "acme")
	must(t, err)
	token, err := s.SignIn(t.Context(), key, client)
	must(t, err)
	caller, err := s.AuthenticateSession(t.Context(), token)
	if err != nil || caller.Account != "acme" {
		t.Fatalf("the session gave %+v, %v", caller, err)
	}

	_, err = account.RevokeKey(t.Context(), f.db, key)
	must(t, err)
	if _, err := s.Authenticate(t.Context(), key, client); !errors.Is(err, account.ErrBadKey) {
		t.Errorf("the key gave %v", err)
	}
	if _, err := s.AuthenticateSession(t.Context(), token); !errors.Is(err, account.ErrBadKey) {
		t.Errorf("the session gave %v", err)
	}
}

func TestWrongKeysAreLimitedAndTheRightOneStillWorks(t *testing.T) {
	s := newFixture(t).newService(account.Config{APIKey: "weak"})
	for range 20 {
		if _, err := s.Authenticate(t.Context(), "guess", client); !errors.Is(err, account.ErrBadKey) {
			t.Fatal(err)
		}
	}
	_, err := s.Authenticate(t.Context(), "guess", client)
	if kind, _ := limitOf(err); kind != apierr.KindRateLimited {
		t.Errorf("one guess too many gave %v", err)
	}
	_, err = s.Authenticate(t.Context(), "weak", client)
	must(t, err)
}

func TestRunsAreCountedByCalendarMonth(t *testing.T) {
	f := newFixture(t)
	plans, err := account.ParsePlans([]byte(`{"default": "free", "plans": {"free": {"runs_per_month": 2}}}`))
	must(t, err)
	s := f.newService(account.Config{Plans: plans})
	startRun := func() error {
		return f.db.Write(t.Context(), func(tx *store.Tx) error {
			if err := s.CheckRuns(tx, account.Default, 1); err != nil {
				return err
			}
			return account.CountRun(tx, account.Default)
		})
	}
	must(t, startRun())
	must(t, startRun())
	if kind, retryAfter := limitOf(startRun()); kind != apierr.KindQuota || retryAfter != 3600 {
		t.Errorf("a third run, an hour before the new year, gave %q and %d seconds", kind, retryAfter)
	}

	f.ahead.Store(int64(time.Hour))
	must(t, startRun())
	got, err := s.Get(t.Context(), account.Default)
	must(t, err)
	if got.Usage.Runs != 1 || got.Usage.ResetsAt.String() != "2026-02-01T00:00:00.000Z" {
		t.Errorf("in the new month, the usage is %+v", got.Usage)
	}
}
