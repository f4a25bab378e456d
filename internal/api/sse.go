package api

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

const (
	// heartbeat keeps proxies from closing a stream that is silent.
	heartbeat = 10 * time.Second
	// writePatience is how long a client may leave an event unread.
	writePatience = time.Minute
)

// events writes server-sent events, numbered from 1. A write that fails ends the
// request's context, so none returns an error.
type events struct {
	mu          sync.Mutex
	w           http.ResponseWriter // nil once closed
	silence     *time.Timer
	sent, after int
}

// openEvents starts a stream that leaves out the events up to after.
func openEvents(h huma.Context, after int) *events {
	_, w := humago.Unwrap(h)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	e := &events{w: w, after: after}
	e.mu.Lock()
	e.silence = time.AfterFunc(heartbeat, func() { e.write(": still working\n\n") })
	e.mu.Unlock()
	e.write("")
	return e
}

func (e *events) send(name string, data any) {
	if e.sent++; e.sent > e.after {
		line, _ := json.Marshal(data) // Krawl's own types always encode, on one line
		e.write(fmt.Sprintf("id: %d\nevent: %s\ndata: %s\n\n", e.sent, name, line))
	}
}

func (e *events) write(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.w == nil {
		return
	}
	control := http.NewResponseController(e.w)
	_ = control.SetWriteDeadline(time.Now().Add(writePatience))
	_, _ = io.WriteString(e.w, text)
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
	e.silence.Reset(heartbeat)
}

func (e *events) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.silence.Stop()
	e.w = nil
}
