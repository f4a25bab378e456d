package change

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// linkSets has the canonical targets of all the links of both documents. It is filled when first needed.
type linkSets struct{ older, newer map[string]bool }

func targetsOf(doc *document.Document) map[string]bool {
	targets := map[string]bool{}
	for _, block := range doc.Blocks {
		for _, link := range block.Links {
			targets[canonicalAddress(link.URL)] = true
		}
	}
	return targets
}

// compareLinks returns a difference for each link of a fact that keeps its words and leads elsewhere.
func (c *comparison) compareLinks(a, b *fact) (differences []Change) {
	for i, newer := range b.links[:min(len(b.links), len(a.links))] {
		older := a.links[i]
		if older.Text != newer.Text || older.URL == newer.URL {
			continue
		}
		if c.links.older == nil {
			c.links = linkSets{older: targetsOf(c.older), newer: targetsOf(c.newer)}
		}
		from, to := canonicalAddress(older.URL), canonicalAddress(newer.URL)
		d := c.wholeChange(a, b, "")
		switch {
		case from == to || isOnAnotherHost(older.URL, newer.URL):
			d.reason = Identifier
		case c.links.newer[from] && c.links.older[to]:
			continue // lines that read alike have changed places
		case b.region == document.Margin && !leadsToFile(newer.URL), isRefiled(from, to):
			d.reason = Navigation
		}
		d.Field = joinLabels(b.label(), "link “"+newer.Text+"”")
		d.Subject = d.Field
		d.Old = older.URL
		d.New = newer.URL
		d.weight = minorWeight
		differences = append(differences, d)
	}
	return differences
}

// isRefiled reports whether a page keeps its name and its numbers, and is only in another folder of its site.
func isRefiled(from, to string) bool {
	digits := func(address string) []string {
		return strings.FieldsFunc(address, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return path.Base(from) == path.Base(to) && slices.Equal(digits(from), digits(to))
}

func leadsToFile(address string) bool {
	u, err := url.Parse(address)
	return err == nil && path.Ext(u.Path) != "" && !strings.HasPrefix(path.Ext(u.Path), ".htm")
}

// isOnAnotherHost reports whether two URLs lead to one file, as when a site names its mirror.
func isOnAnotherHost(a, b string) bool {
	x, errX := url.Parse(a)
	y, errY := url.Parse(b)
	return errX == nil && errY == nil && len(x.Path) > 1 && x.Path == y.Path && x.RawQuery == y.RawQuery
}

var (
	trackingParameters = lang.Set(`fbclid gclid dclid msclkid yclid igshid mc_cid mc_eid _ga _gl _hsenc _hsmi ref
		ref_src sid session sessionid session_id phpsessid jsessionid nonce token csrf sig signature expires cb cachebust
		_ t ts timestamp trk spm`)
	// namingParameters say which thing a link is to, however random their values look.
	namingParameters = lang.Set(`id v file doc`)
)

// canonicalAddress drops the parts of a web address that track a visit, or that do not identify a page.
func canonicalAddress(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	address, _, _ = strings.Cut(address, ";jsessionid=")
	for _, prefix := range []string{"https://", "http://", "www."} {
		address = strings.TrimPrefix(address, prefix)
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		key, value, _ := strings.Cut(parameter, "=")
		key = strings.ToLower(key)
		isTracking := trackingParameters[key] || strings.HasPrefix(key, "utm_") || strings.HasPrefix(key, "x-amz-")
		return key == "" || isTracking || isRandom(value) && !namingParameters[key]
	})
	slices.Sort(kept)
	return strings.TrimSuffix(address, "/") + "?" + strings.Join(kept, "&")
}

// isRandom matches a token that a machine made: it is long, and often goes from a letter to a digit or back.
func isRandom(text string) bool {
	switches := 0
	for i := 1; i < len(text); i++ {
		if unicode.IsDigit(rune(text[i])) != unicode.IsDigit(rune(text[i-1])) && text[i] != '.' && text[i-1] != '.' {
			switches++
		}
	}
	return len(text) >= 8 && switches >= 4 && !strings.ContainsAny(text, " :/")
}
