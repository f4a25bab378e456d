package research

import (
	"cmp"
	"context"
	"slices"

	"krawl/internal/adapter/index"
)

const (
	// corpusMatches is how many passages a search takes by words, and how many by meaning.
	corpusMatches = 30
	// corpusHits is how many of their documents are read for the question itself.
	corpusHits = 20
	// plannedHits and leadHits are the same for other queries, which take as many passages.
	plannedHits = 8
	leadHits    = 5
	// matchesPerHit is how many passages a thorough search asks for, for each document that it could read.
	matchesPerHit = 6
)

// corpusHit is a document, and those of its passages that a search found.
type corpusHit struct {
	url     string
	matches []index.Match
	score   float64
}

// searchCorpus makes one search, and reads its hits until lastStep. A corpus answers at once
// and for free, so nothing runs side by side, and the journal does not keep the hits.
func (c *collector) searchCorpus(ctx context.Context, corpus Corpus, text string, lastStep int) error {
	query, maxHits := c.corpusQuery(ctx, corpus, text, lastStep)
	results, searchErr := corpus.Search(ctx, query)
	if err := ctx.Err(); err != nil {
		return err
	}
	step := Step{Kind: StepSearch, Tool: corpus.Name(), Query: text}
	if searchErr != nil {
		step.Error = searchErr.Error()
		c.progress.fail(corpus.Name(), "", searchErr)
	} else {
		c.addSearched(corpus)
	}
	if err := c.progress.record(ctx, step); err != nil {
		return err
	}
	c.sent[text] = true

	hits := hitsOf(results, c.options.Thorough)
	c.hits += min(len(hits), maxHits)
	var targets []target
	for position, hit := range hits {
		if c.seen[hit.url] {
			c.addMatches(corpus, hit)
		} else if position < maxHits && len(targets) < c.stepsUntil(lastStep) {
			c.markSeen(hit.url)
			t := newTarget(corpus, Hit{URL: hit.url})
			t.matches = hit.matches
			targets = append(targets, t)
		}
	}
	return c.readInTurn(ctx, targets)
}

// corpusQuery returns the search for a text, and how many of its hits may be read. A lead is
// names, which words find better than meaning does.
func (c *collector) corpusQuery(ctx context.Context, corpus Corpus, text string, lastStep int) (index.Query, int) {
	query := index.Query{Text: text, Limit: leadHits, Since: c.policy.since}
	if !slices.Contains(c.firstQueries(), text) {
		return query, leadHits
	}
	query.Vectors = c.ranker.Vectors(ctx, text, corpus.Families())
	switch {
	case text != c.question && text != c.inContext:
		query.Limit = plannedHits
		return query, plannedHits
	case c.options.Thorough:
		maxHits := len(c.seen) + c.stepsUntil(lastStep) // so that a new document need not beat the known ones
		query.Limit = matchesPerHit * maxHits
		return query, maxHits
	}
	query.Limit = corpusMatches
	return query, corpusHits
}

// hitsOf groups a search's passages by document, best first by reciprocal rank fusion. With wordsFirst,
// what only meaning found comes last, so that the same documents are read whether or not vectors are done.
func hitsOf(results index.Results, wordsFirst bool) []*corpusHit {
	const (
		rankOffset = 5
		tieBreaker = 1e-6
	)
	var hits []*corpusHit
	byURL := map[string]*corpusHit{}
	add := func(matches []index.Match, weight float64) {
		counted := map[string]bool{}
		for position, match := range matches {
			url := match.Doc.URL
			if byURL[url] == nil {
				byURL[url] = &corpusHit{url: url}
				hits = append(hits, byURL[url])
			}
			byURL[url].matches = append(byURL[url].matches, match)
			if !counted[url] {
				byURL[url].score += weight / float64(rankOffset+position)
			}
			counted[url] = true
		}
	}
	add(results.Named, 1)
	add(results.ByWords, 1)
	meaningWeight := 1.0
	if wordsFirst {
		meaningWeight = tieBreaker
	}
	for _, matches := range results.ByMeaning {
		add(matches, meaningWeight)
	}
	slices.SortStableFunc(hits, func(a, b *corpusHit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// addMatches adds a hit's passages to its document, if that was read already and has not changed since.
func (c *collector) addMatches(corpus Corpus, hit *corpusHit) {
	at := slices.IndexFunc(c.documents, func(doc *collected) bool {
		return doc.info.URL == hit.url && doc.corpus == corpus
	})
	if at < 0 {
		return
	}
	doc := c.documents[at]
	for _, match := range hit.matches {
		if match.Doc.SHA256 == doc.info.SHA256 {
			c.ranker.Add(doc.candidates, &match.Passage, match.Vector)
		}
	}
}
