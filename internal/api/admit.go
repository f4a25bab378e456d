package api

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// admit lets through a request with a good key or, on an open server, one that
// no web page could have forged.
func (s *server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Keys.Open() {
			if refusal := refuseForeign(r); refusal != nil {
				refusal.write(w)
				return
			}
		}
		if !isProbe(r) {
			account, ok := s.Keys.Account(keyOf(r))
			if !ok {
				w.Header().Set("WWW-Authenticate", "Bearer")
				(&problem{status: http.StatusUnauthorized, Code: "unauthorized", Detail: "Invalid or missing API key"}).write(w)
				return
			}
			callOf(r.Context()).account = account
		}
		next.ServeHTTP(w, r)
	})
}

func isProbe(r *http.Request) bool { return r.URL.Path == "/health" || r.URL.Path == "/ready" }

func keyOf(r *http.Request) string {
	if key := r.Header.Get("X-API-Key"); key != "" {
		return key
	}
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	return ""
}

// refuseForeign guards an open server from its user's own browser: a foreign
// Host is a name that was pointed at loopback, and a foreign Origin is another
// site's page.
func refuseForeign(r *http.Request) *problem {
	refuse := func(header string) *problem {
		return &problem{status: http.StatusForbidden, Code: "foreign_origin", Detail: "This server has no API key, so it refuses a foreign " +
			header + " header; call it directly as localhost, or start it with --api-key."}
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if addr, err := netip.ParseAddr(host); !strings.EqualFold(host, "localhost") && (err != nil || !addr.IsLoopback()) {
		return refuse("Host")
	}
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, "http://"+r.Host) {
		return refuse("Origin")
	}
	return nil
}
