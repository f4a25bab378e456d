// Package render reads pages in the machine's own Chromium, for those that scripts draw.
//
// The browser starts on first need and stops when idle. Each read has a fresh profile, and all its traffic goes
// through a proxy that applies the address guard. The browser has no other way to the network.
package render

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"krawl/internal/platform/netguard"
)

const (
	maxTabs = 4
	// idleTime is how long the browser stays after its last read.
	idleTime = time.Minute
	// maxReads is how many reads one process makes, so that nothing piles up in it.
	maxReads = 200
	// readTimeout does not count the wait for a tab, or for the browser's start.
	readTimeout = 30 * time.Second
)

// Off is the value of Config.Program for no browser.
const Off = "off"

// Config holds what the operator may set.
type Config struct {
	// Program is a path, Off, or "" to look for Chrome or Chromium.
	Program   string
	NoSandbox bool
	// Timeout replaces readTimeout, if it is set.
	Timeout time.Duration
}

// Request is a page to read.
type Request struct {
	URL string
	// WaitFor is a CSS selector that must match before the page is read.
	WaitFor    string
	Screenshot bool
	MaxBytes   int
	// Allow is asked before the tab goes to a page. Its error is the read's.
	Allow func(ctx context.Context, url string) error
	// Own, if set, sends the page's requests to the URLs that IsOwn picks. So the browser never has their secrets.
	Own   http.RoundTripper
	IsOwn func(url string) bool
}

// Page is a page as its scripts left it.
type Page struct {
	URL        string
	Status     int
	HTML       string
	Screenshot []byte // a PNG of its first screen, if one was asked for and could be taken
}

// ErrNotHTML reports a file, which is better read without a browser.
var ErrNotHTML = errors.New("the page is not HTML")

// UnavailableError reports that there is no browser to use, and says what the operator can do.
type UnavailableError struct{ reason string }

func (e *UnavailableError) Error() string { return e.reason }

// Browser is safe for concurrent use.
type Browser struct {
	config    Config
	transport *netguard.Transport
	userAgent string
	tabs      chan struct{}

	mu       sync.Mutex
	current  *process // nil while none runs
	stopping sync.WaitGroup
}

// New starts nothing yet.
func New(config Config, transport *netguard.Transport, userAgent string) *Browser {
	if config.Timeout == 0 {
		config.Timeout = readTimeout
	}
	return &Browser{config: config, transport: transport, userAgent: userAgent, tabs: make(chan struct{}, maxTabs)}
}

// Render reads a page. Its errors are sentences that never repeat the URL.
func (b *Browser) Render(ctx context.Context, request Request) (*Page, error) {
	program, err := b.config.findProgram()
	if err != nil {
		return nil, err
	}
	if err := request.Allow(ctx, request.URL); err != nil {
		return nil, err
	}
	select {
	case b.tabs <- struct{}{}:
		defer func() { <-b.tabs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	page, err := b.readOnce(ctx, program, request)
	if errors.Is(err, errCrashed) { // another page may have been the cause
		return b.readOnce(ctx, program, request)
	}
	return page, err
}

func (b *Browser) readOnce(ctx context.Context, program string, request Request) (*Page, error) {
	p, err := b.acquire(program)
	if err != nil {
		return nil, err
	}
	timeout := fmt.Errorf("the page did not finish in the browser within %s", b.config.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, b.config.Timeout, timeout)
	defer cancel()
	page, err := readInTab(ctx, p, b.transport, request)
	// After a hang it is not known what still runs in the process.
	b.release(p, errors.Is(context.Cause(ctx), timeout))
	return page, err
}

func (b *Browser) acquire(program string) (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if p := b.current; p != nil && (p.ctx.Err() != nil || p.reads >= maxReads) {
		b.retire(p)
	}
	if b.current == nil {
		p, err := startProcess(program, b.config.NoSandbox, b.userAgent)
		if err != nil {
			return nil, err
		}
		b.current = p
	}
	b.current.reads++
	b.current.users++
	return b.current, nil
}

func (b *Browser) release(p *process, isSuspect bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p.users--
	if isSuspect || p != b.current {
		b.retire(p)
		return
	}
	reads := p.reads
	time.AfterFunc(idleTime, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if p == b.current && p.reads == reads && p.users == 0 {
			b.retire(p)
		}
	})
}

// retire gives a process no more reads, and stops it if it has none. The caller holds mu.
func (b *Browser) retire(p *process) {
	if p == b.current {
		b.current = nil
	}
	if p.users == 0 {
		b.stopping.Go(p.stop)
	}
}

// Close stops the browser. No read may be under way.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		b.retire(b.current)
	}
	b.stopping.Wait()
}
