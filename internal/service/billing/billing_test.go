package billing_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"krawl/internal/platform/store"
	"krawl/internal/service/account"
	"krawl/internal/service/billing"
	"krawl/webhook"
)

const (
	stripeSecret = "whsec_stripe"
	plansFile    = `{"default": "free", "plans": {"free": {"lookouts": 1}, "pro": {"stripe_prices": ["price_pro"]}}}`
)

// fixture is the service on a database of its own, with a clock that can be put forward.
type fixture struct {
	*billing.Service
	t        *testing.T
	db       *store.DB
	accounts *account.Service
	log      bytes.Buffer
	ahead    atomic.Int64
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t}
	plans, err := account.ParsePlans([]byte(plansFile))
	must(t, err)

	clock := func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	path := filepath.Join(t.TempDir(), "krawl.db")
	f.db, err = store.OpenServer(t.Context(), path, clock, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, f.db.Close()) })

	f.accounts, err = account.New(t.Context(), account.Deps{
		DB:            f.db,
		Subscriptions: billing.LiveSubscriptions,
		CountLookouts: func(store.Querier, string) (int, error) { return 0, nil },
		CountStorage:  func(store.Querier, string) (int, error) { return 0, nil },
	}, account.Config{Plans: plans})
	must(t, err)
	deps := billing.Deps{DB: f.db, Accounts: f.accounts, Log: slog.New(slog.NewTextHandler(&f.log, nil))}
	f.Service = billing.New(deps, billing.Config{StripeSecret: stripeSecret})
	return f
}

// send delivers an event that Stripe made at the time 100,000, and returns what was logged.
func (f *fixture) send(id, kind, object string) string {
	f.t.Helper()
	f.log.Reset()
	body := fmt.Appendf(nil, `{"id":%q,"type":%q,"created":100000,"data":{"object":%s}}`, id, kind, object)
	must(f.t, f.HandleStripeEvent(f.t.Context(), body, webhook.Sign(body, time.Now(), stripeSecret)))
	return f.log.String()
}

func subscription(id, owner, price string, began int) string {
	return fmt.Sprintf(`{"id":%q,"status":"active","created":%d,"metadata":{"account":%q},`+
		`"items":{"data":[{"price":%q}]}}`, id, began, owner, price)
}

func TestEventsThatGiveNobodyAPlanAreLogged(t *testing.T) {
	const checkout, updated = "checkout.session.completed", "customer.subscription.updated"
	f := newFixture(t)
	for i, c := range []struct{ kind, object, level, words string }{
		{checkout, `{"subscription":"sub_1","client_reference_id":null}`, "WARN", "names no account"},
		{checkout, `{"subscription":"sub_2","client_reference_id":"nobody"}`, "WARN", "account=nobody"},
		{checkout, `{"subscription":"sub_3","client_reference_id":"_AAAA"}`, "WARN", "account=_AAAA"},
		{checkout, `{"id":"cs_1","subscription":null,"client_reference_id":"default"}`, "WARN", "object=cs_1"},
		{checkout, `{"subscription":"sub_4","payment_status":"unpaid"}`, "INFO", "not paid"},
		{updated, subscription("sub_5", "default", "price_other", 100_000), "WARN", "prices=price_other"},
		{updated, subscription("sub_6", "nobody", "price_pro", 100_000), "WARN", "account=nobody"},
		{updated, subscription("sub_7", "", "price_pro", 100_000), "INFO", "no account yet"},
		{updated, subscription("sub_8", "", "price_pro", 1), "WARN", "subscription=sub_8"},
		{"invoice.paid", `{"subscription":"sub_8"}`, "WARN", "names no account"},
		{"charge.refunded", `{}`, "INFO", "type=charge.refunded"},
	} {
		logged := f.send(fmt.Sprint("evt_", i), c.kind, c.object)
		if !strings.Contains(logged, "level="+c.level) || !strings.Contains(logged, c.words) {
			t.Errorf("%s %s: want %s and %q in: %s", c.kind, c.object, c.level, c.words, logged)
		}
	}

	logged := f.send("evt_remedy", updated, subscription("sub_2", "default", "price_pro", 1))
	got, err := f.accounts.Get(t.Context(), "default")
	must(t, err)
	if logged != "" || *got.Plan != "pro" {
		t.Errorf("once metadata.account is set, the plan is %s, and the log has: %s", *got.Plan, logged)
	}
}

func TestStripeEventsAreKeptWhileStripeMayResendThem(t *testing.T) {
	const day = 24 * time.Hour
	f := newFixture(t)
	// This event is logged whenever it is applied.
	isApplied := func(id string) bool { return f.send(id, "invoice.paid", `{}`) != "" }
	if !isApplied("evt_z") {
		t.Fatal("a new event was not applied")
	}

	f.ahead.Store(int64(30 * day))
	must(t, f.Prune(t.Context(), f.db.Now()))
	if isApplied("evt_z") {
		t.Error("an event was forgotten after 30 days")
	}
	isApplied("evt_a")

	f.ahead.Store(int64(40 * day))
	must(t, f.Prune(t.Context(), f.db.Now().Add(-90*day)))
	if isApplied("evt_z") {
		t.Error("an event was forgotten before the cutoff")
	}
	must(t, f.Prune(t.Context(), f.db.Now()))
	if !isApplied("evt_z") {
		t.Error("an old event was kept")
	}
	if isApplied("evt_a") {
		t.Error("a recent event was pruned with the old one")
	}
}

func TestBadEventsAreRefused(t *testing.T) {
	const good = `{"id":"evt_1","type":"invoice.paid","data":{"object":{}}}`
	f := newFixture(t)
	for _, c := range []struct {
		name, body, secret string
		age                time.Duration
		want               error
	}{
		{"good", good, stripeSecret, 0, nil},
		{"another secret", good, "whsec_other", 0, billing.ErrForged},
		{"old", good, stripeSecret, 10 * time.Minute, billing.ErrForged},
		{"not JSON", `hello`, stripeSecret, 0, billing.ErrUnreadable},
		{"no id", `{"type":"invoice.paid","data":{"object":{}}}`, stripeSecret, 0, billing.ErrUnreadable},
		{"no object", `{"id":"evt_2","type":"invoice.paid"}`, stripeSecret, 0, billing.ErrUnreadable},
		{"unused type with other fields", `{"type":"v2.core.ping","created":"2025-01-01"}`, stripeSecret, 0, nil},
	} {
		body := []byte(c.body)
		err := f.HandleStripeEvent(t.Context(), body, webhook.Sign(body, time.Now().Add(-c.age), c.secret))
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}
