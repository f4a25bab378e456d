package research

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/engine/rank"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
)

// maxTypedURLs bounds how many of the URLs in a question are read.
const maxTypedURLs = 10

// overviewOfURL is what a question that is only a URL is taken to ask.
const overviewOfURL = "summary"

// withTypedURLs returns a request that also reads the URLs in its question. They may be mere examples,
// as in an error message, so its sources are searched all the same, unless it asks for nothing else.
func (e *Engine) withTypedURLs(account string, req Request) Request {
	var typed []string
	for _, url := range secret.URLsIn(req.Query) {
		if !slices.Contains(req.URLs, url) && !secret.IsMasked(url) && len(typed) < maxTypedURLs {
			typed = append(typed, url)
		}
	}
	if len(typed) == 0 {
		return req
	}
	if !rank.AsksOnlyForOverview(without(req.Query, typed)) {
		req.Sources = e.requestedSources(account, req)
	}
	req.URLs = slices.Concat(req.URLs, typed)
	return req
}

// questionOf returns what is searched for and ranked by: the query with no secret, and
// without the URLs that are read, which say where to look and not what for.
func questionOf(req Request) string {
	typed := slices.DeleteFunc(secret.URLsIn(req.Query), func(url string) bool { return !slices.Contains(req.URLs, url) })
	if len(typed) == 0 {
		return secret.MaskText(req.Query)
	}
	question := textutil.Flat(without(req.Query, typed))
	return secret.MaskText(cmp.Or(question, overviewOfURL))
}

func without(text string, pieces []string) string {
	for _, piece := range pieces {
		text = strings.Replace(text, piece, "", 1)
	}
	return text
}
