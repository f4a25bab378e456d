package app

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"krawl/internal/service/export"
	"krawl/internal/service/health"
	"krawl/internal/transport/api"
	"krawl/internal/transport/mcp"
	"krawl/internal/transport/web"
)

// handler returns the API, with MCP and the dashboard. stopping ends when the server begins to stop.
func (s *server) handler(stopping context.Context) http.Handler {
	s.metrics.Gauges("work_stopped", "How many things are in each state in which work has stopped.", "cause",
		func() map[string]float64 { return health.Counts(context.WithoutCancel(stopping), s.db, s.jobs) })
	s.metrics.Gauges("models", "How many local models are in each state.", "state", s.models.CountStates)

	exports := &export.Service{Runs: s.runs, Browser: s.engine.Reader}
	mcpHandler := mcp.New(mcp.Services{
		Tasks:        s.runs,
		Lookouts:     s.lookouts,
		Collections:  s.collections,
		ResearchWait: s.config.MCPWait,
		Stopping:     stopping,
		Log:          s.env.Log,
	})
	dashboard := web.New(web.Services{
		Accounts:    s.accounts,
		Tasks:       s.runs,
		Lookouts:    s.lookouts,
		Deliveries:  s.deliveries,
		Collections: s.collections,
		Exports:     exports,
		Models:      s.models,
		Sources:     s.engine.DefaultSources,
		Clock:       s.env.Clock,
		PublicURL:   strings.TrimSuffix(s.config.Deliveries.PublicURL, "/"),
		Log:         s.env.Log,
	})
	return api.New(api.Services{
		Accounts:    s.accounts,
		Billing:     s.billing,
		Tasks:       s.runs,
		Lookouts:    s.lookouts,
		Deliveries:  s.deliveries,
		Collections: s.collections,
		Exports:     exports,
		Metrics:     s.metrics,
		MCP:         mcpHandler,
		Dashboard:   dashboard,
		Ready:       s.ready,
		PublicURL:   s.config.Deliveries.PublicURL,
		Stopping:    stopping,
		Log:         s.env.Log,
	})
}

// ready returns why this node cannot take work, or else warnings of work that has stopped on all nodes.
func (s *server) ready(ctx context.Context) ([]string, error) {
	if !s.engine.Docs.Ready() {
		return nil, errors.New("it is still indexing the --docs folders")
	}
	if err := health.CheckDatabase(ctx, s.db, s.jobs); err != nil {
		return nil, err
	}
	warnings, err := health.Warnings(ctx, s.db)
	if err != nil {
		return nil, errors.New("the database does not answer")
	}
	return warnings, nil
}
