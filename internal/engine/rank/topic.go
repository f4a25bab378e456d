package rank

import (
	"context"
	"errors"
	"slices"
	"strings"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

const (
	// minTopicCosine is how close a line must be to a query to bear on it. It is low, since a miss costs most.
	minTopicCosine = 0.3
	// minHeadingCosine is the same for a heading below the page's title, whose few words share less with any query.
	minHeadingCosine = 0.18
	// maxTopicLines is how many lines one Topic has the model read.
	maxTopicLines = 200
	maxLineChars  = 400
)

// A price or a state says little in words, so a query is known to ask for one by these.
var (
	priceTerms = lang.Set(`price cost cheap cheaper expensive fee discount sale much pay preis kostet prix coûte precio`)
	stateTerms = lang.Set(`stock restock available availability sold buy order status down outage open lager verfügbar
		lieferbar disponible`)
)

// Line is a line of a page, as a Topic judges it.
type Line struct {
	Context string // what it is about: its headings and its subject
	Text    string
	Earlier string // what it said before, if it changed
	IsPrice bool
	IsState bool // such as "Sold out", or a button
}

// Topic says which lines of a page bear on a standing query, by their meaning. It is not safe for concurrent use.
type Topic struct {
	query  string
	title  string
	models infer.Provider
	family infer.Family
	// names are those of the query that pick out a part of the page.
	names                []string
	asksPrice, asksState bool

	linesLeft int
}

// NewTopic returns the Topic of a query on the versions of a page, any of which may be nil.
func NewTopic(query string, models infer.Provider, versions ...*document.Document) *Topic {
	t := &Topic{query: query, models: models, linesLeft: maxTopicLines}
	versions = slices.DeleteFunc(versions, func(doc *document.Document) bool { return doc == nil })
	if len(versions) > 0 {
		t.title = versions[0].Title
	}
	if !lang.IsEnglish(query) || len(versions) > 0 && !lang.IsEnglish(versions[0].Text) {
		t.family = infer.Multilingual
	}
	for token := range lang.Tokens(strings.ToLower(query), lang.Words) {
		word := strings.TrimSuffix(token.Text, "s")
		t.asksPrice = t.asksPrice || priceTerms[word] || priceTerms[token.Text]
		t.asksState = t.asksState || stateTerms[word] || stateTerms[token.Text]
	}
	for _, word := range lang.Query(query) {
		name := strings.ToLower(word.Text)
		picksPart := func(doc *document.Document) bool {
			return !strings.Contains(strings.ToLower(doc.Title), name) && strings.Contains(strings.ToLower(doc.Text), name)
		}
		if word.Class == lang.Name && slices.ContainsFunc(versions, picksPart) {
			t.names = append(t.names, name)
		}
	}
	return t
}

// Covers reports whether a line bears on the query. So does any that the model fails to read, or has no time for.
func (t *Topic) Covers(ctx context.Context, line Line) bool {
	all := strings.ToLower(line.Context + " " + line.Text + " " + line.Earlier)
	isNamed := func(name string) bool { return strings.Contains(all, name) }
	switch {
	case len(t.names) > 0 && !slices.ContainsFunc(t.names, isNamed):
		return false
	case line.IsPrice && t.asksPrice, line.IsState && t.asksState:
		return true
	}
	texts := []string{line.Text, line.Context + ": " + line.Text}
	if line.Earlier != "" {
		texts = append(texts, line.Earlier)
	}
	firstHeading := len(texts)
	// A heading alone may say what an entry is, as "Open positions" does of a job's title.
	if len(line.Text) < maxLineChars/4 {
		texts = append(texts, strings.Split(line.Context, " > ")...)
	}
	cosines, err := t.cosines(ctx, texts)
	if errors.Is(err, infer.ErrOff) {
		return false
	}
	if err != nil {
		return true
	}
	for i, cosine := range cosines {
		isSubheading := i >= firstHeading && !strings.Contains(t.title, texts[i])
		if cosine >= minTopicCosine || isSubheading && cosine >= minHeadingCosine {
			return true
		}
	}
	return false
}

var errNoTime = errors.New("too many lines to read")

func (t *Topic) cosines(ctx context.Context, texts []string) ([]float64, error) {
	embedder, err := t.models.Embedder(ctx, t.family)
	if err != nil {
		return nil, err
	}
	if t.linesLeft == 0 {
		return nil, errNoTime
	}
	t.linesLeft--
	inputs := []string{t.query}
	for _, text := range texts {
		inputs = append(inputs, textutil.Cut(text, maxLineChars))
	}
	vectors, err := embedder.Embed(ctx, inputs)
	if err != nil {
		return nil, err
	}
	cosines := make([]float64, len(texts))
	for i, vector := range vectors[1:] {
		cosines[i] = dot(vectors[0], vector)
	}
	return cosines, nil
}

// Answers returns the sentences of the passage that answers the query in other words, if one of a page's first does.
func (t *Topic) Answers(ctx context.Context, doc *passage.Document) (sentences []string) {
	const maxPassages = 24
	var texts []string
	for i := range min(len(doc.Passages), maxPassages) {
		texts = append(texts, doc.Passages[i].WithContext())
	}
	if len(texts) == 0 {
		return nil
	}
	cosines, err := t.cosines(ctx, texts)
	if err != nil || slices.Max(cosines) < minTopicCosine {
		return nil
	}
	best := &doc.Passages[slices.Index(cosines, slices.Max(cosines))]
	reranker, err := t.models.Reranker(ctx, t.family)
	if err != nil {
		return nil
	}
	logits, err := reranker.Score(ctx, t.query, []string{best.WithContext()})
	if err != nil || logits[0] < 0 {
		return nil
	}
	for _, s := range best.Sentences {
		sentences = append(sentences, best.TextOf(s))
	}
	return sentences
}
