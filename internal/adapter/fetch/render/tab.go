package render

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"krawl/internal/platform/netguard"
)

const (
	pollInterval = 50 * time.Millisecond
	// quietTime is how long a page must load nothing and stay the same to count as drawn.
	quietTime = 400 * time.Millisecond
	// maxSettleTime is how long a page that never rests is given, once it has been parsed.
	maxSettleTime = 8 * time.Second
)

var errCrashed = errors.New("the browser crashed")

//go:embed page.js
var pageScript string

// tab is one read.
type tab struct {
	ctx     context.Context
	request Request
	fail    context.CancelCauseFunc
	frame   cdp.FrameID
	// ownBytes counts what Request.Own has loaded.
	ownBytes atomic.Int64

	mu          sync.Mutex
	loading     map[network.RequestID]bool
	lastLoad    time.Time
	response    *network.Response // of the main frame's latest page
	navigations int
	hasLeft     bool // the main frame has been to a page that is not its own
}

func readInTab(ctx context.Context, p *process, transport *netguard.Transport, request Request) (*Page, error) {
	readCtx, fail := context.WithCancelCause(p.ctx)
	defer fail(nil)
	defer context.AfterFunc(ctx, func() { fail(context.Cause(ctx)) })()
	proxy, err := startProxy(readCtx, transport, fail)
	if err != nil {
		return nil, fmt.Errorf("the browser's proxy did not start: %w", err)
	}
	tabCtx, closeTab := chromedp.NewContext(readCtx, chromedp.WithNewBrowserContext(
		func(params *target.CreateBrowserContextParams) {
			params.ProxyServer = proxy
			params.ProxyBypassList = proxyLoopbackToo
		}))
	defer closeTab()

	t := &tab{ctx: tabCtx, request: request, fail: fail, loading: map[network.RequestID]bool{}}
	result, err := t.read()
	switch {
	case err == nil:
		return result, nil
	case p.ctx.Err() != nil:
		return nil, errCrashed
	case readCtx.Err() != nil && !errors.As(err, new(notShownError)):
		return nil, context.Cause(readCtx)
	}
	return nil, err
}

func (t *tab) read() (*Page, error) {
	if err := t.prepare(); err != nil {
		return nil, fmt.Errorf("the browser could not open a tab: %w", err)
	}
	navigation, err := chromedp.Call(t.ctx, page.Navigate, page.NavigateParams{URL: t.request.URL})
	if err != nil {
		return nil, errors.New("the browser could not go to the page")
	}
	if navigation.IsDownload {
		return nil, ErrNotHTML
	}
	if failed := t.failedPage(); failed != nil {
		return failed, nil
	}
	if navigation.ErrorText != "" {
		return nil, fmt.Errorf("the browser could not load the page: %s", navigation.ErrorText)
	}
	if response := t.mainResponse(); response != nil && !strings.Contains(response.MimeType, "html") {
		return nil, ErrNotHTML
	}
	if err := t.waitUntilDrawn(); err != nil {
		return nil, err
	}
	if failed := t.failedPage(); failed != nil {
		return failed, nil
	}
	return t.capture()
}

func (t *tab) prepare() error {
	if err := chromedp.Do(t.ctx); err != nil {
		return err
	}
	own := chromedp.FromContext(t.ctx)
	t.frame = cdp.FrameID(own.Target.TargetID)
	if err := chromedp.Listen(t.ctx, t.handleEvent); err != nil {
		return err
	}
	_, err := chromedp.CallBrowser(t.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:         browser.SetDownloadBehaviorBehaviorDeny,
		BrowserContextID: own.BrowserContextID,
	})
	if err != nil {
		return err
	}
	pattern := &fetch.RequestPattern{URLPattern: "*"}
	if t.request.Own == nil {
		pattern.ResourceType = network.ResourceTypeDocument
	}
	_, err = chromedp.Call(t.ctx, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{pattern}})
	return err
}

// handleEvent must not block.
func (t *tab) handleEvent(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case *fetch.EventRequestPaused:
		go t.intercept(event)
	case *page.EventJavascriptDialogOpening:
		go t.dismissDialog()
	case *inspector.EventTargetCrashed:
		t.fail(errors.New("the page crashed the browser's tab, perhaps for lack of memory"))
	case *network.EventRequestWillBeSent:
		if mayBringText(event.Type) {
			t.loading[event.RequestID] = true
		}
	case *network.EventResponseReceived:
		if event.Type == network.ResourceTypeDocument && event.FrameID == t.frame {
			t.response = event.Response
		}
	case *network.EventLoadingFinished:
		t.endLoad(event.RequestID)
	case *network.EventLoadingFailed:
		t.endLoad(event.RequestID)
	}
}

func (t *tab) dismissDialog() {
	// If it fails, the read times out.
	_, _ = chromedp.Call(t.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
}

func mayBringText(kind network.ResourceType) bool {
	return kind == network.ResourceTypeXHR || kind == network.ResourceTypeFetch || kind == network.ResourceTypeScript
}

func (t *tab) endLoad(id network.RequestID) {
	if t.loading[id] {
		delete(t.loading, id)
		t.lastLoad = time.Now()
	}
}

func (t *tab) isNetworkQuiet() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.loading) == 0 && time.Since(t.lastLoad) >= quietTime
}

func (t *tab) mainResponse() *network.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.response
}

// failedPage returns a page with only its status, if the site answered with an error.
func (t *tab) failedPage() *Page {
	if response := t.mainResponse(); response != nil && response.Status >= 400 {
		return &Page{Status: int(response.Status)}
	}
	return nil
}

// progress is what the script's function of that name returns.
type progress struct {
	IsParsed bool `json:"isParsed"`
	IsLoaded bool `json:"isLoaded"`
	IsShown  bool `json:"isShown"`
	TextSize int  `json:"textSize"`
}

// notShownError reports that Request.WaitFor never matched.
type notShownError struct{}

func (notShownError) Error() string { return "nothing on the page came to match read.wait_for" }

func (t *tab) waitUntilDrawn() error {
	var last progress
	changedAt := time.Now()
	giveUpAt := time.Now().Add(maxSettleTime)
	for {
		select {
		case <-time.After(pollInterval):
		case <-t.ctx.Done():
			if last.IsParsed && !last.IsShown {
				return notShownError{}
			}
			return t.ctx.Err()
		}
		var now progress
		// It fails while the tab goes from one page to another.
		if err := t.call("progress", t.request.WaitFor, &now); err != nil {
			continue
		}
		if now != last {
			changedAt = time.Now()
		}
		last = now
		if !now.IsParsed || !now.IsShown {
			giveUpAt = time.Now().Add(maxSettleTime)
			continue
		}
		isAtRest := now.IsLoaded && time.Since(changedAt) >= quietTime && t.isNetworkQuiet()
		if isAtRest && now.TextSize > 0 || time.Now().After(giveUpAt) {
			return nil
		}
	}
}

// call runs one of the script's functions where the page's own scripts cannot interfere.
func (t *tab) call(function string, argument, result any) error {
	params := page.CreateIsolatedWorldParams{FrameID: t.frame, WorldName: "krawl"}
	world, err := chromedp.Call(t.ctx, page.CreateIsolatedWorld, params)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	expression := fmt.Sprintf("(() => {%s\nreturn JSON.stringify(%s(%s))})()", pageScript, function, encoded)
	inWorld := func(params *runtime.EvaluateParams) { params.ContextID = world.ExecutionContextID }
	answer, err := chromedp.Run(t.ctx, chromedp.Evaluate[string](expression, inWorld))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(answer), result)
}

func (t *tab) capture() (*Page, error) {
	var snapshot struct{ URL, HTML string }
	if err := t.call("snapshot", t.request.MaxBytes, &snapshot); err != nil {
		return nil, errors.New("the page could not be taken from the browser")
	}
	final, err := url.Parse(snapshot.URL)
	if err != nil || final.Scheme != "http" && final.Scheme != "https" {
		return nil, errors.New("the page sent the browser to one that could not be loaded")
	}
	if snapshot.HTML == "" || len(snapshot.HTML) > t.request.MaxBytes {
		return nil, fmt.Errorf("the page as it is drawn is larger than the limit of %d MiB", t.request.MaxBytes>>20)
	}
	final.User = nil
	result := &Page{URL: final.String(), Status: 200, HTML: snapshot.HTML}
	if t.request.Screenshot {
		ctx, cancel := context.WithTimeout(t.ctx, 5*time.Second)
		defer cancel()
		result.Screenshot, _ = chromedp.Run(ctx, chromedp.CaptureScreenshot()) // the text is enough
	}
	return result, nil
}
