// Package web is the dashboard: pages rendered on the server, from the same
// services as the API. It works without scripts, which only make it live.
package web

import (
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"krawl/internal/account"
	"krawl/internal/delivery"
	"krawl/internal/fault"
	"krawl/internal/lookout"
	"krawl/internal/store"
	"krawl/internal/task"
)

//go:embed pages assets
var files embed.FS

const (
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	pageSize = 25
)

// Services are what the pages call.
type Services struct {
	Accounts   *account.Service
	Tasks      *task.Service
	Lookouts   *lookout.Service
	Deliveries *delivery.Service
	// Sources are searched when a question names none.
	Sources []string
	Clock   func() time.Time
	// Stopping ends when the server begins to stop.
	Stopping context.Context
	Log      *slog.Logger
}

type site struct {
	Services
	mux       *http.ServeMux
	templates templates
}

// New returns the handler of / and of all below /ui. Its caller limits the size of a body.
func New(services Services) http.Handler {
	s := &site{Services: services, mux: http.NewServeMux(), templates: newTemplates(services.Clock)}
	assets, _ := fs.Sub(files, "assets") // the name is valid
	s.mux.Handle("GET /ui/assets/{name}", http.StripPrefix("/ui/assets", http.FileServerFS(assets)))
	s.mux.Handle("GET /ui/{$}", http.RedirectHandler("/", http.StatusSeeOther))
	s.public("/", func(*visit) error {
		return &fault.Error{Kind: fault.KindNotFound, Message: "There is no such page."}
	})
	s.sessionRoutes()
	s.taskRoutes()
	s.resultRoutes()
	s.lookoutRoutes()
	s.endpointRoutes()
	s.deliveryRoutes()

	sameSite := http.NewCrossOriginProtection()
	sameSite.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.newVisit(w, r).problem(http.StatusForbidden, "This form was sent from another site, so nothing was done.")
	}))
	guarded := sameSite.Handler(s.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		guarded.ServeHTTP(w, r)
	})
}

// visit is one request for a page.
type visit struct {
	*site
	w       http.ResponseWriter
	r       *http.Request
	ctx     context.Context
	id      string // in its path
	account string
	// signedIn says that it came with a session, which it can end.
	signedIn bool
}

func (s *site) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{site: s, w: w, r: r, ctx: r.Context(), id: r.PathValue("id")}
}

// public adds a route that needs no account.
func (s *site) public(pattern string, serve func(*visit) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := s.newVisit(w, r)
		if r.Method == http.MethodPost && r.ParseForm() != nil {
			v.problem(http.StatusBadRequest, "The form did not arrive whole, or is larger than the limit of 1 MiB.")
		} else if err := serve(v); err != nil {
			v.fail(err)
		}
	})
}

// route adds a route for an account.
func (s *site) route(pattern string, serve func(*visit) error) {
	s.public(pattern, func(v *visit) error {
		if err := v.admit(); err != nil {
			return err
		}
		return serve(v)
	})
}

// goTo ends a form's post at the page that shows what it did.
func (v *visit) goTo(path string, err error) error {
	if err == nil {
		http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	}
	return err
}

func (v *visit) param(name string) string { return v.r.URL.Query().Get(name) }

func (v *visit) paging() store.Paging {
	return store.Paging{Limit: pageSize, Before: v.param("before")}
}

// list is a page of things, with the links to its neighbours.
type list[T any] struct {
	Items         []T
	Newest, Older string
}

func newList[T any](v *visit, page store.Page[T], id func(T) string) list[T] {
	l, query := list[T]{Items: page.Items}, v.r.URL.Query()
	if query.Del("did"); query.Has("before") {
		query.Del("before")
		l.Newest = "?" + query.Encode()
	}
	if page.HasMore {
		query.Set("before", id(page.Items[len(page.Items)-1]))
		l.Older = "?" + query.Encode()
	}
	return l
}
