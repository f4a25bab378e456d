package cli

import (
	"errors"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"krawl/internal/websearch"
)

// declareServices declares the flags of the search services. Their values are
// private, so the command's flag errors must pass through withoutPrivateValue.
func declareServices(f *pflag.FlagSet, c *websearch.Config) {
	address := func(service *websearch.Access, name, usage string) {
		define(f, &service.URL, name, "url", "", websearch.ParseBase, usage)
		f.Lookup(name).Annotations = map[string][]string{private: {}}
	}
	key := func(service *websearch.Access, name, usage string) {
		define(f, &service.Key, name, "key", "", headerWord, usage)
		f.Lookup(name).Annotations = map[string][]string{private: {}}
	}
	address(&c.SearXNG, "searxng-url", "a SearXNG instance with its JSON format on; turns on the source searxng")
	key(&c.Brave, "brave-key", "a Brave Search API key; turns on the source brave")
	key(&c.Tavily, "tavily-key", "a Tavily API key; turns on the source tavily")
	key(&c.Exa, "exa-key", "an Exa API key; turns on the source exa")
	key(&c.X, "x-token", "an X app's bearer token; turns on the source x")
	key(&c.GitHub, "github-token", "a GitHub token, which triples the rate of searches")
	key(&c.OpenAlex, "openalex-key", "an OpenAlex API key, which raises the daily budget")
	define(f, &c.Contact, "search-contact", "address", "", headerWord, "your email address or URL, sent to search services; Wikipedia asks for one")

	names := []string{"brave", "tavily", "exa", "x", "wikipedia", "hackernews", "arxiv", "github", "openalex"}
	for i, service := range []*websearch.Access{&c.Brave, &c.Tavily, &c.Exa, &c.X, &c.Wikipedia, &c.HackerNews, &c.Arxiv, &c.GitHub, &c.OpenAlex} {
		address(service, names[i]+"-url", "a base URL to use for the source "+names[i]+", in place of the public one")
	}
}

// headerWord admits what a header can carry.
func headerWord(text string) (string, error) {
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return "", errors.New("it must be printable ASCII with no spaces")
	}
	return text, nil
}
