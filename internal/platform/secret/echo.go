package secret

import (
	"bytes"
	"html"
	"net/url"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
)

// MaskEchoes returns a page without the secrets of the URLs that it was requested with. Pages repeat them, as in a
// link to the next page. A short value is masked only after its parameter's name, since elsewhere it may be a word
// or a number of the page's own.
func MaskEchoes(page []byte, urls ...string) []byte {
	for _, raw := range urls {
		for _, echo := range echoesOf(raw) {
			page = replaceWhole(page, echo.text, echo.masked)
		}
	}
	return page
}

// MaskTokens returns a page without those of some secrets that are too long to be words of its own.
func MaskTokens(page []byte, tokens []string) []byte {
	for _, token := range tokens {
		if len(token) < minTokenLength {
			continue
		}
		for _, spelling := range spellings(token) {
			page = replaceWhole(page, spelling, Placeholder)
		}
	}
	return page
}

// echo is one way in which a page may repeat a secret, and its replacement.
type echo struct{ text, masked string }

func echoesOf(raw string) []echo {
	var echoes []echo
	u, err := url.Parse(strings.TrimSpace(raw))
	if err == nil && u.User != nil {
		for _, spelling := range spellings(u.User.String()) {
			echoes = append(echoes, echo{spelling + "@" + u.Host, u.Host})
		}
	}
	for name, value := range parameters(raw) {
		if !IsParameter(name, value) {
			continue
		}
		for _, spelling := range spellings(value) {
			echoes = append(echoes, echo{name + "=" + spelling, name + "=" + Placeholder})
		}
	}
	for _, value := range Values(raw) {
		if len(value) < minTokenLength {
			continue
		}
		for _, spelling := range spellings(value) {
			echoes = append(echoes, echo{spelling, Placeholder})
		}
	}
	return echoes
}

// spellings lists a part of a URL as it is, and as URLs, HTML and JSON escape it.
func spellings(value string) []string {
	plain := unescape(value)
	inJSON := strings.ReplaceAll(plain, "/", `\/`)
	// Most values are the same in all, and each spelling costs a scan of the page.
	return slices.Compact([]string{value, plain, url.QueryEscape(plain), html.EscapeString(plain), inJSON})
}

// replaceWhole replaces text wherever it is not the start of a longer word. It copies page only if it must.
func replaceWhole(page []byte, text, replacement string) []byte {
	var replaced []byte
	rest := page
	for {
		before, after, found := bytes.Cut(rest, []byte(text))
		if !found {
			break
		}
		replaced = append(replaced, before...)
		if len(after) > 0 && textutil.IsASCIIAlphanumeric(after[0]) {
			replaced = append(replaced, text...)
		} else {
			replaced = append(replaced, replacement...)
		}
		rest = after
	}
	if replaced == nil {
		return page
	}
	return append(replaced, rest...)
}
