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
func (e *Engine) withTypedURLs(req Request) Request {
	typed := typedURLs(req)
	if len(typed) == 0 {
		return req
	}
	if !asksOnlyForPages(req) {
		req.Sources = e.requestedSources(req)
	}
	req.URLs = slices.Concat(req.URLs, typed)
	return req
}

func asksOnlyForPages(req Request) bool {
	typed := typedURLs(req)
	return len(typed) > 0 && rank.AsksOnlyForOverview(without(req.Query, typed))
}

// typedURLs lists the URLs in a question that are to be read, besides the request's own.
func typedURLs(req Request) (typed []string) {
	if req.Attachment != "" {
		return nil
	}
	for _, url := range secret.URLsIn(req.Query) {
		if !slices.Contains(req.URLs, url) && !secret.IsMasked(url) && len(typed) < maxTypedURLs {
			typed = append(typed, url)
		}
	}
	return typed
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
