// Package delivery gets events to their receivers, at least once.
//
// An event is written to the outbox in the transaction that makes it true. Each
// endpoint has a lane, one job that sends whatever is due for it, so a slow
// receiver holds up nobody else. A lane with nothing due ends and leaves the time
// of its next work on the endpoint, where the sweep finds it.
//
// How an event is written and how it travels is up to the package notify.
package delivery

import (
	"log/slog"
	"sync/atomic"
	"time"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/metrics"
	"krawl/internal/platform/queue"
	"krawl/internal/platform/store"
)

// Config is what the operator decides about deliveries.
type Config struct {
	// Timeout is how long a receiver has to answer.
	Timeout time.Duration
	// Retries are the waits between attempts. With none, an event is sent once.
	Retries []time.Duration
	// Secret, if set, is the secret of SecretAccount's endpoints that are made on first use.
	Secret, SecretAccount string
	// PublicURL is the base of the links in messages.
	PublicURL string
}

// Deps are what the service works with.
type Deps struct {
	DB      *store.DB
	Jobs    *queue.Queue
	Sender  notify.Sender
	Metrics *metrics.Set
	Log     *slog.Logger
}

// Target is where events go, and the format that they are written in.
type Target = notify.Target

// Service keeps the endpoints and the outbox, and runs the lanes.
type Service struct {
	config  Config
	retries retrySchedule
	db      *store.DB
	jobs    *queue.Queue
	sender  notify.Sender
	metrics *metrics.Set
	log     *slog.Logger

	lookouts     Lookouts
	moveHandlers []func(*store.Tx, Move) error
	runningLanes atomic.Int64 // on this node
}

// New returns the service, and registers its lanes with the job queue.
func New(deps Deps, config Config) *Service {
	s := &Service{
		config:  config,
		retries: config.Retries,
		db:      deps.DB,
		jobs:    deps.Jobs,
		sender:  deps.Sender,
		metrics: deps.Metrics,
		log:     deps.Log,
	}
	queue.Register(s.jobs, queue.Worker[laneJob]{Slots: maxLanes, Do: s.runLane, Replace: s.replaceLane})
	s.metrics.Gauge("deliveries_pending", "Events that have not been delivered yet.",
		s.db.Measure(`SELECT count(*) FROM deliveries WHERE status = 'pending'`))
	s.metrics.Gauge("deliveries_oldest_pending_seconds", "The age of the oldest event that has not been delivered yet.",
		s.db.MeasureAge(`SELECT min(created_at) FROM deliveries WHERE status = 'pending'`))
	s.metrics.Gauge("endpoints_disabled", "Endpoints whose events are kept as failed.",
		s.db.Measure(`SELECT count(*) FROM endpoints WHERE disabled_reason IS NOT NULL`))
	return s
}
