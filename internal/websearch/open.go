package websearch

import (
	"context"
	"errors"
	"maps"
)

// Services are the services that can be asked. Each keeps its own pace, so a
// process opens them once and shares them among its runs.
type Services struct {
	// Configured are those of searxng, brave, tavily, exa and x that have their setting.
	Configured []Service
	// Keyless are wikipedia, hackernews, arxiv, github and openalex.
	Keyless []Service

	off map[string]string
}

// Open prepares the services. It makes no request.
func Open(c Config) Services {
	s := Services{off: map[string]string{}}
	add := func(name, flag string, on bool) {
		if on {
			s.Configured = append(s.Configured, unbuilt(name))
		} else {
			s.off[name] = flag
		}
	}
	add("searxng", "--searxng-url", c.SearXNG.URL != nil)
	add("brave", "--brave-key", c.Brave.Key != "")
	add("tavily", "--tavily-key", c.Tavily.Key != "")
	add("exa", "--exa-key", c.Exa.Key != "")
	add("x", "--x-token", c.X.Key != "")
	for _, name := range []unbuilt{"wikipedia", "hackernews", "arxiv", "github", "openalex"} {
		s.Keyless = append(s.Keyless, name)
	}
	return s
}

// Off maps the name of each service that is not configured to the flag that turns it on.
func (s Services) Off() map[string]string { return maps.Clone(s.off) }

// Close drops idle connections.
func (s Services) Close() {}

type unbuilt string

func (u unbuilt) Name() string { return string(u) }

func (u unbuilt) Search(context.Context, Query) ([]Hit, error) {
	return nil, errors.New(string(u) + " has no client in this build")
}
