package api

import (
	"context"
	"net/http"

	"krawl/internal/version"
)

type status struct {
	Status  string `json:"status" example:"ok"`
	Version string `json:"version"`
}

func (s *server) healthRoutes() {
	ok := status{Status: "ok", Version: version.Number}
	route(s, operation{"health", http.MethodGet, "/health", "Say that the process is alive", http.StatusOK},
		func(context.Context, string, *struct{}) (status, error) { return ok, nil })

	route(s, operation{"ready", http.MethodGet, "/ready", "Say whether the server can take work", http.StatusOK},
		func(context.Context, string, *struct{}) (status, error) {
			if err := s.Ready(); err != nil {
				return status{}, unavailable("not_ready", "The server is not ready: "+err.Error()+".")
			}
			return ok, nil
		})
}
