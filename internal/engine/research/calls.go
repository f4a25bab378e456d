package research

import (
	"context"
	"errors"
	"sync"

	"krawl/internal/adapter/websearch"
)

// searchCall is one search of one Searcher.
type searchCall struct {
	searcher Searcher
	query    websearch.Query

	state   callState
	outcome searchOutcome
}

type callState int

const (
	callNotMade  callState = iota // also when an earlier call of its Searcher failed
	callSkipped                   // its Searcher had no request to spare
	callAnswered                  // perhaps only in part
	callFailed
)

// searchOutcome is what came of a search, as the journal keeps it.
type searchOutcome struct {
	Hits  []Hit  `json:"hits,omitempty"`
	Error string `json:"error,omitempty"`
}

func (c *searchCall) step() Step {
	return Step{Kind: StepSearch, Tool: c.searcher.Name(), Query: c.query.Text, Error: c.outcome.Error}
}

// usableHits returns the hits that are worth reading.
func (c *searchCall) usableHits() []Hit {
	limit := c.query.Limit
	if c.query.Question != "" {
		limit = followUpHits
	}
	return c.outcome.Hits[:max(min(len(c.outcome.Hits), limit), 0)]
}

// run searches, unless an earlier attempt at the run did.
func (c *searchCall) run(ctx context.Context, journal Journal) {
	if !journal.recall(c.step(), &c.outcome) {
		err := recoverPanic(func() (err error) {
			c.outcome.Hits, err = c.searcher.Search(ctx, c.query)
			return err
		})
		skipped := errors.Is(err, websearch.ErrSkipped)
		if skipped && len(c.outcome.Hits) == 0 {
			c.state = callSkipped
			return
		}
		if err != nil && !skipped {
			c.outcome.Error = err.Error()
		}
	}
	c.state = callAnswered
	if c.outcome.Error != "" && len(c.outcome.Hits) == 0 {
		c.state = callFailed
	}
}

// finishedCall is a call whose goroutine waits until it has been recorded.
type finishedCall struct {
	call     *searchCall
	recorded chan struct{}
}

// runCalls asks the Searchers side by side, and records each call with its outcome as it ends.
func runCalls(ctx context.Context, progress *progress, calls []*searchCall) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	bySearcher := map[Searcher][]*searchCall{}
	for _, call := range calls {
		bySearcher[call.searcher] = append(bySearcher[call.searcher], call)
	}
	finished := make(chan finishedCall, len(calls))
	var searchers sync.WaitGroup
	for _, own := range bySearcher {
		searchers.Go(func() { runInTurn(ctx, progress.journal, own, finished) })
	}
	go func() {
		searchers.Wait()
		close(finished)
	}()

	for f := range finished {
		if err := ctx.Err(); err != nil {
			return err // which may have cut the call short, so its outcome must not be kept
		}
		if err := progress.recordOutcome(ctx, f.call.step(), f.call.outcome); err != nil {
			return err
		}
		close(f.recorded)
	}
	return ctx.Err()
}

// runInTurn makes one Searcher's calls until one fails. Each waits until the one
// before is recorded, so a crash repeats at most one paid call of each Searcher.
func runInTurn(ctx context.Context, journal Journal, calls []*searchCall, finished chan<- finishedCall) {
	for _, call := range calls {
		call.run(ctx, journal)
		if call.state == callSkipped {
			continue
		}
		recorded := make(chan struct{})
		finished <- finishedCall{call: call, recorded: recorded}
		select {
		case <-recorded:
		case <-ctx.Done():
			return
		}
		if call.state == callFailed {
			return
		}
	}
}
