// Package account says who is calling, and what they may use: keys, sessions, rate
// limits, plans and quotas.
package account

import (
	"context"
	"fmt"

	"krawl/internal/platform/store"
)

// Config is what the operator decides about accounts.
type Config struct {
	APIKey string
	// RateLimit is for an account whose plan sets none, in requests a minute. 0 is no limit.
	RateLimit int
	// StorageLimit is the same for its uploads, in bytes.
	StorageLimit int
	Plans        *Plans // nil if there are none
}

// Deps are what the service works with. The functions read other packages' tables.
type Deps struct {
	DB *store.DB
	// Subscriptions lists those that give an account a plan now, oldest first.
	Subscriptions func(q store.Querier, account string) ([]Subscription, error)
	CountLookouts func(q store.Querier, account string) (int, error)
	CountStorage  func(q store.Querier, account string) (int, error)
}

// Service authenticates callers, and holds them to their limits.
type Service struct {
	config        Config
	db            *store.DB
	subscriptions func(store.Querier, string) ([]Subscription, error)
	countLookouts func(store.Querier, string) (int, error)
	countStorage  func(store.Querier, string) (int, error)

	apiKeyHash string // of --api-key
	cache      authCache

	requests     buckets // by account
	refreshes    buckets // by account
	wrongKeys    buckets // by client address
	slowedChecks buckets // by client address
}

// New returns the service. A database that has had a key always requires one
// afterwards, so a start that forgets --api-key exposes nothing.
func New(ctx context.Context, deps Deps, config Config) (*Service, error) {
	s := &Service{
		config:        config,
		db:            deps.DB,
		subscriptions: deps.Subscriptions,
		countLookouts: deps.CountLookouts,
		countStorage:  deps.CountStorage,
		apiKeyHash:    hashKey(config.APIKey),
	}
	if config.APIKey == "" {
		return s, nil
	}
	// It writes only the first time, so that a server can start on a full disk.
	required, err := keyRequired(s.db.Reader(ctx))
	if err != nil {
		return nil, err
	}
	if required {
		return s, nil
	}
	if err := s.db.Write(ctx, requireKey); err != nil {
		return nil, fmt.Errorf("recording that a key is required: %w", err)
	}
	return s, nil
}
