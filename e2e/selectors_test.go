package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"krawl/client"
)

func shopPage(price, shipping string) string {
	return `<html><title>Kettle</title><h1>Kettle</h1><p class="price">` + price + `</p>` +
		`<footer><p id="shipping">Shipping costs ` + shipping + `.</p></footer>`
}

func TestEditingASelectorIsNoChange(t *testing.T) {
	t.Parallel()
	page := newSite(t, shopPage("$60", "$5"))
	l := startServer(t).watchWith(page.URL, client.Reading{Select: []string{".price"}})

	page.serve(shopPage("$60", "$7"))
	l.runExpecting(noChanges)
	l.update("read", client.Reading{Select: []string{"//p[@id='shipping']"}})
	l.runExpecting(noChanges)
	l.update("read", nil)
	l.runExpecting(noChanges)

	// A change at the time of an edit is still told.
	page.serve(shopPage("$55", "$9"))
	l.update("read", client.Reading{Exclude: []string{"footer"}})
	l.runExpecting("$60→$55")
}

func TestASelectorThatStopsMatchingIsNeverSilent(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	page := newSite(t, shopPage("$60", "$5"))
	l := s.watchWith(page.URL, client.Reading{Select: []string{".price"}})
	redesigned := strings.Replace(shopPage("$60", "$5"), `"price"`, `"amount"`, 1)
	page.serve(redesigned)
	for range 5 {
		l.runExpecting("sources_unavailable")
	}
	assertContains(t, l.warnings(), "no selector in read.select matches")

	l.update("read", client.Reading{Select: []string{".amount", ".missing"}})
	l.runExpecting(noChanges)
	assertContains(t, l.warnings(), "has nothing that matches .missing")

	// The page's bytes stay the same, and another of the lookout's pages can be read.
	other := newSite(t, shopPage("$1", "$2")+"<p class=only>Hello there.")
	l = s.watchURLs("", page.URL, other.URL)
	l.update("read", client.Reading{Select: []string{".only"}})
	l.runExpecting(unchecked)
	l.runExpecting(unchecked)
}

func TestPreviewShowsWhatSelectorsKeep(t *testing.T) {
	t.Parallel()
	const (
		plans = `<html><h1>Plans</h1><nav><a href="/a.pdf">Terms</a></nav><ul id=empty></ul>` +
			`<table><tr><th>Plan<th>Price<tr><td>Basic<td>$5<tr class=pro><td>Pro<td>$20 <i>New!</i></table>`
		status = `{"took": 3, "components": [{"name": "API", "status": "up", "load": 3}, {"name": "DB", "status": "down"}]}`
		stock  = `<?xml version="1.0"?><shop><item sku="a"><left>3</left></item><visits>9</visits></shop>`
	)
	tests := []struct{ page, selector, exclude, want string }{
		{page: plans, selector: "tr.pro", exclude: "i", want: "Plan: Pro; Price: $20"},
		{page: plans, selector: "td:first-child", want: "Basic|Pro"},
		{page: plans, selector: "nav", want: "Terms"},
		{page: plans, selector: "//a/@href", want: "href: /a.pdf"},
		{page: plans, selector: "(count(//td))", want: "4"},
		{page: plans, selector: "#empty", want: "(empty)"},
		{page: status, selector: "$.components[*].status", want: "components|name: API; status: up|name: DB; status: down"},
		{page: status, selector: "$.components[?@.load > 2]", exclude: "$..load", want: "components|name: API; status: up"},
		{page: status, selector: "$.took", want: "took: 3"},
		{page: stock, selector: "//item/left", want: "left: 3"},
		{page: stock, selector: "item > left", want: "left: 3"},
	}
	s := startServer(t)
	for _, test := range tests {
		read := &client.Reading{Select: []string{test.selector}, Exclude: strings.Fields(test.exclude)}
		request := lookoutRequest{URLs: []string{newSite(t, test.page).URL}, Read: read}
		preview := decodeBody[client.Preview](s.request("POST /lookouts/preview", request).wantStatus(http.StatusOK))
		assertList(t, "warnings of "+test.selector, preview.Warnings)
		for _, page := range preview.Pages {
			assertEqual(t, test.selector, strings.Join(page.Facts, "|"), test.want)
		}
	}
	assertEqual(t, "lookouts", len(s.listLookouts()), 0)
	assertEqual(t, "runs", countRows(t, s.db, "runs"), 0)
}

func TestACostlyExpressionFailsOneRead(t *testing.T) {
	t.Parallel()
	page := newSite(t, "<html>"+strings.Repeat("<p>A line.</p>", 2000))
	read := &client.Reading{Select: []string{"//*[count(//*[count(//*) > 0]) > 0]"}}
	detail := startServer(t).researchError("sources_unavailable",
		taskRequest{Query: question, URLs: []string{page.URL}, Read: read})
	assertContains(t, detail, "use simpler ones")
}

func TestBadReadsAndConditionsAreRefusedWithTheirPlace(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	url := newSite(t, fact).URL
	for fields, place := range map[string]string{
		`"read": {"select": ["p", "p["]}`:                   "read.select[1]",
		`"read": {"exclude": ["//p["]}`:                     "read.exclude[0]",
		`"read": {"select": ["$.a["]}`:                      "read.select[0]",
		`"read": {"select": ["$[?$..a]"]}`:                  "read.select[0]",
		`"read": {"wait_for": "p", "render": "never"}`:      "read.wait_for",
		`"read": {"follow": "links", "max_pages": 1001}`:    "read.max_pages",
		`"read": {"headers": {"Host": "a"}}`:                "read.headers",
		`"read": {"headers": {"Cookie": "***"}}`:            "read.headers",
		`"when": {"appears": "/(/"}`:                        "when.appears",
		`"when": {"kinds": ["new", "odd"]}`:                 "when.kinds[1]",
		`"when": {"below": 5, "above": 9}`:                  "when.below",
		`"destinations": [{"url": "mailto:a@b.example"}]`:   "destinations[0].url",
		`"destinations": [{"url": "URL", "digest": "odd"}]`: "destinations[0].digest",
	} {
		body := fmt.Sprintf(`{"urls": [%q], %s}`, url, strings.ReplaceAll(fields, "URL", url))
		s.request("POST /lookouts", body).wantInvalid(place)
	}
}
