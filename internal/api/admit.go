package api

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"krawl/internal/account"
	"krawl/internal/fault"
)

const billingPath = "/billing/webhook"

var errBadKey = &problem{status: http.StatusUnauthorized, Code: "unauthorized", Detail: "Invalid or missing API key",
	header: http.Header{"Www-Authenticate": {"Bearer"}}}

func isProbe(path string) bool { return path == "/health" || path == "/ready" }

// needsKey is false for the routes that tell nothing of any account, and for the
// one that Stripe's signature guards.
func needsKey(path string) bool {
	return !isProbe(path) && path != "/openapi.json" && path != billingPath
}

// admit lets through a request with a good key or, on an open server, one that
// no web page could have forged. It then counts it against the rate limit.
func (s *server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.identify(w, r); err != nil {
			s.explain(r.Context(), err).write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) identify(w http.ResponseWriter, r *http.Request) error {
	if refusal := refuseForeign(r); refusal != nil && r.URL.Path != billingPath {
		if open, err := s.Accounts.Open(); err != nil {
			return err
		} else if open {
			return refusal
		}
	}
	if r.URL.Path == billingPath && !s.Accounts.Billing() {
		return &problem{status: http.StatusNotFound, Code: string(fault.KindNotFound), Detail: "Billing is off; start the server with --plans and --stripe-webhook-secret."}
	}
	if !needsKey(r.URL.Path) {
		return nil
	}
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	caller, err := s.Accounts.Admit(r.Context(), keyOf(r), from.Addr())
	if errors.Is(err, account.ErrBadKey) {
		return errBadKey
	} else if err != nil {
		return err
	}
	if callOf(r.Context()).account = caller.Account; r.URL.Path == metricsPath {
		return nil // a flood must not blind the operator
	}
	allowance, err := s.Accounts.Spend(caller)
	if allowance.Limit > 0 {
		h := w.Header()
		h["X-RateLimit-Limit"] = []string{strconv.Itoa(allowance.Limit)}
		h["X-RateLimit-Remaining"] = []string{strconv.Itoa(allowance.Remaining)}
		h["X-RateLimit-Reset"] = []string{strconv.FormatInt((allowance.Reset.UnixMilli()+999)/1000, 10)}
	}
	return err
}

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
