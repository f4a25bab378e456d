package research

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"krawl/internal/fetch"
	"krawl/internal/source"
)

const (
	concurrentReads = 16
	// heldBytes bounds the text that a run keeps of its urls.
	heldBytes = 64 << 20
)

// analysing admits, across all runs, as many pages as there are cores to work
// on them: a page's terms take several times the memory of its text.
var analysing = make(chan struct{}, runtime.GOMAXPROCS(0))

// fetched is the outcome of reading one of a request's urls.
type fetched struct {
	position int
	reading  *reading // nil if it was not read
	err      error    // why it cannot be used
}

// readURLs reads the request's urls. What it leaves in the run does not depend
// on the order in which they answer.
func (r *run) readURLs(ctx context.Context) error {
	var urls []string
	for _, url := range r.req.URLs {
		if address, _, _ := strings.Cut(url, "#"); !r.seen[address] {
			r.seen[address] = true
			urls = append(urls, url)
		}
	}
	errs := make([]error, len(urls))
	queue := make(chan int, len(urls))
	for i, url := range urls {
		if errs[i] = r.policy.admitURL(url); errs[i] == nil {
			queue <- i
		}
	}
	close(queue)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pending, results := len(queue), make(chan fetched)
	for range min(pending, concurrentReads) {
		go func() {
			for i := range queue {
				result := fetched{position: i}
				result.err = contain(func() (err error) {
					result.reading, err = r.fetch(ctx, urls[i])
					return err
				})
				select {
				case results <- result:
				case <-ctx.Done():
					return
				}
			}
		}()
	}

	var held shelf
	for range pending {
		var result fetched
		select {
		case result = <-results:
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		step := Step{Kind: StepRead, Tool: toolURL, URL: urls[result.position]}
		if result.reading != nil {
			step.Title = result.reading.source.Title
			r.sourcesRead++
		}
		if errs[result.position] = result.err; result.err == nil {
			r.question.observe(result.reading.counts, result.reading.total)
			held.add(result)
		}
		r.step(step)
	}
	r.readings = held.readings()
	for i, err := range errs {
		if err != nil {
			r.failures = append(r.failures, Failure{Tool: toolURL, URL: urls[i], Error: err.Error()})
		}
	}
	return nil
}

// fetch runs beside others, and changes nothing in the run.
func (r *run) fetch(ctx context.Context, url string) (*reading, error) {
	page, err := r.engine.Reader.Read(ctx, url, fetch.Options{})
	if err != nil {
		return nil, err
	}
	if err := r.policy.admitURL(page.URL); err != nil { // it may have redirected
		return nil, err
	}
	select {
	case analysing <- struct{}{}:
		defer func() { <-analysing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return r.question.read(source.NewPage(page.URL, page.Document), toolURL, r.engine.now()), r.policy.admitDate(page.Document.Published)
}

// shelf holds the most promising pages that fit in heldBytes.
type shelf struct {
	pages  []fetched // best first
	bytes  int
	cutoff *fetched // the best that was dropped; nothing worse is taken after it
}

func morePromising(a, b fetched) int {
	return cmp.Or(cmp.Compare(b.reading.promise, a.reading.promise), cmp.Compare(a.position, b.position))
}

func (s *shelf) add(page fetched) {
	if len(page.reading.parts) == 0 || s.cutoff != nil && morePromising(page, *s.cutoff) > 0 {
		return
	}
	at, _ := slices.BinarySearchFunc(s.pages, page, morePromising)
	s.pages = slices.Insert(s.pages, at, page)
	s.bytes += len(page.reading.source.Text)
	for s.bytes > heldBytes && len(s.pages) > 1 {
		last := len(s.pages) - 1
		dropped := s.pages[last]
		s.pages = slices.Delete(s.pages, last, last+1)
		s.bytes -= len(dropped.reading.source.Text)
		s.cutoff = &dropped
	}
}

// readings returns the pages in the request's order, each address once.
func (s *shelf) readings() []*reading {
	slices.SortFunc(s.pages, func(a, b fetched) int { return cmp.Compare(a.position, b.position) })
	var readings []*reading
	for _, page := range s.pages {
		if !slices.ContainsFunc(readings, func(r *reading) bool { return r.source.URL == page.reading.source.URL }) {
			readings = append(readings, page.reading)
		}
	}
	return readings
}
