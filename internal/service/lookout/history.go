package lookout

import (
	"context"
	"slices"

	"krawl/internal/engine/change"
	"krawl/internal/platform/store"
	"krawl/internal/service/run"
)

// maxListedChanges is how many of a run's changes a RunWithChanges has.
const maxListedChanges = 25

// Runs lists a lookout's runs, or only those that found changes.
func (s *Service) Runs(
	ctx context.Context, account, id string, onlyChanged bool, paging store.Paging,
) (store.Page[run.LookoutRun], error) {
	if _, err := s.load(s.db.Reader(ctx), account, id); err != nil {
		return store.Page[run.LookoutRun]{}, err
	}
	return s.runs.Runs(ctx, id, onlyChanged, paging)
}

// RunWithChanges is a run with its first changes.
type RunWithChanges struct {
	run.LookoutRun
	Changes []change.Change `json:"changes"`
	// More is how many further changes its result has.
	More int `json:"more_changes"`
}

// History lists the runs that found changes, each with its changes.
func (s *Service) History(
	ctx context.Context, account, id string, paging store.Paging,
) (store.Page[RunWithChanges], error) {
	runs, err := s.Runs(ctx, account, id, true, paging)
	if err != nil {
		return store.Page[RunWithChanges]{}, err
	}
	return store.Convert(runs, func(r run.LookoutRun) (RunWithChanges, error) {
		return s.withChanges(ctx, account, r)
	})
}

func (s *Service) withChanges(ctx context.Context, account string, r run.LookoutRun) (RunWithChanges, error) {
	result, err := s.runs.Result(ctx, account, *r.ResultID)
	if err != nil {
		return RunWithChanges{}, err
	}
	listed := min(len(result.Changes), maxListedChanges)
	return RunWithChanges{
		LookoutRun: r,
		Changes:    slices.Clone(result.Changes[:listed]), // a copy lets the rest be freed
		More:       len(result.Changes) - listed,
	}, nil
}
