package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"mime"
	"net/http"
	"time"

	"krawl/internal/platform/version"
)

// How often a page that is open brings itself up to date.
const (
	whileBusy = 700 * time.Millisecond
	whileIdle = 5 * time.Second
)

func refreshFor(isBusy bool) time.Duration {
	if isBusy {
		return whileBusy
	}
	return whileIdle
}

// page is what the layout needs to know of a page.
type page struct {
	Title string
	// Section is the path of the tab that it belongs under.
	Section string
	Status  int // that of the form's refusal, or else 200, if it is not set
	// Refresh is 0 for a page that does not change by itself.
	Refresh time.Duration
	// Awaited says that the page only waits for work to end, so that it reloads even without scripts.
	Awaited bool
}

type tab struct{ Path, Name string }

var tabs = []tab{
	{"/", "Home"},
	{tasksPath, "Research"},
	{lookoutsPath, "Lookouts"},
	{collectionsPath, "Collections"},
	{endpointsPath, "Endpoints"},
	{deliveriesPath, "Deliveries"},
	{accountPath, "Account"},
}

type layoutView struct {
	page
	Content template.HTML
	// Problems are those that the content has not shown beside a control.
	Problems []string
	Notice   string
	Tabs     []tab
	Unread   int
	SignedIn bool
	Version  string
}

// view is a template that has been checked against the type of its data.
type view[T any] struct{ template *template.Template }

func (v view[T]) render(data T) (template.HTML, error) {
	var out bytes.Buffer
	if err := v.template.Execute(&out, data); err != nil {
		return "", fmt.Errorf("rendering a page: %w", err)
	}
	return template.HTML(out.String()), nil
}

// send answers with the view alone. It writes nothing if that fails, so that an error's page can be written.
func (v view[T]) send(r *request, status int, data T) error {
	html, err := v.render(data)
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = io.WriteString(r.w, string(html)) // it fails only for a browser that has gone
	return nil
}

// show answers with the view in the layout or, for a script, with the content alone.
func (v view[T]) show(r *request, p page, data T) error {
	content, err := v.render(data)
	if err != nil {
		return err
	}
	// The address of a refused form cannot be loaded again.
	p.Awaited = p.Awaited && !r.isPost()
	layout := layoutView{
		page:     p,
		Content:  content,
		Problems: r.form.unshownProblems(),
		Notice:   r.noticeText(),
		SignedIn: r.sessionToken != "",
		Version:  version.Number,
	}
	if r.account != "" {
		layout.Tabs = tabs
		layout.Unread, _ = r.Lookouts.CountUnread(r.ctx, r.account) // a page about a failure must still be shown
	}
	status := cmp.Or(p.Status, r.form.status, http.StatusOK)
	if r.fragment() == "content" {
		return r.views.content.send(r, status, layout)
	}
	return r.views.layout.send(r, status, layout)
}

func (r *request) fragment() string {
	if r.isPost() {
		return ""
	}
	return r.http.Header.Get(fragmentHeader)
}

// sendFile has a browser save a body under a name or, with none, show it. It always returns nil.
func (r *request) sendFile(name, contentType string, body io.Reader) error {
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("X-Content-Type-Options", "nosniff")
	if name != "" {
		r.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	}
	if _, err := io.Copy(r.w, body); err != nil {
		panic(http.ErrAbortHandler) // so that half a file does not pass for the whole
	}
	return nil
}
