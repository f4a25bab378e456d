package index

import (
	"sync"
	"time"
)

const (
	// walkRatio is the time that must pass for each unit of time spent on walking the folders.
	walkRatio = 20
	// walkBurst is how far walks may run ahead of that ratio, so that a few
	// questions in quick succession all see a small folder as it is.
	walkBurst = time.Second
	// maxFileCost bounds what a walk is charged for each file. Parsing a changed
	// file is work that had to be done anyway, and must not put off the next walk.
	maxFileCost = 25 * time.Microsecond
)

// throttle limits the share of time that is spent on walking the folders, or on other work that recurs.
type throttle struct {
	mu        sync.Mutex
	lastStart time.Time // of the latest walk that finished
	lastCost  time.Duration
	paidUntil time.Time // when the walks so far will be within walkRatio
}

// due reports whether a caller that asked at that time should walk.
func (t *throttle) due(asked time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	walkedSince := t.lastStart.After(asked)
	return !walkedSince && t.paidUntil.Sub(asked) < walkBurst
}

// cost returns what the latest walk was charged.
func (t *throttle) cost() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastCost
}

// record charges for a walk that has just finished.
func (t *throttle) record(start time.Time, cost time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastStart = start
	t.lastCost = cost
	if t.paidUntil.Before(start) {
		t.paidUntil = start
	}
	t.paidUntil = t.paidUntil.Add(walkRatio * cost)
}
