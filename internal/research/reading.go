package research

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"krawl/internal/chrono"
	"krawl/internal/document"
	"krawl/internal/source"
	"krawl/internal/words"
)

// partsKept bounds what a long page leaves for ranking.
const partsKept = 12

// reading is what a run keeps of a page: its text, and its best parts.
type reading struct {
	source   Source
	packed   bytes.Buffer // the source's text, if it is long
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
	index    int   // of its first passage, among those kept of its page
	headed   match // its own heading
	context  match // its title and headings
	match    match // those and all its passages
	passages []*passage

	fit     float64 // how well it answers alone
	chain   float64 // how well it answers with its partner
	partner *part
	shared  []string // of all its passages
}

// passage is a source.Passage, matched against the question.
type passage struct {
	source.Passage
	part      *part
	match     match
	context   match // its part's, and what it refers back to
	phrases   match
	opening   bool // of its page
	suits     bool // it has the form of the answer, such as a number for "how many"
	index     int  // among those kept of its page
	continues bool // it refers back to the passage before

	names []string // of several words, and not in the question

	mentions []*reading // the pages that it names
	shared   []string   // those of its names that just one other page has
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
		m.mark(matches[i], p.Context...)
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

	index := 0
	for _, i := range order {
		p := &part{reading: r, match: matches[i], index: index}
		q.fill(p, page, page.Parts[i], m)
		r.parts = append(r.parts, p)
		index += len(p.passages)
	}
	r.pack()
	return r
}

// fill matches each passage of a part.
func (q *question) fill(p *part, page *source.Page, from source.Part, m *matcher) {
	p.heading, p.context = from.Heading, make(match, len(q.words))
	m.mark(p.context, from.Context...)
	opening := page.Opening()
	var lead *passage // announces the list or code that is being read
	p.headed = make(match, len(q.words))
	if heading := from.Context[len(from.Context)-1]; len(from.Context) > 1 && len(heading) > 0 {
		m.mark(p.headed, heading)
	}
	for i, original := range from.Passages {
		s := &passage{
			Passage: original, part: p, opening: &from.Passages[i] == opening, continues: i > 0 && words.RefersBack(original.Text),
			match: make(match, len(q.words)), context: p.context, phrases: m.phrases(original.Terms),
		}
		m.mark(s.match, s.Terms)
		s.suits, s.index = q.ask.MetBy(s.Whole), p.index+i
		if s.Kind == document.Paragraph {
			lead = nil
		} else if lead != nil {
			s.context = slices.Clone(p.context)
			m.mark(s.context, lead.Terms)
		}
		if s.LeadsIn() {
			lead = s
		}
		if s.continues {
			s.context = slices.Clone(p.context)
			m.mark(s.context, from.Passages[i-1].Terms)
		}
		s.names = slices.DeleteFunc(words.Names(s.Text, page.Language), func(name string) bool {
			return !strings.Contains(name, " ") || strings.Contains(q.text, name)
		})
		p.passages = append(p.passages, s)
	}
}
