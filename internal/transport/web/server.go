// Package web is the dashboard: pages rendered on the server, from the same services as the API.
// Every page and form works without scripts, which update pages in place.
package web

import (
	"context"
	"embed"
	"log/slog"
	"net/http"
	"time"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/platform/apierr"
	"krawl/internal/service/account"
	"krawl/internal/service/collection"
	"krawl/internal/service/delivery"
	"krawl/internal/service/export"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

//go:embed assets
var assets embed.FS

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Services are what the pages call.
type Services struct {
	Accounts    *account.Service
	Tasks       *run.Service
	Lookouts    *lookout.Service
	Deliveries  *delivery.Service
	Collections *collection.Service
	Exports     *export.Service
	Models      *hub.Provider
	// Sources lists what is searched when an account's question names nothing.
	Sources func(ctx context.Context, account string) ([]string, error)
	Clock   func() time.Time
	// PublicURL is the base of a feed's link, if it is known.
	PublicURL string
	Log       *slog.Logger
}

type server struct {
	Services
	mux   *http.ServeMux
	views views
}

// New returns the handler of / and of all below /ui. It panics if a template does not fit its data.
func New(services Services) http.Handler {
	s := newServer(services)
	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.newRequest(w, r).renderProblem(http.StatusForbidden, "This form was sent from another site, so nothing was done.")
	}))
	routes := crossOrigin.Handler(s.mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	})
}

func newServer(services Services) *server {
	s := &server{Services: services, mux: http.NewServeMux(), views: parseViews(services.Clock)}
	s.mux.Handle("GET /ui/assets/{name}", http.StripPrefix("/ui", http.FileServerFS(assets)))
	s.mux.Handle("GET /ui/{$}", http.RedirectHandler("/", http.StatusSeeOther))
	s.publicRoute("/", func(*request) error {
		return &apierr.Error{Kind: apierr.KindNotFound, Message: "There is no such page."}
	})
	s.sessionRoutes()
	s.homeRoutes()
	s.taskRoutes()
	s.resultRoutes()
	s.lookoutListRoutes()
	s.lookoutRoutes()
	s.lookoutFormRoutes()
	s.collectionRoutes()
	s.endpointRoutes()
	s.deliveryRoutes()
	s.accountRoutes()
	return s
}

// handler serves a request. An error that it returns is shown as a page.
type handler func(*request) error

// publicRoute adds a route that needs no account.
func (s *server) publicRoute(pattern string, serve handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, httpRequest *http.Request) {
		r := s.newRequest(w, httpRequest)
		err := r.readFields()
		if err == nil {
			err = serve(r)
		}
		if err != nil {
			r.fail(err)
		}
	})
}

// route adds a route for an account.
func (s *server) route(pattern string, serve handler) {
	s.publicRoute(pattern, func(r *request) error {
		if err := r.authenticate(); err != nil {
			return err
		}
		return serve(r)
	})
}

// action adds the route of a form or a button. If act is refused, show gives the page that it was on again, with
// what was typed, and the reason beside the field at fault, or else beside the control of this name.
func (s *server) action(pattern, control string, act, show handler) {
	s.route(pattern, func(r *request) error {
		err := act(r)
		if err == nil || !r.form.refuse(control, err) {
			return err
		}
		return show(r)
	})
}
