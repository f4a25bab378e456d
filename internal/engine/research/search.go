package research

import (
	"context"
	"errors"
	"slices"
	"strings"

	"krawl/internal/adapter/websearch"
	"krawl/internal/engine/rank"
)

const (
	// serviceHits is how many hits a service is asked for.
	serviceHits = 10
	// followUpHits is how many hits are used of a service's search for anything but the question itself.
	followUpHits = 5
	// minStepsToSearch is one for the search and one for a read, without which it is no use.
	minStepsToSearch = 2
)

// round is the searches of one round.
type round struct {
	corpusQueries  []string
	serviceQueries []string
	services       []Searcher
}

// search makes the first round's queries. In deep mode it then follows leads, until a
// round adds nothing to the findings or the rounds or steps run out.
func (c *collector) search(ctx context.Context) error {
	next := round{corpusQueries: c.firstQueries(), serviceQueries: c.firstQueries(), services: c.services}
	for number := 1; ; number++ {
		steps := c.stepsLeft()
		if number == 1 && c.req.rounds() > 1 {
			steps -= steps / 3 // the rest is for leads
		}
		documentsBefore := len(c.documents)
		if err := c.searchRound(ctx, next, c.progress.usage.Steps+steps); err != nil {
			return err
		}
		if number == c.req.rounds() || c.stepsLeft() < minStepsToSearch || c.hasReadEverything() {
			return nil
		}
		leads, err := c.ranker.Leads(ctx, c.candidates())
		if err != nil {
			return err
		}
		isFromThisRound := func(lead rank.Lead) bool { return lead.Document >= documentsBefore }
		if number > 1 && !slices.ContainsFunc(leads, isFromThisRound) {
			return nil
		}
		next = c.followLeads(ctx, leads)
	}
}

// hasReadEverything reports whether no search could find a document that the run has not tried.
func (c *collector) hasReadEverything() bool {
	if len(c.services) > 0 {
		return false
	}
	documents := len(c.req.URLs)
	for _, corpus := range c.corpora {
		documents += corpus.Len()
	}
	return len(c.corpora) == 0 || len(c.seen) >= documents
}

// searchRound searches the corpora, then the services, until the run has taken lastStep steps.
func (c *collector) searchRound(ctx context.Context, r round, lastStep int) error {
	lastCorpusStep := lastStep
	if len(r.services) > 0 && len(r.serviceQueries) > 0 {
		lastCorpusStep -= c.stepsUntil(lastStep) / 2
	}
	for _, corpus := range c.corpora {
		for _, query := range r.corpusQueries {
			if query != c.question && c.stepsUntil(lastCorpusStep) < minStepsToSearch {
				continue
			}
			if err := c.searchCorpus(ctx, corpus, query, lastCorpusStep); err != nil {
				return err
			}
		}
	}
	return c.searchServices(ctx, r, lastStep)
}

func (c *collector) stepsUntil(lastStep int) int {
	return lastStep - c.progress.usage.Steps
}

func (c *collector) newQuery(text string, limit int) websearch.Query {
	query := websearch.Query{
		Text:           text,
		Limit:          limit,
		Since:          c.policy.since,
		IncludeDomains: c.policy.include,
		ExcludeDomains: c.policy.exclude,
	}
	if text != c.question {
		query.Question = c.question
		query.Optional = !c.options.Thorough
	}
	return query
}

// searchServices makes a round's searches side by side, then reads their best hits until lastStep.
func (c *collector) searchServices(ctx context.Context, r round, lastStep int) error {
	calls := c.serviceCalls(r, lastStep)
	if len(calls) == 0 {
		return nil
	}
	if err := runCalls(ctx, c.progress, calls); err != nil {
		return err
	}
	for _, call := range calls {
		c.takeOutcome(call)
	}
	return c.readAtOnce(ctx, c.bestHits(calls, c.stepsUntil(lastStep)))
}

// serviceCalls plans a round's searches of the services. Most steps are kept for
// reading, but every service is asked the question itself if at all possible.
func (c *collector) serviceCalls(r round, lastStep int) []*searchCall {
	steps := c.stepsUntil(lastStep)
	var calls []*searchCall
	for _, text := range r.serviceQueries {
		maxCalls := steps / 3
		if text == c.question && steps > 0 {
			maxCalls = max(steps-1, 1)
		}
		for _, service := range r.services {
			if len(calls) < maxCalls {
				calls = append(calls, &searchCall{searcher: service, query: c.newQuery(text, serviceHits)})
			}
		}
	}
	return calls
}

// takeOutcome notes what came of a call. A service that failed is not asked again.
func (c *collector) takeOutcome(call *searchCall) {
	if call.state == callSkipped {
		return
	}
	c.sent[call.query.Text] = true
	c.hits += len(call.outcome.Hits)
	if call.outcome.Error != "" {
		c.progress.fail(call.searcher.Name(), "", errors.New(call.outcome.Error))
	}
	switch call.state {
	case callAnswered:
		c.addSearched(call.searcher)
	case callFailed:
		c.services = slices.DeleteFunc(slices.Clone(c.services), func(s Searcher) bool { return s == call.searcher })
	}
}

// bestHits takes up to n new documents that the policy allows: every search's first
// hit, then every second one, and so on.
func (c *collector) bestHits(calls []*searchCall, n int) []target {
	mostHits := 0
	for _, call := range calls {
		mostHits = max(mostHits, len(call.usableHits()))
	}
	wholeRecords := wholeRecordsByURL(calls)
	var targets []target
	for position := range mostHits {
		for _, call := range calls {
			hits := call.usableHits()
			if position >= len(hits) || len(targets) >= n {
				continue
			}
			hit := hits[position]
			if whole, ok := wholeRecords[hit.URL]; ok && hit.Partial {
				hit = whole
			}
			t := newTarget(call.searcher, hit)
			if c.isAllowed(t) && c.markSeen(hit.URL) {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// isAllowed reports whether a hit may be read. A service can only lead to the web.
func (c *collector) isAllowed(t target) bool {
	onWeb := strings.HasPrefix(t.hit.URL, "https://") || strings.HasPrefix(t.hit.URL, "http://")
	if !onWeb {
		return false
	}
	return c.policy.check(t.hit.URL, t.hit.Published) == nil
}

// wholeRecordsByURL finds the hits that have all of their record, since another
// search may rank a part of the same record higher.
func wholeRecordsByURL(calls []*searchCall) map[string]Hit {
	whole := map[string]Hit{}
	for _, call := range calls {
		for _, hit := range call.outcome.Hits {
			if hit.Text != "" && !hit.Partial {
				whole[hit.URL] = hit
			}
		}
	}
	return whole
}
