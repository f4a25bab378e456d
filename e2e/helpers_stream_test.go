package e2e

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// streamEvent is a server-sent event. A comment has only data.
type streamEvent struct {
	id   string
	name string
	data string
}

// eventStream reads server-sent events as they come.
type eventStream struct {
	t     testing.TB
	body  io.Closer
	lines *bufio.Scanner
}

// openStream is request for a route that answers with server-sent events.
func (a *apiClient) openStream(route string, body any, headers ...string) *eventStream {
	a.t.Helper()
	raw, err := a.send(route, body, headers...)
	must(a.t, err)
	a.t.Cleanup(func() { _ = raw.Body.Close() })
	return newEventStream(a.t, raw)
}

func newEventStream(t testing.TB, raw *http.Response) *eventStream {
	t.Helper()
	assertEqual(t, "Content-Type", raw.Header.Get("Content-Type"), "text/event-stream")
	return &eventStream{t: t, body: raw.Body, lines: bufio.NewScanner(raw.Body)}
}

// next returns the next event or comment, or the zero value when the server has ended the stream.
func (s *eventStream) next() streamEvent {
	s.t.Helper()
	var event streamEvent
	for s.lines.Scan() && s.lines.Text() != "" {
		field, value, _ := strings.Cut(s.lines.Text(), ": ")
		switch field {
		case "id":
			event.id = value
		case "event":
			event.name = value
		case "data", "":
			event.data = value
		default:
			s.t.Errorf("the stream has an unknown field: %s", s.lines.Text())
		}
	}
	must(s.t, s.lines.Err())
	return event
}

// take returns the next n events or comments.
func (s *eventStream) take(n int) []streamEvent {
	s.t.Helper()
	var events []streamEvent
	for range n {
		events = append(events, s.next())
	}
	return events
}

// readToEnd returns the remaining events, without comments.
func (s *eventStream) readToEnd() []streamEvent {
	s.t.Helper()
	var events []streamEvent
	for {
		event := s.next()
		if event == (streamEvent{}) {
			return events
		}
		if event.name != "" {
			events = append(events, event)
		}
	}
}

// eventNames lists the events' names, and gives a name that repeats in a row only once.
func eventNames(events []streamEvent) []string {
	var names []string
	for _, event := range events {
		names = append(names, event.name)
	}
	return slices.Compact(names)
}
