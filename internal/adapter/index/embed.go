package index

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/timeutil"
)

const (
	// noticeableWork is the number of passages from which the log says why a caller waits.
	noticeableWork = 200
	// maxBackgroundWait is how long a caller waits for a batch in the background, which other work may be starving.
	maxBackgroundWait = 5 * time.Second
	// claimPollPeriod is the pause before looking again for vectors that another node is making.
	claimPollPeriod = 250 * time.Millisecond
)

// errInterrupted ends a batch in the background, so that a caller who is waiting can embed it.
var errInterrupted = errors.New("a caller took over the batch")

// WaitForVectors embeds up to maxPassages of the passages that lack a vector, in turn with Run and with other
// callers. If more lack one and Run is at work, it leaves them all to Run. If one family's model cannot be had,
// it embeds the other's passages, and then returns the Provider's error.
func (s *Scope) WaitForVectors(ctx context.Context, maxPassages int) error {
	if s.docs.modelsAreOff() {
		return infer.ErrOff
	}
	return s.whenReady(ctx, func() error {
		job := &embeddingJob{scope: s, budget: maxPassages}
		var firstErr error
		for _, family := range s.Families() {
			firstErr = cmp.Or(firstErr, s.docs.families[family].embedInForeground(ctx, job))
		}
		return firstErr
	})
}

// countPending counts the passages of some families that lack a vector, but stops at limit.
func (s *Scope) countPending(ctx context.Context, first, last infer.Family, limit int) (int, error) {
	total := 0
	err := s.readEach(ctx, func(c *conn) error {
		count, err := value[int](c,
			`SELECT count(*) FROM (SELECT 1 FROM pending WHERE family BETWEEN ? AND ? LIMIT 0 + ?)`,
			first, last, limit-total)
		total += count
		return err
	})
	return total, err
}

func (s *Scope) hasPending(ctx context.Context, family infer.Family) (bool, error) {
	count, err := s.countPending(ctx, family, family, 1)
	return count > 0, err
}

// embeddingJob is what one caller wants embedded.
type embeddingJob struct {
	scope  *Scope
	budget int // how many more vectors it may take
}

// isWorthStarting reports whether a caller should wait for the job.
func (j *embeddingJob) isWorthStarting(ctx context.Context) (bool, error) {
	if j.budget <= 0 || !j.scope.docs.isRunning.Load() {
		return j.budget > 0, nil
	}
	count, err := j.scope.countPending(ctx, 0, infer.Families, min(j.budget, math.MaxInt-1)+1)
	return count <= j.budget, err
}

// familyEmbedder embeds the passages of one family, in all folders.
type familyEmbedder struct {
	docs       *Docs
	family     infer.Family
	workWanted signal
	// turn is held for one batch, so that no two callers embed the same passages.
	turn *semaphore.Weighted
	// interrupt ends the latest batch in the background.
	interrupt atomic.Pointer[context.CancelCauseFunc]
}

func newFamilyEmbedder(docs *Docs, family infer.Family) *familyEmbedder {
	return &familyEmbedder{docs: docs, family: family, workWanted: newSignal(), turn: semaphore.NewWeighted(1)}
}

func (e *familyEmbedder) embedInForeground(ctx context.Context, job *embeddingJob) error {
	if ok, err := job.isWorthStarting(ctx); err != nil || !ok {
		return err
	}
	embedder, err := e.loadEmbedder(ctx, job.scope)
	if err != nil {
		return err
	}
	// Another embedder than before has made every passage pending.
	if ok, err := job.isWorthStarting(ctx); err != nil || !ok {
		return err
	}
	count, err := job.scope.countPending(ctx, e.family, e.family, job.budget)
	if err != nil {
		return err
	}
	if count >= noticeableWork {
		e.docs.log.Info("embedding passages, which are kept for later questions", "passages", count)
	}
	return e.embed(ctx, job, embedder, e.takeForegroundTurn)
}

// embedInBackground gives the local folders and each stored one a turn, until nothing is pending.
func (e *familyEmbedder) embedInBackground(ctx context.Context) error {
	for {
		hasMore, err := e.embedSome(ctx, e.docs.In())
		if err != nil {
			return err
		}
		for _, f := range e.docs.stored.all() {
			mayBePending := &f.stored.mayBePending[e.family]
			if !mayBePending.Swap(false) {
				continue
			}
			hadWork, err := e.embedSome(ctx, e.docs.scopeOf(f))
			if errors.Is(err, errClosed) { // it was dropped
				continue
			}
			if hadWork || err != nil {
				mayBePending.Store(true)
				hasMore = true
			}
			if err != nil {
				return err
			}
		}
		if !hasMore {
			return nil
		}
	}
}

// embedSome takes one turn, and loads the model only if a passage needs it.
func (e *familyEmbedder) embedSome(ctx context.Context, scope *Scope) (hadWork bool, err error) {
	err = scope.withRepair(ctx, func() (err error) {
		hadWork, err = scope.hasPending(ctx, e.family)
		if err != nil || !hadWork {
			return err
		}
		return e.embedAtLeisure(ctx, &embeddingJob{scope: scope, budget: maxBatch})
	})
	return hadWork, err
}

func (e *familyEmbedder) embedAtLeisure(ctx context.Context, job *embeddingJob) error {
	ctx = infer.Background(ctx)
	embedder, err := e.loadEmbedder(ctx, job.scope)
	if err != nil {
		return err
	}
	return e.embed(ctx, job, embedder, e.takeBackgroundTurn)
}

func (e *familyEmbedder) loadEmbedder(ctx context.Context, scope *Scope) (infer.Embedder, error) {
	embedder, err := e.docs.models.Embedder(ctx, e.family)
	if err != nil {
		return nil, err
	}
	return embedder, e.adopt(ctx, scope, embedder.ID())
}

// adopt makes an embedder the family's. The vectors of any other are dropped.
func (e *familyEmbedder) adopt(ctx context.Context, scope *Scope, embedder string) error {
	for _, f := range scope.folders {
		var current string
		err := f.read(ctx, func(c *conn) (err error) {
			current, err = embedderOf(c, e.family)
			return err
		})
		if err == nil && current != embedder {
			err = f.storage.write(ctx, func(c *conn) error { return setEmbedder(c, e.family, embedder) })
			f.notePending()
			e.workWanted.raise()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setEmbedder does nothing if the family has that embedder already.
func setEmbedder(c *conn, family infer.Family, embedder string) error {
	if current, err := embedderOf(c, family); err != nil || current == embedder {
		return err
	}
	return c.execEach([]string{
		`INSERT INTO pending SELECT family, key FROM embedded WHERE family = ?1`,
		`DELETE FROM embedded WHERE family = ?1`,
		`DELETE FROM vectors WHERE family = ?1`,
		`INSERT OR REPLACE INTO embedders VALUES (?1, ?2)`,
	}, family, embedder)
}

// turnTaker calls a function while it has the family's turn.
type turnTaker func(ctx context.Context, work func(context.Context) error) error

func (e *familyEmbedder) takeForegroundTurn(ctx context.Context, work func(context.Context) error) error {
	timer := time.AfterFunc(maxBackgroundWait, func() {
		if interrupt := e.interrupt.Load(); interrupt != nil {
			(*interrupt)(errInterrupted)
		}
	})
	err := e.turn.Acquire(ctx, 1)
	timer.Stop()
	if err != nil {
		return err
	}
	defer e.turn.Release(1)
	return work(ctx)
}

func (e *familyEmbedder) takeBackgroundTurn(ctx context.Context, work func(context.Context) error) error {
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer e.turn.Release(1)
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	e.interrupt.Store(&interrupt)
	err := work(ctx)
	if errors.Is(context.Cause(ctx), errInterrupted) {
		return nil // the batch is still pending
	}
	return err
}

// embed returns when nothing is pending, or the job's budget is spent. It goes
// through the folders again for what other nodes had claimed.
func (e *familyEmbedder) embed(
	ctx context.Context, job *embeddingJob, embedder infer.Embedder, takeTurn turnTaker,
) error {
	for round := 0; job.budget > 0; round++ {
		if hasWork, err := job.scope.hasPending(ctx, e.family); err != nil || !hasWork {
			return err
		}
		if round > 0 {
			if err := timeutil.Sleep(ctx, claimPollPeriod); err != nil {
				return err
			}
		}
		for _, f := range job.scope.folders {
			pass := embeddingPass{docs: e.docs, job: job, folder: f, family: e.family, embedder: embedder}
			for !pass.isDone && job.budget > 0 {
				if err := takeTurn(ctx, pass.embedBatch); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
