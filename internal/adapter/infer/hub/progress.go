package hub

import (
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	logInterval  = 10 * time.Second
	drawInterval = 200 * time.Millisecond
	barCells     = 24
	lineWidth    = 64
)

// progress shows a folder's downloads: on a terminal as one bar for all, and otherwise in the log.
type progress struct {
	log      *slog.Logger
	terminal io.Writer

	mu      sync.Mutex
	active  []*meter
	drawnAt time.Time
}

// meter follows one model's download. It says nothing until the first bytes arrive.
type meter struct {
	*progress

	model    Model
	finished int64 // bytes in the files that are whole
	done     int64
	loggedAt time.Time // zero before the first bytes
}

func (p *progress) newMeter(model Model) *meter { return &meter{progress: p, model: model} }

// update notes how many bytes the present file has.
func (m *meter) update(fileBytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.done = m.finished + fileBytes
	if m.loggedAt.IsZero() {
		m.loggedAt = now
		m.active = append(m.active, m)
		m.log.Info("downloading a model", "model", m.model.Name(), "size", FormatSize(m.model.Size()))
	}
	switch {
	case m.terminal != nil && now.Sub(m.drawnAt) >= drawInterval:
		m.drawnAt = now
		m.draw(m.bar())
	case m.terminal == nil && now.Sub(m.loggedAt) >= logInterval:
		m.loggedAt = now
		m.log.Info("still downloading a model", "model", m.model.Name(), "percent", 100*m.done/m.model.Size())
	}
}

func (m *meter) finishFile(file File) { m.finished += file.Size }

func (m *meter) waitForHub(reason error, wait time.Duration) {
	m.log.Info("waiting for the hub", "model", m.model.Name(), "reason", reason, "wait", wait.String())
}

// finish ends a download that succeeded.
func (m *meter) finish() {
	m.stop()
	m.log.Info("downloaded a model", "model", m.model.Name())
}

// stop takes the download out of the bar.
func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.Index(m.active, m)
	if i < 0 {
		return
	}
	m.active = slices.Delete(m.active, i, i+1)
	if m.terminal != nil {
		m.draw("")
	}
}

func (p *progress) bar() string {
	var done, total int64
	for _, m := range p.active {
		done += m.done
		total += m.model.Size()
	}
	filled := strings.Repeat("=", int(barCells*done/total))
	return fmt.Sprintf("Downloading [%-*s] %s of %s", barCells, filled, FormatSize(done), FormatSize(total))
}

// draw leaves the cursor at the start of the line, so that a line of the log replaces the bar.
func (p *progress) draw(line string) { fmt.Fprintf(p.terminal, "%-*s\r", lineWidth, line) }

// FormatSize returns a size for people, such as "91 MB".
func FormatSize(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
