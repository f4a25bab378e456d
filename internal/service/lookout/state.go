package lookout

import (
	"encoding/json"
	"fmt"
	"slices"

	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/run"
)

// state is what a lookout keeps from its last completed run, besides baselines. Its JSON is a stored format.
type state struct {
	requestHashes
	followState
	Query string `json:"query"`
	// Everything says that the run watched all of its urls, and not only what is relevant.
	Everything bool `json:"everything,omitempty"`
	// Queries are those that were planned. They are used again until the request changes.
	Queries []string `json:"queries,omitempty"`
	// Searched lists the sources whose hits have baselines.
	Searched []string `json:"searched,omitempty"`
	// FailedSearches counts the runs in a row in which a search failed, by source.
	FailedSearches map[string]int  `json:"down,omitempty"`
	Structured     json.RawMessage `json:"structured,omitempty"`
	// PlainReportOf is a hash of the run's urls, if its report has only findings, and so can be given again.
	PlainReportOf string `json:"plain,omitempty"`
	// Copies are the copies of the local folders that its latest runs were on.
	Copies []string `json:"copies,omitempty"`
	// StartedAt is 0 in format 1.
	StartedAt timeutil.Time `json:"started_at,omitempty"`
}

func (s state) isFirstRun() bool {
	return s.RequestHash == ""
}

func (s state) isOfFirstFormat() bool { return !s.isFirstRun() && s.StartedAt == 0 }

// maxCopies bounds a state's Copies.
const maxCopies = 16

// requestHashes let a run notice an edit. They leave out the urls: each has a baseline
// of its own, so adding one changes nothing for the others.
type requestHashes struct {
	RequestHash string `json:"scope"`
	// SearchHash is of the part of the request that says what to search for, and where.
	SearchHash string `json:"sought,omitempty"`
}

func hashRequest(spec Spec) (requestHashes, error) {
	request := spec.Request.Request
	request.URLs = nil
	whole, err := json.Marshal(request)
	if err != nil {
		return requestHashes{}, fmt.Errorf("encoding the lookout's request: %w", err)
	}
	search, err := json.Marshal([]any{request.Query, request.Sources, request.SourcePolicy, spec.searches()})
	if err != nil {
		return requestHashes{}, fmt.Errorf("encoding the lookout's search: %w", err)
	}
	return requestHashes{
		RequestHash: textutil.SHA256(spec.watch() + string(whole)),
		SearchHash:  textutil.SHA256(string(search)),
	}, nil
}

// changedSince reports whether the search differs from that of an earlier run, and whether the request does at all.
func (h requestHashes) changedSince(last requestHashes) (search, request bool) {
	request = h.RequestHash != last.RequestHash
	// The first release stored no SearchHash.
	if last.SearchHash == "" {
		return request, request
	}
	search = h.SearchHash != last.SearchHash
	return search, search || request
}

// nextState returns what this run leaves, given its queries and the sources that answered and failed them.
func (c *check) nextState(queries, answered, failed []string) state {
	next := state{
		requestHashes:  c.hashes,
		Query:          c.spec.Query,
		Everything:     c.spec.watch() != relevant,
		Queries:        queries,
		Searched:       answered,
		FailedSearches: map[string]int{},
		Copies:         c.last.Copies,
		StartedAt:      c.startedAt,
	}
	if c.copyID != "" && c.spec.searches() && !slices.Contains(next.Copies, c.copyID) {
		next.Copies = append([]string{c.copyID}, next.Copies[:min(len(next.Copies), maxCopies-1)]...)
	}
	if !c.searchChanged {
		searched := slices.Concat(answered, c.last.Searched)
		slices.Sort(searched)
		next.Searched = slices.Compact(searched)
	}
	for _, name := range failed {
		next.FailedSearches[name] = c.last.FailedSearches[name] + 1
	}
	return next
}

// lastRun is what a lookout's row says of its earlier runs.
type lastRun struct {
	last state // the zero state if none has completed
	// lastStartedAt is when the one that left that state began.
	lastStartedAt timeutil.Time
	lastResultID  string
	lastError     string
	hadWarnings   bool
	startedAt     timeutil.Time // of the run under way
}

func loadLastRun(q store.Querier, lookoutID string) (lastRun, error) {
	var encoded []byte
	fields := func(r *lastRun) []any {
		return []any{store.Sealed(&lookoutID, &encoded), &r.lastResultID, &r.lastError, &r.hadWarnings, &r.startedAt}
	}
	r, err := store.One(q, fields, `SELECT memory, coalesce(last_result_id, ''), coalesce(last_error, ''),
		warnings != '[]', last_run FROM lookouts WHERE id = $1`, lookoutID)
	if err != nil {
		return lastRun{}, fmt.Errorf("loading the lookout's state: %w", err)
	}
	if encoded == nil {
		return r, nil
	}
	if err := json.Unmarshal(encoded, &r.last); err != nil {
		return lastRun{}, fmt.Errorf("decoding the lookout's state: %w", err)
	}
	r.lastStartedAt = r.last.StartedAt
	if r.last.isOfFirstFormat() {
		r.lastStartedAt, err = run.LastCompletedStart(q, lookoutID)
	}
	return r, err
}

func saveState(tx *store.Tx, lookoutID string, s state) error {
	encoded, err := json.Marshal(s)
	if err != nil {
		return fmt.Errorf("encoding the lookout's state: %w", err)
	}
	return tx.Exec(`UPDATE lookouts SET memory = $2 WHERE id = $1`, lookoutID, tx.Seal(lookoutID, encoded))
}
