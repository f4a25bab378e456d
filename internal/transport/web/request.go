package web

import (
	"context"
	"net/http"
)

// request is one request to the dashboard. The handlers are its methods.
type request struct {
	*server
	w    http.ResponseWriter
	http *http.Request
	ctx  context.Context
	id   string // the {id} in its path

	// These are set by authenticate.
	account string
	// sessionToken is "" unless a session's cookie, and not a key, gave the account.
	sessionToken string
}

func (s *server) newRequest(w http.ResponseWriter, r *http.Request) *request {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
	return &request{server: s, w: w, http: r, ctx: r.Context(), id: r.PathValue("id")}
}

// param returns a parameter of the query string.
func (r *request) param(name string) string { return r.http.URL.Query().Get(name) }

// redirect always returns nil, so that a handler can end with it.
func (r *request) redirect(path string) error {
	http.Redirect(r.w, r.http, path, http.StatusSeeOther)
	return nil
}
