package api

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
)

// rejectUnknownParameters rejects a query parameter that a request's route does not have, since a misspelt
// filter would list everything.
func (s *server) rejectUnknownParameters(next http.Handler) http.Handler {
	known := s.queryParameters()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Load balancers and feed readers add parameters of their own.
		takesAny := isProbe(r.URL.Path) || isFeed(r)
		if r.URL.RawQuery == "" || takesAny {
			next.ServeHTTP(w, r)
			return
		}
		_, pattern := s.mux.Handler(r)
		if errs := checkQuery(r.URL.RawQuery, known[pattern]); len(errs) > 0 {
			invalidRequest(errs...).write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// queryParameters lists the names that each route takes, by its pattern.
func (s *server) queryParameters() map[string][]string {
	known := map[string][]string{}
	for _, op := range operationsIn(s.huma.OpenAPI()) {
		pattern := op.Method + " " + op.Path
		for _, parameter := range op.Parameters {
			if parameter.In == "query" {
				known[pattern] = append(known[pattern], parameter.Name)
			}
		}
	}
	return known
}

func checkQuery(rawQuery string, known []string) []fieldError {
	given, err := url.ParseQuery(rawQuery)
	if err != nil {
		const message = "it cannot be read; part its parameters with &, and escape any % or ;"
		return []fieldError{{Location: "query", Message: message}}
	}
	message := "this parameter is unknown, and the route takes none"
	if len(known) > 0 {
		message = "this parameter is unknown; the route takes " + strings.Join(known, ", ")
	}
	var errs []fieldError
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			errs = append(errs, fieldError{Location: "query." + textutil.Short(name, 40), Message: message})
		}
	}
	return errs
}
