package e2e

import (
	"strings"
	"testing"

	"krawl/client"
)

func TestASitemapIsFollowedThroughItsIndex(t *testing.T) {
	t.Parallel()
	pages := newPageSet(t,
		"/", titledPage("Home", "Welcome to the docs."),
		"/robots.txt", "User-agent: *\nDisallow: /private\nSitemap: SITE/index.xml",
		"/index.xml", "<sitemapindex><sitemap><loc>SITE/pages.xml.gz</loc></sitemap></sitemapindex>",
		"/a", titledPage("Install", "It needs 2 GB."),
		"/b", titledPage("Upgrade", "Take a backup."),
		"/c", titledPage("Remove", "Delete the folder."),
		"/private", titledPage("Private", "Keep out."))
	list := func(paths ...string) {
		pages.set("/pages.xml.gz", gzipped(t, strings.ReplaceAll(sitemapOf(paths...), "SITE", pages.URL)))
	}
	list("/a", "/b", "/private", "/broken")
	l := startServer(t).watchWith(pages.URL, client.Reading{Follow: "sitemap"})
	l.runExpecting(noChanges)
	assertEqual(t, "warnings", l.warnings(), "")

	pages.set("/a", titledPage("Install", "It needs 4 GB."))
	list("/a", "/b", "/c")
	l.runExpecting("2 GB→4 GB +New page: Remove +Remove +Delete the folder.")

	// The pages stay watched while the sitemap is down.
	pages.set("/pages.xml.gz", pageDown, "/a", titledPage("Install", "It needs 8 GB."))
	l.runExpecting("4 GB→8 GB")
	assertContains(t, l.warnings(), "New pages of", "502")

	list("/a", "/c")
	assertContains(t, l.runExpecting(pageGone).Diff.Summary, pages.URL+"/b is gone")
	l.runExpecting(noChanges)
	assertEqual(t, "reads of a page that robots.txt forbids", pages.hitsOf("/private"), 0)
}

func TestLinksAreFollowedUnderTheFolder(t *testing.T) {
	t.Parallel()
	other := newPageSet(t)
	index := titledPage("Docs", `Read <a href="a">about it</a>, <a href="/blog/">our blog</a>, `+
		`<a href="`+other.URL+`/docs/x">theirs</a> and <a href="soon">more soon</a>.`)
	pages := newPageSet(t,
		"/docs/", index,
		"/docs/a", titledPage("About", `See <a href="deep/b#top">the limits</a> too.`),
		"/docs/deep/b", titledPage("Limits", "A file may have 10 MB."))
	l := startServer(t).watchWith(pages.URL+"/docs/", client.Reading{Follow: "links"})

	pages.set("/docs/deep/b", titledPage("Limits", "A file may have 20 MB."))
	l.runExpecting("10 MB→20 MB")
	pages.set("/docs/soon", titledPage("Roadmap", "Dogs are next."))
	l.runExpecting("+New page: Roadmap +Roadmap +Dogs are next.")

	pages.set("/docs/soon", "")
	l.runExpecting(unchecked)
	l.runExpecting(unchecked)
	l.runExpecting(pageGone)
	l.runExpecting(noChanges)
	assertEqual(t, "reads outside the folder", pages.hitsOf("/blog/")+other.hitsOf("/docs/x"), 0)
}

func TestPastMaxPagesTheSamePagesAreKept(t *testing.T) {
	t.Parallel()
	pages := newPageSet(t, "/sitemap.xml", sitemapOf("/a", "/b", "/c"))
	for _, name := range []string{"a", "b", "c", "d"} {
		pages.set("/"+name, titledPage("Page "+name, "It has a few words."))
	}
	l := startServer(t).watchWith(pages.URL+"/sitemap.xml", client.Reading{Follow: "sitemap", MaxPages: 2})
	pages.set("/sitemap.xml", sitemapOf("/d", "/c", "/b", "/a"))
	l.runExpecting(noChanges)
	assertContains(t, l.warnings(), "more pages than the 2 of max_pages")
	assertEqual(t, "reads past the limit", pages.hitsOf("/c")+pages.hitsOf("/d"), 0)

	l.update("read", client.Reading{Follow: "sitemap"})
	l.runExpecting(noChanges)
	assertEqual(t, "warnings", l.warnings(), "")
}

func TestAListIsOneAcrossItsPages(t *testing.T) {
	t.Parallel()
	const baker = "Baker wanted at the mill."
	pages := newPageSet(t, "/", jobsPage("/?after=1", cookJob, pilotJob), "/?after=1", jobsPage("", clerkJob, welderJob))
	l := startServer(t).watchWith(pages.URL, client.Reading{Follow: "next"})

	// One more job makes a third page, and the pages get new cursors. The second is down at first.
	pages.set("/", jobsPage("/?after=2", baker, cookJob), "/?after=2", pageDown, "/?after=3", jobsPage("", welderJob))
	outcome, _ := l.run()
	assertEqual(t, "changes while a page is down", strings.Trim(strings.ReplaceAll(outcome, unchecked, ""), " "), "")
	pages.set("/?after=2", jobsPage("/?after=3", pilotJob, clerkJob))
	l.runExpecting("+" + baker)
	l.runExpecting(noChanges)

	pages.set("/", jobsPage("/?after=2", baker, pilotJob), "/?after=2", jobsPage("", clerkJob, welderJob))
	l.runExpecting("-" + cookJob)
	l.runExpecting(noChanges)
}

func TestATaskFollowsLinks(t *testing.T) {
	t.Parallel()
	pages := newPageSet(t, "/", titledPage("Coast", `See <a href="/light">the tower</a>.`), "/light", "<html><p>"+fact)
	read := &client.Reading{Follow: "links"}
	r := startServer(t).research(taskRequest{Query: question, URLs: []string{pages.URL}, Read: read})
	assertContains(t, r.Markdown, "47 metres")
}
