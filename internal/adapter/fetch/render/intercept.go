package render

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// maxNavigations bounds a read's redirects, by HTTP and by scripts.
const maxNavigations = 15

// intercept lets a paused request go on, answers it, or fails it.
func (t *tab) intercept(paused *fetch.EventRequestPaused) {
	if paused.FrameID == t.frame && paused.ResourceType == network.ResourceTypeDocument {
		if err := t.checkNavigation(paused.Request.URL); err != nil {
			t.fail(err)
			return
		}
	}
	// A call fails only if the request or the tab has gone.
	if !t.isOwn(paused) {
		_, _ = chromedp.Call(t.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID})
		return
	}
	answer, err := t.sendOwn(paused)
	if err != nil {
		params := fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonConnectionFailed}
		_, _ = chromedp.Call(t.ctx, fetch.FailRequest, params)
		return
	}
	_, _ = chromedp.Call(t.ctx, fetch.FulfillRequest, answer)
}

func (t *tab) checkNavigation(url string) error {
	t.mu.Lock()
	t.navigations++
	navigations := t.navigations
	t.hasLeft = t.hasLeft || t.request.Own != nil && !t.request.IsOwn(url)
	t.mu.Unlock()
	switch {
	case navigations == 1:
		return nil // it was allowed before the tab was opened
	case navigations > maxNavigations:
		return fmt.Errorf("the page sent the browser on more than %d times", maxNavigations)
	}
	return t.request.Allow(t.ctx, url)
}

// isOwn picks the requests that the page makes of its own origin. Another site's frame gets no secrets sent for it.
func (t *tab) isOwn(paused *fetch.EventRequestPaused) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.request.Own == nil || t.hasLeft || !t.request.IsOwn(paused.Request.URL) {
		return false
	}
	referer, _ := paused.Request.Headers["Referer"].(string)
	return paused.FrameID == t.frame || t.request.IsOwn(referer)
}

// sendOwn makes one request in the browser's place. The browser follows a redirect itself.
func (t *tab) sendOwn(paused *fetch.EventRequestPaused) (fetch.FulfillRequestParams, error) {
	answer := fetch.FulfillRequestParams{RequestID: paused.RequestID}
	var body bytes.Buffer
	for _, entry := range paused.Request.PostDataEntries {
		body.Write(entry.Bytes)
	}
	request, err := http.NewRequestWithContext(t.ctx, paused.Request.Method, paused.Request.URL, &body)
	if err != nil {
		return answer, err
	}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	request.Header.Del("Accept-Encoding") // so that the transport unpacks the body
	response, err := t.request.Own.RoundTrip(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	answer.ResponseCode = int64(response.StatusCode)
	for name, values := range response.Header {
		for _, value := range values {
			answer.ResponseHeaders = append(answer.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	answer.Body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, int64(t.request.MaxBytes)))
	if t.ownBytes.Add(int64(len(answer.Body))) > maxTraffic {
		t.fail(errTraffic)
	}
	return answer, err
}
