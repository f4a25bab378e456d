package research

import (
	"cmp"
	"context"
	"slices"

	"krawl/internal/engine/rank"
	"krawl/internal/engine/report"
	"krawl/internal/text/passage"
)

// Collection is what the first stage of a run found.
type Collection struct {
	// Queries are those of the first round.
	Queries   []string
	Following Following

	engine   *Engine
	req      Request
	question string // what is searched for
	// isRestated says that the LLM has made question of a follow-up.
	isRestated bool
	progress   *progress

	searched  []Source // those that answered
	hits      int      // of all searches, read or not
	documents []*collected

	ranker *rank.Ranker
}

// collected is what a run keeps of a document that it read.
type collected struct {
	source report.Source
	// info's URL has the secrets that the source's lacks, which may be all that tells two pages apart.
	info       *passage.Info
	corpus     Corpus // nil for a web page
	candidates *rank.Candidates
	// load is set if the document was skipped.
	load func(context.Context) (*collected, error)
}

// title is the document's title, or else its URL.
func (d *collected) title() string {
	return cmp.Or(d.source.Title, d.source.URL.String())
}

// Rank is the second stage of a run: it orders the passages that were collected.
func (c *Collection) Rank(ctx context.Context) (rank.Ranking, error) {
	if err := c.loadSkipped(ctx); err != nil {
		return rank.Ranking{}, err
	}
	given := 0 // the request's urls, which were read first
	for _, doc := range c.documents {
		if doc.source.Tool == toolURL {
			given++
		}
	}
	ranking, err := c.ranker.RankOrSummarise(ctx, c.candidates(), given)
	if failure := c.ranker.ModelsError(); failure != nil {
		c.progress.fail(toolModels, "", failure)
	}
	return ranking, err
}

func (c *Collection) candidates() []*rank.Candidates {
	candidates := make([]*rank.Candidates, len(c.documents))
	for i, doc := range c.documents {
		candidates[i] = doc.candidates
	}
	return candidates
}

// add keeps a document, unless another with its URL was kept: two URLs may redirect to one page.
func (c *Collection) add(doc *collected) {
	if !slices.ContainsFunc(c.documents, func(other *collected) bool { return other.info.URL == doc.info.URL }) {
		c.documents = append(c.documents, doc)
	}
}

func (c *Collection) addSearched(source Source) {
	if !slices.Contains(c.searched, source) {
		c.searched = append(c.searched, source)
	}
}

// Searched lists the sources that answered a search, and those that did not.
func (c *Collection) Searched() (answered, failed []string) {
	answered = namesOf(c.searched)
	for _, failure := range c.progress.failures {
		isSearch := failure.URL.IsZero() && isOfSource(failure)
		if isSearch && !slices.Contains(answered, failure.Tool) {
			failed = append(failed, failure.Tool)
		}
	}
	return answered, slices.Compact(failed)
}

// stepsLeft is how many steps collecting may still take. Some are kept back for the model's part in the report.
func (c *Collection) stepsLeft() int {
	left := c.progress.maxSteps - c.progress.usage.Steps
	if c.engine.LLM == nil {
		return left
	}
	modelCalls := 3
	if c.req.OutputSchema != nil {
		modelCalls += 2
	}
	return left - min(modelCalls, c.req.depth()/2)
}
