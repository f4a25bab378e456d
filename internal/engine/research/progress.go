package research

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
)

// progress counts a run's steps and failures, and passes the steps to its journal.
// All stages share it. Only the run's own goroutine changes it.
type progress struct {
	journal  Journal
	started  time.Time
	maxSteps int // the count of steps that the run may reach
	usage    report.Usage
	failures []report.Failure
	reads    map[secret.URL]int // how many steps have read each URL, as it is shown
}

func newProgress(journal Journal, started time.Time, maxSteps int) *progress {
	return &progress{
		journal:  journal,
		started:  started,
		maxSteps: maxSteps,
		failures: []report.Failure{},
		reads:    map[secret.URL]int{},
	}
}

// record counts a step that is cheap to repeat, and passes it to the journal.
func (p *progress) record(ctx context.Context, step Step) error {
	return p.note(ctx, step, nil)
}

// recordOutcome is record for a step that must not be paid for twice, so the journal keeps its outcome too.
func (p *progress) recordOutcome(ctx context.Context, step Step, outcome any) error {
	encoded, err := json.Marshal(outcome)
	if err != nil {
		return fmt.Errorf("encode the outcome of a step: %w", err)
	}
	return p.note(ctx, step, encoded)
}

func (p *progress) note(ctx context.Context, step Step, outcome []byte) error {
	if step.Kind != StepPlan {
		p.usage.Steps++
	}
	if step.Kind == StepRead {
		step.Nth = p.reads[step.URL]
		p.reads[step.URL]++
	}
	step.Error = secret.MaskText(step.Error)
	if p.journal.Note == nil {
		return nil
	}
	return p.journal.Note(ctx, step, outcome)
}

// fail adds a failure to the report's, unless it has the same. The local models fail only once.
func (p *progress) fail(tool, url string, err error) {
	failure := report.Failure{Tool: tool, URL: secret.Mask(url), Error: secret.MaskText(err.Error())}
	isRepeat := slices.ContainsFunc(p.failures, func(other report.Failure) bool {
		return other == failure || tool == toolModels && other.Tool == toolModels
	})
	if !isRepeat {
		p.failures = append(p.failures, failure)
	}
}
