package lookout

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/change"
	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/engine/verify"
	"krawl/internal/platform/store"
	"krawl/internal/service/run"
	"krawl/internal/text/pattern"
	"krawl/internal/text/selector"
)

// maxRevisited is how many of the sources that its searches found a lookout reads at each run.
const maxRevisited = 100

// maxJudgedTokens is far more than a comparison lets the entailment model read. It bounds the search for repeats.
const maxJudgedTokens = 8000

// check is one attempt at a lookout's run.
type check struct {
	db        *store.DB
	spool     *run.Spool
	models    infer.Provider
	account   string
	lookoutID string
	spec      Spec
	// These are the spec's, compiled.
	ignore, always pattern.List
	when           *condition.Test
	selectors      *selector.Set
	// copyID tells this node's copy of the local folders from another's.
	copyID string

	// What earlier runs left.
	lastRun
	baselines baselines

	hashes requestHashes
	// searchChanged says that the lookout searches for something else than its last run did, or had no run.
	searchChanged bool
	// requestChanged says that its request differs at all, if only in depth or model.
	requestChanged bool
	// needsLinks says that the links of unchanged pages are to be followed too.
	needsLinks bool

	mu      sync.Mutex
	sources []*sourceCheck
}

// Execute implements run.LookoutRunner. It reads the lookout's sources, compares each with
// its baseline, judges what differs, and writes the report.
func (s *Service) Execute(ctx context.Context, attempt run.Attempt) (run.Outcome, error) {
	c, err := s.newCheck(ctx, attempt)
	if err != nil {
		return run.Outcome{}, err
	}
	collection, err := c.collect(ctx, s.engine, attempt)
	if err != nil {
		return run.Outcome{}, err
	}
	answered, failed := collection.Searched()
	warnings := append(c.warnings(failed), c.followWarnings(collection.Following)...)
	if isOutage(c.sources, answered) {
		return c.outageOutcome(warnings), collection.UnavailableError()
	}
	if err := c.dropWhatIsNoNews(ctx, collection.Following); err != nil {
		return run.Outcome{}, err
	}
	moves := c.amountMoves()
	c.applyConditions()
	next := c.nextState(collection.Queries, answered, failed)
	next.followState = c.nextFollowState(collection.Following)
	verdict := judge(c.sources, searchOutageNews(c.last.FailedSearches, next.FailedSearches, answered))
	verdict.noteEndOf(c.lastError)
	diff := verdict.diff(c.last.isFirstRun())

	report, err := s.writeReport(ctx, c, collection, verdict.section(diff.Summary), diff.HasChanges)
	if err != nil {
		return run.Outcome{}, err
	}
	next.Structured = report.Structured
	next.PlainReportOf = c.plainReportOf(report)
	return run.Outcome{
		Report:   report,
		Diff:     &diff,
		Changes:  verdict.changes,
		SetAside: verdict.setAside,
		Notable:  verdict.isNotable(),
		Baseline: func(tx *store.Tx) error { return c.save(tx, next, warnings, moves) },
	}, nil
}

// dropWhatIsNoNews looks at the sources together.
func (c *check) dropWhatIsNoNews(ctx context.Context, following research.Following) error {
	if err := c.checkDeparted(ctx, following); err != nil {
		return err
	}
	c.holdBrokenLists()
	dropMoves(c.sources, c.spec.Reading().Follow == research.FollowNext)
	if err := c.settleLists(ctx, following); err != nil {
		return err
	}
	return c.dropRepeats(ctx)
}

func (c *check) compile() (err error) {
	c.ignore, c.always, err = c.spec.patterns()
	if err != nil {
		return err
	}
	c.when, err = condition.Compile(c.spec.When)
	if err != nil {
		return err
	}
	c.selectors, err = c.spec.Reading().Selectors()
	return err
}

func (s *Service) newCheck(ctx context.Context, attempt run.Attempt) (*check, error) {
	c := &check{
		db:        s.db,
		spool:     attempt.Spool,
		models:    s.engine.Models,
		account:   attempt.Account,
		lookoutID: attempt.LookoutID,
	}
	if s.engine.Docs != nil {
		c.copyID = s.engine.Docs.CopyID()
	}
	err := json.Unmarshal(attempt.Input, &c.spec)
	if err != nil {
		return nil, fmt.Errorf("decoding the lookout's spec: %w", err)
	}
	if err := c.compile(); err != nil {
		return nil, err
	}
	c.hashes, err = hashRequest(c.spec)
	if err != nil {
		return nil, err
	}
	c.lastRun, err = loadLastRun(s.db.Reader(ctx), c.lookoutID)
	if err != nil {
		return nil, err
	}
	c.searchChanged, c.requestChanged = c.hashes.changedSince(c.last.requestHashes)
	c.baselines, err = loadBaselines(s.db.Reader(ctx), c.lookoutID)
	return c, err
}

// compareOptions say what counts as a change of a source, apart from its relevance.
func (c *check) compareOptions(ctx context.Context, source research.SourceRef) change.Options {
	return change.Options{
		Entailment: c.newEntailment(ctx),
		Now:        c.db.Now().Std(),
		Query:      c.spec.Query,
		Exact:      source.IsRequestedURL() && c.spec.watch() == exact,
		Ignore:     c.ignore,
		Always:     c.always,
		MaxBytes:   maxChangeBytes,
	}
}

func (c *check) newEntailment(ctx context.Context) change.Entailment {
	return verify.NewChecker(c.models, maxJudgedTokens).EntailmentIn(ctx)
}

// collect has research search and read, and checks each source as it is read.
func (c *check) collect(
	ctx context.Context, engine *research.Engine, attempt run.Attempt,
) (*research.Collection, error) {
	// Research takes any error of a read for that source's failure. One of the database's must end the attempt.
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	options := research.CollectOptions{
		Revisit:  c.baselines.toRevisit(maxRevisited),
		Thorough: true,
		Read: func(ctx context.Context, pending *research.PendingRead) (*research.Page, error) {
			page, failure, err := c.checkSource(ctx, pending)
			if err != nil {
				abort(err)
				return nil, err
			}
			return page, failure
		},
	}
	options.Followed, options.Missing = c.followedPages()
	c.needsLinks = c.hasRoomAgain(len(options.Followed) - len(options.Missing))
	if !c.requestChanged {
		options.Queries = c.last.Queries
	}
	collection, err := engine.Collect(ctx, attempt.Account, c.spec.asRun().Request, attempt.Journal, options)
	if errors.Is(err, context.Canceled) {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if err != nil {
		return nil, err
	}
	sortSources(c.sources, c.spec.URLs)
	return collection, nil
}

// addSource keeps what came of a source. It is called concurrently.
func (c *check) addSource(source *sourceCheck) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sources = append(c.sources, source)
	limitChanges(c.sources, maxChangeBytes)
}

// sortSources puts the request's urls first, as they were given, and the other sources by their URLs.
func sortSources(sources []*sourceCheck, given []string) {
	position := func(s *sourceCheck) int {
		if at := slices.Index(given, s.Root()); at >= 0 {
			return at
		}
		return len(given)
	}
	slices.SortFunc(sources, func(a, b *sourceCheck) int {
		return cmp.Or(
			cmp.Compare(position(a), position(b)),
			cmp.Compare(a.Via, b.Via),
			cmp.Compare(a.Page, b.Page),
			cmp.Compare(a.URL, b.URL),
		)
	})
}

// watchesAll reports whether every change of a source counts, and not only those that bear on the query.
func (c *check) watchesAll(source research.SourceRef) bool {
	return source.IsRequestedURL() && c.spec.watch() != relevant
}

// hasSearched reports whether an earlier run made this search of a source, so that its hits have baselines.
func (c *check) hasSearched(tool string) bool {
	return !c.searchChanged && slices.Contains(c.last.Searched, tool)
}

// save stores all that the run learned. It is part of the transaction that ends
// the run, so validators and baselines advance together or not at all.
func (c *check) save(tx *store.Tx, next state, warnings []string, moves []move) error {
	if err := saveMoves(tx, c.lookoutID, moves); err != nil {
		return err
	}
	for _, key := range c.outdatedBaselines() {
		if err := deleteBaseline(tx, c.lookoutID, key); err != nil {
			return err
		}
	}
	if err := saveState(tx, c.lookoutID, next); err != nil {
		return err
	}
	return c.saveSources(tx, warnings)
}

// maxRemembered is how many of the sources that its searches found a lookout keeps the facts of.
const maxRemembered = 500

// outdatedBaselines lists the keys of the baselines that this run did not check, and that are of no more use.
func (c *check) outdatedBaselines() []string {
	keep := map[string]bool{}
	for _, source := range c.sources {
		keep[source.key()] = true
	}
	for _, url := range c.spec.URLs {
		keep[url] = true
	}
	if !c.searchChanged {
		found := c.baselines.found
		for _, b := range found[:min(len(found), maxRemembered)] {
			keep[b.key()] = true
		}
	}
	var outdated []string
	for key := range c.baselines.byKey {
		if !keep[key] {
			outdated = append(outdated, key)
		}
	}
	return outdated
}

func (c *check) saveSources(tx *store.Tx, warnings []string) error {
	for _, source := range c.sources {
		if err := c.saveSource(tx, source); err != nil {
			return err
		}
	}
	if len(warnings) == 0 && !c.hadWarnings {
		return nil
	}
	return saveWarnings(tx, c.lookoutID, warnings)
}

func (c *check) saveSource(tx *store.Tx, source *sourceCheck) error {
	if source.isHeld {
		return nil
	}
	if !source.dropped {
		return source.save(tx, c.lookoutID, c.baselines.encoded[source.key()], source.snapshotID)
	}
	if source.hadBaseline {
		return deleteBaseline(tx, c.lookoutID, source.key())
	}
	return nil
}
