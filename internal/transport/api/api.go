// Package api is Krawl's HTTP interface. It reads requests and writes responses; what they mean is decided by
// the services behind it.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"krawl/internal/service/account"
	"krawl/internal/service/billing"
	"krawl/internal/service/collection"
	"krawl/internal/service/delivery"
	"krawl/internal/service/export"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

// The paths that some middleware treats specially.
const (
	healthPath    = "/health"
	readyPath     = "/ready"
	metricsPath   = "/metrics"
	openAPIPath   = "/openapi.json"
	referencePath = "/docs"
	llmsPath      = "/llms.txt"
	billingPath   = "/billing/webhook"
	mcpPath       = "/mcp"
)

// Services are what the routes call.
type Services struct {
	Accounts    *account.Service
	Billing     *billing.Service
	Tasks       *run.Service
	Lookouts    *lookout.Service
	Deliveries  *delivery.Service
	Collections *collection.Service
	Exports     *export.Service

	// These handlers share the API's port, request log, origin checks and body limit.
	Metrics   http.Handler
	MCP       http.Handler
	Dashboard http.Handler

	// Ready returns why the server cannot take work, or else warnings of work that has stopped.
	Ready func(context.Context) (warnings []string, err error)
	// Stopping ends when the server begins to stop. Responses that are held open then end.
	Stopping context.Context
	Log      *slog.Logger
	// PublicURL is the base of the links in feeds. Without it they are relative.
	PublicURL string
}

type server struct {
	Services
	mux  *http.ServeMux
	huma huma.API
	// operations are the routes that have been registered, by id.
	operations map[string]operation
}

// New returns the handler of every route.
func New(services Services) http.Handler {
	s := newServer(services)
	s.mux.Handle("GET "+openAPIPath, serveOnce(jsonType, OpenAPI))
	s.mux.Handle("GET "+referencePath, serveOnce("text/html; charset=utf-8", referencePage))
	s.mux.Handle("GET "+llmsPath, serveOnce("text/plain; charset=utf-8", llmsText))
	s.mux.Handle("POST "+mcpPath, rejectBatches(services.MCP))

	routes := chain(s.mux, s.authenticate, s.rejectBadFilePaths, readBody, readIdempotencyKey,
		s.rejectUnknownRoutes, s.rejectUnknownParameters)
	routesOrDashboard := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDashboard(r.URL.Path) {
			services.Dashboard.ServeHTTP(w, r) // it authenticates its own users
			return
		}
		routes.ServeHTTP(w, r)
	})
	return chain(routesOrDashboard, limitBody, s.logRequests, s.guardOpenServer, guardMCP)
}

// chain returns a handler that passes a request through each middleware in turn.
func chain(handler http.Handler, middleware ...func(http.Handler) http.Handler) http.Handler {
	for _, wrap := range slices.Backward(middleware) {
		handler = wrap(handler)
	}
	return handler
}

func isDashboard(path string) bool {
	return path == "/" || path == "/ui" || strings.HasPrefix(path, "/ui/")
}

func isProbe(path string) bool { return path == healthPath || path == readyPath }

func newServer(services Services) *server {
	mux := http.NewServeMux()
	s := &server{
		Services:   services,
		mux:        mux,
		huma:       humago.New(mux, humaConfig()),
		operations: map[string]operation{},
	}
	s.healthRoutes()
	s.taskRoutes()
	s.streamRoutes()
	s.resultRoutes()
	s.lookoutRoutes()
	s.watchingRoutes()
	s.feedRoutes()
	s.endpointRoutes()
	s.deliveryRoutes()
	s.collectionRoutes()
	s.uploadRoutes()
	s.accountRoutes()
	return s
}
