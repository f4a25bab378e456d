package account

import (
	"context"
	"fmt"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// Default is the account of a server that requires no key, and of the key in --api-key.
const Default = "default"

// Account is an account as its client sees it.
type Account struct {
	Name   string      `json:"name" example:"acme"`
	Plan   *string     `json:"plan" doc:"Null on a server without plans." example:"pro"`
	Limits Limits      `json:"limits"`
	Usage  Consumption `json:"usage"`
	// Subscription is the one that gives the plan.
	Subscription *Subscription `json:"subscription"`
	// BillingReference is the name in a form that Stripe's payment links keep.
	BillingReference string `json:"billing_reference" doc:"For a Stripe checkout's client_reference_id." example:"acme"`
	// FeedURL is for the caller to set.
	FeedURL string `json:"feed_url" doc:"The path of the Atom feed of all its lookouts, with a token that stands in for a key."`
}

// Consumption is what an account has used of its limits.
type Consumption struct {
	Runs     int           `json:"runs" doc:"Tasks and lookout runs in this calendar month, in UTC."`
	Lookouts int           `json:"lookouts"`
	Storage  int           `json:"storage" doc:"Bytes of uploaded files."`
	ResetsAt timeutil.Time `json:"resets_at" doc:"When runs goes back to 0."`
}

// Subscription is a Stripe subscription as its account sees it.
type Subscription struct {
	Status        string `json:"status" example:"active"`
	PaymentFailed bool   `json:"payment_failed" doc:"Its latest payment failed, and Stripe is trying again."`
	// Prices are the ids of what it pays for.
	Prices []string `json:"-"`
}

// Get returns an account.
func (s *Service) Get(ctx context.Context, name string) (Account, error) {
	q := s.db.Reader(ctx)
	entitled, err := s.planAndLimits(q, name)
	if err != nil {
		return Account{}, err
	}
	usage, err := s.usage(q, name)
	if err != nil {
		return Account{}, err
	}
	a := Account{
		Name:             name,
		Limits:           entitled.limits,
		Usage:            usage,
		Subscription:     entitled.subscription,
		BillingReference: billingReference(name),
	}
	if s.config.Plans != nil {
		a.Plan = &entitled.plan
	}
	return a, nil
}

// planAndLimits returns what an account may use. On a server without plans, the server's own limits apply.
func (s *Service) planAndLimits(q store.Querier, name string) (entitlement, error) {
	if s.config.Plans == nil {
		limits := Limits{RateLimit: store.Nullable(s.config.RateLimit), Storage: store.Nullable(s.config.StorageLimit)}
		return entitlement{limits: limits}, nil
	}
	subscriptions, err := s.subscriptions(q, name)
	if err != nil {
		return entitlement{}, fmt.Errorf("reading an account's subscriptions: %w", err)
	}
	return largest(s.config.Plans.entitlements(name, subscriptions, s.config)), nil
}

// Exists reports whether there is an account with this name.
func Exists(q store.Querier, name string) (bool, error) {
	n, err := store.Value[int](q, `SELECT count(*) FROM accounts WHERE name = $1`, name)
	return n > 0, err
}
