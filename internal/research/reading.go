package research

import (
	"cmp"
	"slices"
	"time"

	"krawl/internal/chrono"
	"krawl/internal/source"
	"krawl/internal/words"
)

// partsKept bounds what a long page leaves for ranking.
const partsKept = 12

// reading is what a run keeps of a page: its text, and its best parts.
type reading struct {
	source   Source
	language words.Language
	subjects []string
	parts    []*part
	counts   []int   // of the page's parts that hold each word of the question
	total    int     // the page's parts
	promise  float64 // the share of the question in its best part

	named float64 // the share of the question that is this page's name
}

// part is a source.Part, matched against the question.
type part struct {
	reading  *reading
	heading  string
	context  match // its title and headings
	match    match // those and all its passages
	passages []*passage

	fit     float64 // how well it answers alone
	chain   float64 // how well it answers with its partner
	partner *part
}

// passage is a source.Passage, matched against the question.
type passage struct {
	source.Passage
	part    *part
	match   match
	phrases match
	opening bool // of its page

	mentions []*reading
	fit      float64
	score    float64
}

// read matches a page against the question. It changes neither.
func (q *question) read(page *source.Page, tool string, at time.Time) *reading {
	r := &reading{
		source: Source{
			URL: page.URL, Title: page.Title, Tool: tool, SHA256: page.SHA256, Text: page.Text,
			FetchedAt: chrono.At(at), PublishedAt: chrono.At(page.Published),
		},
		language: page.Language, subjects: page.Subjects, counts: make([]int, len(q.words)), total: len(page.Parts),
	}
	m := q.matcher(page.Language)
	matches := make([]match, len(page.Parts))
	for i, p := range page.Parts {
		matches[i] = make(match, len(q.words))
		m.mark(matches[i], p.Context)
		for _, passage := range p.Passages {
			m.mark(matches[i], passage.Terms)
		}
		for word, value := range matches[i] {
			r.counts[word] += int(value)
		}
	}

	// Among many parts that hold the same words, one that has them in a single passage is best.
	w := q.weigh(r.counts, r.total)
	promise, scratch := make([]float64, len(page.Parts)), make(match, len(q.words))
	var order []int
	for i, p := range page.Parts {
		share := w.of(matches[i])
		if share == 0 && (i > 0 || tool == toolURL) {
			continue
		}
		order = append(order, i)
		for _, passage := range p.Passages {
			clear(scratch)
			m.mark(scratch, passage.Terms)
			promise[i] = max(promise[i], share+w.of(scratch))
		}
		r.promise = max(r.promise, promise[i])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(promise[b], promise[a]) })
	order = order[:min(len(order), partsKept)]
	slices.Sort(order)

	opening := page.Opening()
	for _, i := range order {
		from := page.Parts[i]
		p := &part{reading: r, heading: from.Heading, context: make(match, len(q.words)), match: matches[i]}
		m.mark(p.context, from.Context)
		for j, original := range from.Passages {
			s := &passage{Passage: original, part: p, match: make(match, len(q.words)), phrases: m.phrases(original.Terms), opening: &from.Passages[j] == opening}
			m.mark(s.match, s.Terms)
			p.passages = append(p.passages, s)
		}
		r.parts = append(r.parts, p)
	}
	return r
}
