package api

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guardOpen lets an open server take only requests that no web page could have forged.
func (s *server) guardOpen(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := refuseForeign(r); refusal != nil && r.URL.Path != billingPath {
			if open, err := s.Accounts.Open(); open || err != nil {
				s.explain(r.Context(), cmp.Or(err, error(refusal))).write(w)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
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
