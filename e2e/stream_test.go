package e2e

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// sent is a server-sent event. A comment has only data.
type sent struct{ id, name, data string }

type stream struct {
	io.Closer
	lines *bufio.Scanner
}

func (a api) stream(route, body string, headers ...string) *stream {
	a.t.Helper()
	response, err := a.send(route, body, headers...)
	must(a.t, err)
	a.t.Cleanup(func() { _ = response.Body.Close() })
	equal(a.t, "type", response.Header.Get("Content-Type"), "text/event-stream")
	return &stream{response.Body, bufio.NewScanner(response.Body)}
}

// next returns the zero event at the end.
func (s *stream) next() (e sent) {
	for s.lines.Scan() && s.lines.Text() != "" {
		field, value, _ := strings.Cut(s.lines.Text(), ": ")
		*map[string]*string{"id": &e.id, "event": &e.name, "data": &e.data, "": &e.data}[field] = value
	}
	return e
}

func (s *stream) rest() (events []sent) {
	for e := s.next(); e != (sent{}); e = s.next() {
		if e.name != "" {
			events = append(events, e)
		}
	}
	return events
}

func namesOf(events []sent) (names []string) {
	for _, e := range events {
		names = append(names, e.name)
	}
	return slices.Compact(names)
}

func TestStream(t *testing.T) {
	t.Parallel()
	s := start(t)
	events := s.stream("POST /research", object("query", question, "mode", "quick")).rest()
	same(t, "events", namesOf(events), "session", "plan", "query", "source", "report_chunk", "result", "done")
	r := decode[result](t, []byte(events[len(events)-2].data))
	equal(t, "session", events[0].data, `{"session_id":"`+r.TaskID+`"}`)
	equal(t, "query", fieldsOf(t, events[2].data), "query tool")
	equal(t, "source", fieldsOf(t, events[3].data), "title tool url")
	var report string
	for _, e := range events {
		if e.name == "report_chunk" {
			report += decode[struct{ Text string }](t, []byte(e.data)).Text
		}
	}
	equal(t, "the chunks", report, r.Markdown)
	for i, e := range events {
		same(t, "after "+e.id, s.stream("GET /tasks/"+r.TaskID+"/events", "", "Last-Event-ID", e.id).rest(), events[i+1:]...)
	}

	failed := s.stream("POST /research", object("query", "Who composed Zaubergarten?")).rest()
	same(t, "a failure's end", namesOf(failed[len(failed)-2:]), "error", "done")
	equal(t, "error", decode[task](t, []byte(failed[len(failed)-2].data)).Error, "no_evidence")
	s.do("POST /research", `{}`).refused(http.StatusUnprocessableEntity, "query")
	s.do("GET /tasks/unknown/events", "").refused(http.StatusNotFound)
}

func TestStreamIsLiveAndHangingUpStopsNothing(t *testing.T) {
	t.Parallel()
	s, quick, slow := start(t), newSite(t, fact), newGate(t)
	live := s.stream("POST /research", object("query", question, "urls", []string{quick.URL, slow.URL}))
	same(t, "while it runs", namesOf([]sent{live.next(), live.next(), live.next()}), "session", "plan", "source")
	equal(t, "in silence, a comment", live.next(), sent{data: "still working"})
	must(t, live.Close())
	slow.open()
	equal(t, "status", s.ended(s.tasks()[0].ID).Status, "completed")
}
