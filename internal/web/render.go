package web

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"krawl/internal/account"
	"krawl/internal/fault"
	"krawl/internal/store"
	"krawl/internal/version"
)

// templates are the pages by name. Each is parsed when it is first shown.
type templates map[string]func() *template.Template

func newTemplates(clock func() time.Time) templates {
	all := templates{}
	names, _ := fs.Glob(files, "pages/*.html") // the pattern is valid
	for _, name := range names {
		all[strings.TrimSuffix(path.Base(name), ".html")] = sync.OnceValue(func() *template.Template {
			return template.Must(template.New("layout.html").Funcs(functions(clock)).ParseFS(files, "pages/layout.html", "pages/parts.html", name))
		})
	}
	return all
}

// page is a template, and what it shows.
type page struct {
	Name, Title string
	// Section is the tab that it belongs under.
	Section string
	Data    any
	Status  int // 200 if unset
	Error   string
	// Follow is a run whose end reloads the page, and Refresh asks for a reload soon.
	Follow  string
	Refresh bool

	// The rest is set by render.
	Account, Notice, Version string
	SignedIn                 bool
}

// notices say what a form did. A link can pick one, but cannot bring words of its own.
var notices = map[string]string{
	"save":     "Saved.",
	"pause":    "Paused. You can still run it by hand.",
	"resume":   "Resumed.",
	"delete":   "Deleted.",
	"feed":     "The feed has a new link, and the old one has stopped working.",
	"register": "Added. Give its secret to the receiver.",
	"rotate":   "Both secrets sign for 24 hours. Give the new one to the receiver, then finish the rotation.",
	"finish":   "The old secret no longer signs.",
	"enable":   "Enabled. Replay what failed meanwhile, if you want it.",
	"disable":  "Disabled. Its events are kept as failed, for replay.",
	"replay":   "Queued again.",
	"nothing":  "No failed delivery was left to replay.",
}

func (v *visit) render(p page) error {
	p.Account, p.SignedIn, p.Notice, p.Version = v.account, v.signedIn, notices[v.param("did")], version.Number
	var out bytes.Buffer
	if err := v.templates[p.Name]().Execute(&out, p); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = v.w.Write(out.Bytes()) // it fails only for a browser that has gone
	return nil
}

// again shows a form once more, as it was filled in, with the reason why it was refused.
func (v *visit) again(p page, err error) error {
	refused, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	p.Status, p.Error = refused.Status(), sentence(refused)
	return v.render(p)
}

// fieldLabels are the forms' words for the API's fields.
var fieldLabels = map[string]string{"query": "Question", "urls": "Pages", "url": "URL", "webhook_url": "Webhook URL",
	"schedule": "Schedule", "timezone": "Time zone", "sources": "Sources"}

func sentence(refused *fault.Error) string {
	named := *refused
	field, _, _ := strings.Cut(refused.Field, "[")
	named.Field = cmp.Or(fieldLabels[field], field)
	return strings.TrimSuffix(named.Error(), ".") + "."
}

// fail shows an error. The text of one that is not the visitor's goes to the log only.
func (v *visit) fail(err error) {
	refused, _ := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, account.ErrBadKey):
		v.askForKey()
	case refused != nil:
		if refused.RetryAfter > 0 {
			v.w.Header().Set("Retry-After", strconv.Itoa(refused.RetryAfter))
		}
		v.problem(refused.Status(), sentence(refused))
	case v.ctx.Err() != nil:
	case store.Unavailable(err):
		v.problem(http.StatusServiceUnavailable, "The database cannot be used right now; try again shortly.")
	default:
		v.Log.Error("a page failed", "path", v.r.URL.Path, "error", err)
		v.problem(http.StatusInternalServerError, "Krawl failed on this page; the server's log has the cause.")
	}
}

func (v *visit) problem(status int, text string) {
	if v.render(page{Name: "problem", Title: http.StatusText(status), Status: status, Data: text}) != nil {
		http.Error(v.w, text, status)
	}
}
