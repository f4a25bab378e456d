package research

import (
	"context"
	"errors"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/adapter/infer"
	"krawl/internal/engine/generate"
	"krawl/internal/engine/rank"
	"krawl/internal/platform/secret"
)

// minDepthToPlan is the depth below which every step is better spent on searching.
const minDepthToPlan = 8

// vectorsTimeShare is the share of a run's remaining time that it may wait for a corpus's vectors.
const vectorsTimeShare = 0.4

// CollectOptions let a run that is repeated build on its earlier ones. A task uses the zero value.
type CollectOptions struct {
	// Queries, if any, are the first round's, in place of a plan. The first is the question.
	Queries []string
	// Revisit are read whether or not a search finds them, on top of the request's depth.
	Revisit []SourceRef
	// Followed are the pages that following its urls led to before. Missing are those of them that were
	// not there at the last read, and so take up none of max_pages.
	Followed, Missing []SourceRef
	// Thorough takes no shortcut by which this run could miss what the next would find, and
	// take for new: folders are listed afresh, as many of their hits are read as the depth
	// allows, and no follow-up search is skipped to save a rate limit.
	Thorough bool
	// Read, if set, reads each document in the engine's place. It is called concurrently.
	Read func(context.Context, *PendingRead) (*Page, error)
}

// collector is the state of the first stage of a run. Only the run's own goroutine changes it.
type collector struct {
	*Collection
	options CollectOptions
	policy  policy
	// urlOptions are how the request's urls are read.
	urlOptions fetch.Options
	leads      leadSet
	// subject is what a follow-up may be about, and inContext is the question with that. Both are empty
	// for a question that is known to stand alone.
	subject, inContext string

	// Where the run still searches.
	corpora  []Corpus
	services []Searcher

	seen map[string]bool // the URLs of the documents that were tried
	sent map[string]bool // the queries that were searched for
}

// Collect is the first stage of a run: it plans, reads the request's urls, and searches.
// Finding nothing is no error.
func (e *Engine) Collect(
	ctx context.Context, account string, req Request, journal Journal, options CollectOptions,
) (*Collection, error) {
	c, err := e.newCollector(req, journal, options)
	if err != nil {
		return nil, err
	}
	if err := c.chooseSources(ctx, account); err != nil {
		return nil, err
	}
	if err := c.readInContext(ctx); err != nil {
		return nil, err
	}
	if err := c.plan(ctx); err != nil {
		return nil, err
	}
	if err := c.openCorpora(ctx); err != nil {
		return nil, err
	}
	if err := c.readKnown(ctx); err != nil {
		return nil, err
	}
	if err := c.search(ctx); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.Collection, nil
}

func (e *Engine) newCollector(req Request, journal Journal, opts CollectOptions) (*collector, error) {
	question := questionOf(req)
	req.Query = secret.MaskText(req.Query) // it is the report's title
	started := e.now()
	policy, err := compilePolicy(req.SourcePolicy, started)
	if err != nil {
		return nil, err
	}
	urlOptions, err := req.fetchOptions()
	if err != nil {
		return nil, err
	}
	c := &collector{
		Collection: &Collection{
			engine:   e,
			req:      req,
			question: question,
			progress: newProgress(journal, started, req.depth()),
		},
		options:    opts,
		policy:     policy,
		urlOptions: urlOptions,
		seen:       map[string]bool{},
		sent:       map[string]bool{},
	}

	return c, nil
}

// sources lists where the run still searches.
func (c *collector) sources() []Source {
	var sources []Source
	for _, corpus := range c.corpora {
		sources = append(sources, corpus)
	}
	for _, service := range c.services {
		sources = append(sources, service)
	}
	return sources
}

// plan settles the first round's queries. The question itself is always the first,
// so a weak model can add nothing and still take nothing away.
func (c *collector) plan(ctx context.Context) error {
	sources := namesOf(c.sources())
	switch {
	case len(c.options.Queries) > 0:
		c.Queries = append([]string{c.question}, c.options.Queries[1:]...)
	case len(sources) > 0:
		more, err := c.planWithLLM(ctx)
		if err != nil {
			return err
		}
		c.Queries = append([]string{c.question}, more...)
	}
	planned := slices.DeleteFunc(slices.Clone(c.Queries), func(query string) bool { return query == c.question })
	c.ranker = rank.New(c.question, planned, c.engine.Models)
	if c.inContext != "" {
		c.ranker.Follow(c.subject)
	}
	return c.progress.record(ctx, Step{Kind: StepPlan, Queries: c.Queries, Sources: sources})
}

// firstQueries are those of the first round: the planned ones, and each part of a question that has several.
func (c *collector) firstQueries() []string {
	queries := slices.Concat(c.Queries, c.ranker.Parts())
	if c.inContext != "" && len(queries) > 0 {
		queries = slices.Insert(queries, 1, c.inContext)
	}
	return queries
}

// planWithLLM returns queries besides the question. The model sees only the question
// here, so no page and no local document can steer a search.
func (c *collector) planWithLLM(ctx context.Context) ([]string, error) {
	wanted := c.req.breadth() - 1
	if c.engine.LLM == nil || wanted == 0 || c.req.depth() < minDepthToPlan {
		return nil, nil
	}
	var queries []string
	_, err := c.llm().run(ctx, llmJob{
		timeShare: planTimeShare,
		fallback:  "only the question itself was searched",
		work: func(ctx context.Context, author generate.Author) (err error) {
			queries, err = author.Plan(ctx, c.question, wanted)
			return err
		},
	})
	return slices.DeleteFunc(queries, func(query string) bool { return query == c.question }), err
}

// openCorpora brings each corpus up to date, and leaves out of the run those that cannot be searched.
func (c *collector) openCorpora(ctx context.Context) error {
	var opened []Corpus
	for _, corpus := range c.corpora {
		usable, problems := corpus.Open(ctx, c.options.Thorough)
		if usable {
			c.waitForVectors(ctx, corpus)
			frequencies, err := corpus.Frequencies(ctx, c.ranker.Words())
			if err != nil {
				usable = false
				problems = append(problems, err)
			}
			c.ranker.AddFrequencies(frequencies)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, problem := range problems {
			c.progress.fail(corpus.Name(), "", problem)
		}
		if usable {
			opened = append(opened, corpus)
		}
	}
	c.corpora = opened
	return nil
}

// waitForVectors lets a small folder, or a few new files, be embedded before they are searched.
func (c *collector) waitForVectors(ctx context.Context, corpus Corpus) {
	ctx, cancel := withTimeShare(ctx, vectorsTimeShare)
	defer cancel()
	err := corpus.WaitForVectors(ctx)
	if err != nil && ctx.Err() == nil && !errors.Is(err, infer.ErrOff) {
		c.progress.fail(toolModels, "", err)
	}
}

// readKnown reads the request's urls, then what is to be revisited. These steps are on top of the request's depth.
func (c *collector) readKnown(ctx context.Context) error {
	stepsBefore := c.progress.usage.Steps
	if err := c.readGiven(ctx); err != nil {
		return err
	}
	if err := c.readAtOnce(ctx, c.revisitTargets()); err != nil {
		return err
	}
	c.progress.maxSteps += c.progress.usage.Steps - stepsBefore
	return nil
}

func (c *collector) readGiven(ctx context.Context) error {
	if c.req.Reading().Follow != "" {
		return c.follow(ctx)
	}
	return c.readAtOnce(ctx, c.givenTargets())
}

func (c *collector) urlTarget(url string) target {
	options := c.urlOptions
	options.Screenshot = slices.Contains(c.req.URLs, url)
	return target{hit: Hit{URL: url}, tool: toolURL, reader: webReader{pages: c.engine.Reader, options: options}}
}

func (c *collector) givenTargets() []target {
	var targets []target
	for _, url := range slices.Concat(c.req.URLs, c.req.Session.Pages) {
		if err := c.policy.checkURL(url); err != nil {
			c.progress.fail(toolURL, url, err)
		} else if c.markSeen(url) {
			targets = append(targets, c.urlTarget(url))
		}
	}
	return targets
}

// revisitTargets leaves out what was found by a source that the run no longer searches.
func (c *collector) revisitTargets() []target {
	var targets []target
	sources := c.sources()
	for _, ref := range c.options.Revisit {
		at := slices.Index(namesOf(sources), ref.Tool)
		if at < 0 {
			continue
		}
		t := newTarget(sources[at], Hit{URL: ref.URL})
		isInScope := t.corpus == nil || t.corpus.Has(ref.URL)
		if isInScope && c.markSeen(ref.URL) {
			targets = append(targets, t)
		}
	}
	return targets
}

// markSeen reports whether the run meets this document for the first time.
func (c *collector) markSeen(url string) (isNew bool) {
	// In a file's name, # starts no fragment.
	if !isLocalURL(url) {
		url, _, _ = strings.Cut(url, "#")
	}
	isNew = !c.seen[url]
	c.seen[url] = true
	return isNew
}
