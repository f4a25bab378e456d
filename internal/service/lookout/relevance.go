package lookout

import (
	"context"
	"slices"
	"strings"

	"krawl/internal/engine/change"
	"krawl/internal/engine/rank"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// relevantPassages returns those of a document that have a query's words, best first. A nil document has none.
func relevantPassages(query string, doc *document.Document) []string {
	if doc == nil {
		return nil
	}
	return rank.Relevant(query, passage.Split("", doc))
}

// facts returns the passages that bear on the query, where the lookout has a use for them.
// For a hit that has none by its words, they are those that answer it by their meaning.
func (s *sourceChecker) facts(ctx context.Context, doc *document.Document) (facts []string, byMeaning bool) {
	spec := s.check.spec
	if s.check.watchesAll(s.source.SourceRef) && len(spec.Sources) == 0 {
		return nil, false
	}
	passages := passage.Split("", doc)
	facts = rank.Relevant(spec.Query, passages)
	if len(facts) > 0 || s.source.IsRequestedURL() {
		return facts, false
	}
	return rank.NewTopic(spec.Query, s.check.models, doc).Answers(ctx, passages), true
}

// changeFilter picks the changes of a source that a lookout watches. The zero value keeps all.
type changeFilter struct {
	// byQuery, if set, says what bears on the query, and byLastQuery what bears on that of the last run.
	byQuery, byLastQuery func(change.Change) bool
	dropsRemoved         bool
}

// newChangeFilter returns the filter for a source that was before and is now, with these facts.
// A change counts only if both the last run and this one watch it: what an edit brought into
// view starts its baseline now.
func (s *sourceChecker) newChangeFilter(
	ctx context.Context,
	before, now *document.Document,
	facts []string,
) changeFilter {
	query := s.check.spec.Query
	last := s.check.last
	watchesAll := s.check.watchesAll(s.source.SourceRef)
	watchedAll := last.Everything && s.source.wasRequested || last.isFirstRun()
	sameQuery := last.Query == query

	var filter changeFilter
	if !watchesAll || !watchedAll && sameQuery {
		if watchesAll {
			facts = relevantPassages(query, now) // which may not have been needed so far
		}
		filter.byQuery = s.bearsOn(ctx, query, before, now, facts)
		// A service may give less of a record than it did, which removes nothing.
		filter.dropsRemoved = s.source.TextFromSearch
	}
	if !watchedAll && !sameQuery {
		filter.byLastQuery = s.bearsOn(ctx, last.Query, before, now, relevantPassages(last.Query, now))
	}
	return filter
}

func (f changeFilter) keeps(c change.Change) bool {
	if f.dropsRemoved && c.Kind == change.Removed {
		return false
	}
	if f.byQuery != nil && !f.byQuery(c) {
		return false
	}
	return f.byLastQuery == nil || f.byLastQuery(c)
}

// bearsOn returns a test of whether a change has a query's words, or else its meaning. facts are those of now.
func (s *sourceChecker) bearsOn(
	ctx context.Context, query string, before, now *document.Document, facts []string,
) func(change.Change) bool {
	inBefore := newPassageSet(relevantPassages(query, before))
	inNow := newPassageSet(facts)
	topic := rank.NewTopic(query, s.check.models, now, before)
	return func(c change.Change) bool {
		return inNow.overlaps(c.NewQuote) || inBefore.overlaps(c.OldQuote) || topic.Covers(ctx, lineOf(c))
	}
}

func lineOf(c change.Change) rank.Line {
	line := rank.Line{
		Context: c.Context(),
		Text:    c.Text,
		IsPrice: c.IsPrice(),
		IsState: c.IsPriceOrState() && !c.IsPrice(),
	}
	if c.Kind == change.Changed && c.OldQuote != c.NewQuote {
		line.Earlier = c.OldQuote
	}
	return line
}

// watchesAnything reports whether any line of a page bears on the query.
func (s *sourceChecker) watchesAnything(ctx context.Context, doc *document.Document) bool {
	topic := rank.NewTopic(s.check.spec.Query, s.check.models, doc)
	found := false
	change.Compare(nil, doc, change.Options{Matters: func(c change.Change) bool {
		found = found || topic.Covers(ctx, lineOf(c))
		return false
	}})
	return found
}

// asksAbout reports whether a changed line has a word of the query.
func (c *check) asksAbout(changed change.Change) bool {
	language := lang.Detect(changed.Text)
	terms := lang.Terms(changed.Text, language)
	return slices.ContainsFunc(lang.Query(c.spec.Query), func(word lang.Word) bool {
		return word.Class >= lang.Ordinary && slices.Contains(terms, word.Terms[language])
	})
}

// maxSearchedPassages is how many passages are searched for a part of a quote. The rest
// must match a sentence or a line whole, so that the work grows no faster than the page.
const maxSearchedPassages = 100

type passageSet struct {
	best  []string
	lines map[string]bool // of all
}

// newPassageSet takes passages best first.
func newPassageSet(passages []string) passageSet {
	set := passageSet{
		best:  passages[:min(len(passages), maxSearchedPassages)],
		lines: make(map[string]bool, len(passages)),
	}
	for _, text := range passages {
		for line := range strings.Lines(text) {
			set.lines[strings.TrimSpace(line)] = true
		}
	}
	return set
}

// overlaps reports whether a change's quote is in a passage, or contains one.
func (s passageSet) overlaps(quote string) bool {
	if quote == "" {
		return false
	}
	isLine := func(text string) bool { return s.lines[text] }
	if isLine(quote) || slices.ContainsFunc(lang.Sentences(quote), isLine) {
		return true
	}
	return slices.ContainsFunc(s.best, func(text string) bool {
		return strings.Contains(text, quote) || strings.Contains(quote, text)
	})
}
