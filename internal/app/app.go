// Package app builds a server from its settings, and starts and stops it. It is the
// only place that wires the services and the transports together.
package app

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"sync"
	"time"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/adapter/infer/kernel"
	"krawl/internal/adapter/notify"
	"krawl/internal/engine/research"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/netguard"
	"krawl/internal/platform/queue"
	"krawl/internal/platform/store"
	"krawl/internal/platform/version"
	"krawl/internal/service/account"
	"krawl/internal/service/billing"
	"krawl/internal/service/collection"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/memory"
	"krawl/internal/service/run"
)

// Config is a server's settings.
type Config struct {
	Addr          string
	Database      string
	EncryptionKey string
	// Retention is how long finished work is kept; 0 is for ever.
	Retention time.Duration

	Research ResearchConfig
	// DocsAccounts may search the folders, besides the default account.
	DocsAccounts []string

	Accounts           account.Config
	Billing            billing.Config
	Runs               run.Config
	Deliveries         delivery.Config
	Mail               notify.MailConfig
	WebhookAllow       []netip.Prefix
	LookoutMinInterval time.Duration
	MCPWait            time.Duration
}

// Env is what a server takes from its process.
type Env struct {
	Clock   func() time.Time
	Network netguard.Network
	Log     *slog.Logger
}

// Started describes a server that has begun to listen.
type Started struct {
	Addr net.Addr
	// Sources are searched when a request names none.
	Sources      []string
	AuthDisabled bool
}

// server holds the parts of a running server.
type server struct {
	config  Config
	env     Env
	metrics *metrics.Set

	models      *hub.Provider
	engine      *research.Engine
	db          *store.DB
	jobs        *queue.Queue
	accounts    *account.Service
	billing     *billing.Service
	senders     *notify.Senders
	deliveries  *delivery.Service
	runs        *run.Service
	lookouts    *lookout.Service
	collections *collection.Service
	memory      *memory.Service
}

// Serve runs a server until ctx ends, and calls onStart once it listens.
func Serve(ctx context.Context, config Config, env Env, onStart func(Started)) error {
	s := &server{config: config, env: env, metrics: metrics.New()}
	s.models = NewLocalModels(config.Research.LocalModels, env)
	defer s.models.Close()
	if err := s.openEngine(); err != nil {
		return err
	}
	defer s.engine.Close()
	if err := s.openDatabase(ctx); err != nil {
		return err
	}
	defer s.db.Close()
	if err := s.buildServices(ctx); err != nil {
		return err
	}
	defer s.senders.Close()
	return s.serve(ctx, onStart)
}

func (s *server) openEngine() error {
	config := s.config.Research
	config.Model.Spent = s.metrics.TokensUsed
	config.storeName = store.RedactDSN(s.config.Database)
	if !store.IsPostgres(config.storeName) {
		config.storeName, _ = filepath.Abs(config.storeName) // it fails only with no working folder, and so no database
	}
	engine, err := NewEngine(config, s.models, s.env)
	if err != nil {
		return err
	}
	engine.DocsAccounts = append(engine.DocsAccounts, s.config.DocsAccounts...)
	s.engine = engine
	return nil
}

func (s *server) openDatabase(ctx context.Context) error {
	db, err := store.OpenServer(ctx, s.config.Database, s.env.Clock, s.env.Log)
	if err != nil {
		return err
	}
	if db.Created() {
		s.env.Log.Info("made a new database", "database", store.RedactDSN(s.config.Database))
	}
	if err := db.Unlock(ctx, s.config.EncryptionKey); err != nil {
		_ = db.Close()
		return err
	}
	s.db = db
	return nil
}

func (s *server) buildServices(ctx context.Context) error {
	log := s.env.Log
	s.jobs = queue.New(s.db, log)

	accounts, err := account.New(ctx, account.Deps{
		DB:            s.db,
		Subscriptions: billing.LiveSubscriptions,
		CountLookouts: lookout.Count,
		CountStorage:  collection.CountStorage,
	}, s.config.Accounts)
	if err != nil {
		return err
	}
	s.accounts = accounts
	s.billing = billing.New(billing.Deps{DB: s.db, Accounts: s.accounts, Log: log}, s.config.Billing)

	mail := s.config.Mail
	mail.TrustedAccount = account.Default
	s.senders = notify.NewSenders(notify.Config{
		Guard: &netguard.Guard{
			Allow:      s.config.WebhookAllow,
			Flag:       "--webhook-allow",
			RequireTLS: true,
			Network:    s.env.Network,
		},
		IdleConnections: delivery.MaxWindow,
		Clock:           s.env.Clock,
		Mail:            mail,
	})
	deliveryConfig := s.config.Deliveries
	deliveryConfig.SecretAccount = account.Default
	s.deliveries = delivery.New(delivery.Deps{
		DB:      s.db,
		Jobs:    s.jobs,
		Sender:  s.senders,
		Metrics: s.metrics,
		Log:     log,
	}, deliveryConfig)

	s.runs = run.New(run.Deps{
		DB:         s.db,
		Jobs:       s.jobs,
		Engine:     s.engine,
		Accounts:   s.accounts,
		Deliveries: s.deliveries,
		Metrics:    s.metrics,
		Log:        log,
	}, s.config.Runs)

	s.lookouts = lookout.New(lookout.Deps{
		DB:         s.db,
		Engine:     s.engine,
		Accounts:   s.accounts,
		Runs:       s.runs,
		Deliveries: s.deliveries,
		Log:        log,
	}, lookout.Config{MinInterval: s.config.LookoutMinInterval})

	s.collections = collection.New(collection.Deps{
		DB:            s.db,
		Engine:        s.engine,
		Accounts:      s.accounts,
		Metrics:       s.metrics,
		Log:           log,
		AttachmentUse: run.AttachmentUse,
	})
	s.memory = memory.New(s.db, s.engine)
	return nil
}

func (s *server) serve(ctx context.Context, onStart func(Started)) error {
	authDisabled, err := s.accounts.AuthDisabled(ctx)
	if err != nil {
		return err
	}
	sources, err := s.engine.DefaultSources(ctx, account.Default)
	if err != nil {
		return err
	}
	listener, err := Listen(s.config.Addr, authDisabled)
	if err != nil {
		return err
	}
	defer listener.Close()

	database := store.RedactDSN(s.config.Database)
	if err := s.jobs.Start(ctx); err != nil {
		return fmt.Errorf("starting work on the database %s: %w", database, err)
	}
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	s.startBackground(ctx, &background)

	handler := s.handler(ctx)
	s.env.Log.Info("serving", "node", s.db.Node(), "database", database, "version", version.Number,
		"instructions", kernel.Name())
	onStart(Started{Addr: listener.Addr(), Sources: sources, AuthDisabled: authDisabled})
	return ServeHTTP(ctx, listener, handler, s.env.Log, s.jobs.Stop)
}
