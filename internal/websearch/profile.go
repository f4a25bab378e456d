package websearch

import (
	"context"
	"net/http"
	"time"
)

// profile is all that sets one service apart.
type profile struct {
	name string
	// origin is the public service, and path the endpoint under it.
	origin, path string
	// keyFlag sets the key, which is sent in keyHeader, or else as a bearer token.
	keyFlag, keyHeader string
	header             map[string]string

	rate rate
	// rest is the pause after a throttled reply that names none.
	rest time.Duration
	// keep is how long an answer may be used again.
	keep time.Duration

	// search is given a query with words, a limit in range and clean domains.
	// Its error is a sentence that lacks only its subject, the service's name.
	search func(context.Context, *caller, Query) ([]Hit, error)
	// spent, if set, reads from any reply's headers how long the quota stays used up.
	spent func(http.Header) time.Duration
	// allowance, if set, reads from a good reply's headers the requests allowed in rate.per.
	allowance func(http.Header) int
	// explain, if set, corrects the usual reading of a status other than 200.
	explain func(*caller, reply, *failure)
}

func (p profile) urlFlag() string { return "--" + p.name + "-url" }
