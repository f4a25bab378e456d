package change_test

import (
	"fmt"
	"testing"
	"time"

	"krawl/internal/engine/change"
	"krawl/internal/text/pattern"
)

func TestClocksAreNoChange(t *testing.T) {
	expectEach(t, `
		Posted 1 day ago by Ann ¦ Posted 2 days ago by Ann
		Lamp review, about an hour ago ¦ Lamp review, 3h ago
		Posted just now ¦ Posted yesterday
		¦ Last updated 5 minutes ago
		Last updated: 2026-01-05 10:31 UTC ¦ Last updated: 2026-01-06 11:02 UTC
		Page generated at 2026-01-05T10:31:07Z in 0.031 seconds ¦ Page generated at 2026-01-06T00:00:09.120Z in 0.2 seconds
		Current time: 10:31 AM ¦ Current time: 1:02 PM
		12:00:01 ¦ 12:00:09
		Today is Monday, 5 January 2026 ¦ Today is Tuesday, 6 January 2026
		All systems operational as of 10:31:07 ¦ All systems operational as of 10:36:07
		Sale ends in 3 hours 12 minutes ¦ Sale ends in 55 minutes
		© 2019–2025 Acme Inc. ¦ © 2019–2026 Acme Inc.
		Copyright 2025 Acme. All rights reserved. ¦ Copyright 2026 Acme. All rights reserved.
		1,204 views · 3 comments ¦ 1.3K views · 4 comments
		Views: 88 ¦ Views: 91
		This page has been viewed 88 times. ¦ This page has been viewed 91 times.
		12 people are viewing this lamp ¦ 7 people are viewing this lamp
		See https://a.example/x?id=1&utm_source=a ¦ See https://a.example/x?utm_source=b&id=1&fbclid=9
		Request ID: 7f3a-11bc-9d ¦ Request ID: ab-0c1e-44
		Ray ID: 8a1b2c3d4e ¦ Ray ID: 99ffe01b2c
		nonce=Xk29fj ¦ nonce=pQzzLw
		0b9e6c1e-8a55-4d0e-9c1b-3f2a7d6e5b41 ¦ f3a1c2d4-1111-4abc-8def-0123456789ab
		Aktualisiert vor 2 Stunden ¦ Aktualisiert vor einem Tag
		Publié il y a 2 jours ¦ Publié il y a une semaine
		Обновлено 2 дня назад ¦ Обновлено 5 дней назад
		3分钟前 ¦ 2小时前`)
}

func TestAgesAndCountsAreNoChange(t *testing.T) {
	expectEach(t, `
		Lamp review, 4 weeks ago ¦ Lamp review, last month
		Added 6 days ago ¦ Added last week
		Just posted ¦ Posted 1 day ago
		Posted 29 days ago ¦ Posted 30+ days ago
		Mia @mia · 23h ¦ Mia @mia · 1d
		By Mia · 23h ¦ By Mia · 1d
		Mia · 23h · 4 comments ¦ Mia · 1d · 6 comments
		Mia · yesterday ¦ Mia · 2 days ago
		¦ Last edited 2 hours ago by root
		¦ Exchange rates last refreshed 9 minutes ago
		Last updated: 3 May 2026 ¦ Last updated: 9 May 2026
		Read 88 times ¦ Read 91 times
		👁️ 88 ¦ 👁️ 91
		阅读 88 ¦ 阅读 91
		No comments yet ¦ 1 comment
		Lumen Ltd 2026. All rights reserved. ¦ Lumen Ltd 2027. All rights reserved.`)
	expectEach(t, `
		Battery · 8h ¦ Battery · 9h ¦ 8h → 9h
		Returns · 30d ¦ Returns · 14d ¦ 30d → 14d
		Phone Support | 8h ¦ Phone Support | 12h ¦ 8h → 12h
		Offer valid through 2026. All rights reserved. ¦ Offer valid through 2027. All rights reserved. ¦ 2026 → 2027
		Fares are frozen for 2026. All rights reserved. ¦ Fares are frozen for 2027. All rights reserved. ¦ 2026 → 2027
		Cable · 3m ¦ Cable · 5m ¦ 3m → 5m
		Sales fell last month ¦ Sales fell last year ¦ =
		¦ No visitors ¦ +No visitors
		¦ Orb Lamp updated 5 minutes ago ¦ +Orb Lamp updated 5 minutes ago
		Fares updated 3 May 2026 ¦ Fares updated 9 May 2026 ¦ 3 May 2026 → 9 May 2026
		Valid until 2026. All rights reserved. ¦ Valid until 2027. All rights reserved. ¦ 2026 → 2027`)
	const manuals = "<h2>Arc</h2><p>Updated 1 May 2026<h2>Orb</h2><p>Updated %d May 2026"
	expect(t, fmt.Sprintf(manuals, 3), fmt.Sprintf(manuals, 9), "3 May 2026 → 9 May 2026")
}

func TestAStatusBesideAnAgeIsAFact(t *testing.T) {
	for _, line := range []string{
		"%s · Updated %d minutes ago",
		"Flight %s, last updated %d minutes ago",
		"%s updated %d minutes ago",
	} {
		if got := compare(t, fmt.Sprintf(line, "delayed", 5), fmt.Sprintf(line, "boarding", 2)); len(got) == 0 {
			t.Errorf("%s: no change", line)
		}
		expect(t, fmt.Sprintf(line, "delayed", 5), fmt.Sprintf(line, "delayed", 2))
	}
	expect(t,
		"<p>Ferries",
		"<p>Ferries<p>Investigating · Updated 5 minutes ago",
		"+Investigating · Updated 5 minutes ago")
}

func TestDeadlinesWithSeconds(t *testing.T) {
	for page, reported := range map[string]bool{
		"<h2>Deadline</h2><p>%d March 2027, 23:59:59 UTC":            true,
		"<h3>Bidding ends</h3><p>2027-03-%d 18:04:31":                true,
		"<p>Kick-off<p>2027-03-%d 18:00:00":                          true,
		"<h2>Closing date</h2><p>Be on time.<p>2027-03-%d 18:00:00":  true,
		"<p>We sell lamps.<p>2027-03-%d 23:59:59":                    true,
		"<h1>Status</h1><p>2027-03-%d 18:04:31":                      false,
		"<p>Server time<p>2027-03-%d 18:00:00":                       false,
		"<h2>Deadline</h2><p>Page generated at 2027-03-%d 18:00:00":  false,
		"<h1>Lamps</h1><p>We sell lamps here.<p>2027-03-%d 18:00:00": false,
	} {
		got := compare(t, fmt.Sprintf(page, 10), fmt.Sprintf(page, 17))
		if (len(got) == 1) != reported || len(got) > 1 {
			t.Errorf("%s: %+v", page, got)
		}
	}
}

func TestEachDifferenceHasItsReason(t *testing.T) {
	now := time.Date(2027, time.January, 6, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct{ page, older, newer, want string }{
		{"<p>%s sold in the last 24 hours", "300", "312", "counter"},
		{"<p>%s bought in past month", "5K+", "6K+", "counter"},
		{"<p>%s applicants", "14", "15", "counter"},
		{"<p>Arc lamp $20 (%s reviews)", "1204", "1,210", "counter"},
		{"<p>Only %s left", "3", "2", "told"},
		{"<p>%s January 2027", "Tuesday, 5", "Wednesday, 6", "clock"},
		{"<p>%s June 2027", "5", "6", "told"},
		{"<p>Closing date: %s January 2027", "5", "6", "told"},
		{"<p>Get it by %s", "Friday, January 8", "Monday, January 11", "clock"},
		{"<p>Estimated delivery: %s", "8 January", "8 March", "told"},
		{"<p>Order within %s for dispatch today.", "3 hrs 12 mins", "1 hr 48 mins", "clock"},
		{"<p>Sale ends in %s", "02:14:33", "01:03:09", "clock"},
		{"<p>Sale ends in %s days", "3", "2", "clock"},
		{"<p>Sale ends in %s days", "3", "9", "told"},
		{"<p>We reply within %s hours", "4", "8", "told"},
		{"<h2>News</h2><p>%s", "6 days ago", "30 December 2026", "clock"},
		{"<p>Request ID: %s", "7f3a-11bc", "ab0c-1e44", "identifier"},
		{"<div><p>Sponsored</p><p>%s</p></div>", "Fly for $9", "Insure your car", "advert"},
		{"<nav><a href=/>Home</a> <a href=/a>%s</a></nav>", "About", "Blog", "navigation"},
		{"<nav><a href=/>Home</a> <a href=/a>Pro for %s</a></nav>", "$5", "$6", "told"},
		{"<header><p>Free shipping over %s</p></header>", "$50", "$90", "told"},
		{"<p><a href=/app-%s.zip>Download</a>", "2.4", "2.5", "told"},
		{"<p><a href=/app?utm_source=%s>Download</a>", "a", "b", "identifier"},
		{"<ul><li><a href=/1>Welder</a>%s</ul>", "", "<li><a href=/2>Welder</a>", "told"},
		{"<p>%s", "<b hidden>In stock</b><b>Sold out</b>", "<b>In stock</b><b hidden>Sold out</b>", "told"},
		{"<button %s>Buy</button>", "disabled", "", "told"},
	} {
		options := change.Options{Then: now.Add(-time.Hour), Now: now}
		if got := reasons(t, fmt.Sprintf(c.page, c.older), fmt.Sprintf(c.page, c.newer), options); got != c.want {
			t.Errorf("%s, from %s to %s: got %q, want %q", c.page, c.older, c.newer, got, c.want)
		}
	}
}

func TestTheUserOverrulesKrawl(t *testing.T) {
	list := func(entries ...string) pattern.List {
		compiled, err := pattern.Compile(entries)
		if err != nil {
			t.Fatal(err)
		}
		return compiled
	}
	const table = "<table><tr><th>Lamp<th>Views<th>Price<tr><td>Arc<td>%s</table>"
	for _, c := range []struct {
		page, older, newer string
		options            change.Options
		want               string
	}{
		{"<p>%s applicants", "14", "15", change.Options{Always: list("applicants")}, "told"},
		{"<p>%s applicants", "14", "15", change.Options{Query: "How many applicants?"}, "told"},
		{"<p>%s applicants", "14", "15", change.Options{Exact: true}, "told"},
		{"<p>%s details", "more", "More", change.Options{Exact: true}, "told"},
		{"%s", "<p>Arc<p>Orb", "<p>Orb<p>Arc", change.Options{Exact: true}, "told"},
		{"<p>Tip: %s", "rest", "run", change.Options{Ignore: list("/^Tip/"), Exact: true}, "ignored"},
		{"<p>Tip: %s", "rest", "run", change.Options{Ignore: list("tip"), Always: list("run")}, "told"},
		{table, "5<td>$9", "6<td>$9", change.Options{Ignore: list("views")}, "ignored"},
		{table, "5<td>$9", "5<td>$8", change.Options{Ignore: list("views")}, "told"},
		{table, "5<td>$9", "5<td>$8", change.Options{Ignore: list("arc")}, "ignored"},
	} {
		if got := reasons(t, fmt.Sprintf(c.page, c.older), fmt.Sprintf(c.page, c.newer), c.options); got != c.want {
			t.Errorf("%s, from %s to %s: got %q, want %q", c.page, c.older, c.newer, got, c.want)
		}
	}
}
