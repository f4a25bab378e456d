package research

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/platform/netguard"
	"krawl/internal/text/document"
)

// Following is what came of a request's read.follow, besides its pages.
type Following struct {
	// Overflow says that there were more pages than max_pages.
	Overflow bool
	// Failed has the urls whose sitemaps could not be read whole.
	Failed map[string]error
	// Unlisted are those of CollectOptions.Followed that their sitemap no longer has.
	Unlisted []SourceRef
}

// follower reads the pages that a request's urls lead to.
type follower struct {
	*collector
	free int // how many more pages may be read
}

func (c *collector) follow(ctx context.Context) error {
	read := c.req.Reading()
	f := &follower{collector: c, free: read.PageLimit()}
	c.Following.Failed = map[string]error{}
	var err error
	switch read.Follow {
	case FollowSitemap:
		err = f.followSitemaps(ctx)
	default:
		err = f.followLinks(ctx)
	}
	if c.Following.Overflow && c.options.Read == nil {
		tooMany := fmt.Errorf("it leads to more than the %d pages of max_pages", read.PageLimit())
		c.progress.fail(toolURL, c.req.URLs[0], tooMany)
	}
	return err
}

// take adds a page to some targets, unless it has been read or there is no room for it.
func (f *follower) take(targets []target, ref SourceRef) []target {
	if f.seen[ref.URL] || len(ref.URL) > netguard.MaxURL || f.policy.checkURL(ref.URL) != nil {
		return targets
	}
	if !slices.Contains(f.options.Missing, ref) {
		if f.free <= 0 {
			f.Following.Overflow = true
			return targets
		}
		f.free--
	}
	f.markSeen(ref.URL)
	t := f.urlTarget(ref.URL)
	t.via = ref.Via
	t.page = ref.Page
	return append(targets, t)
}

func (f *follower) takeGiven() []target {
	targets := f.givenTargets()
	f.free -= len(targets)
	return targets
}

// read reads some targets, and keeps the collection within its bound.
func (f *follower) read(ctx context.Context, targets []target) error {
	if err := f.readAtOnce(ctx, targets); err != nil {
		return err
	}
	var best topDocs
	for i, doc := range f.documents {
		best.add(i, doc)
	}
	f.documents = best.inOrder()
	return nil
}

func (f *follower) followSitemaps(ctx context.Context) error {
	known := map[string]bool{} // whether each is still listed
	for _, ref := range f.options.Followed {
		known[ref.URL] = false
	}
	var others []SourceRef
	hasOther := map[string]bool{}
	for _, given := range f.req.URLs {
		limit := len(others) + f.free + 1
		err := f.engine.Reader.ReadSitemap(ctx, given, f.urlOptions.Headers, func(page string) {
			if _, isKnown := known[page]; isKnown {
				known[page] = true
			} else if len(others) < limit && !hasOther[page] {
				hasOther[page] = true
				others = append(others, SourceRef{URL: page, Tool: toolURL, Via: given})
			}
		})
		if err != nil {
			f.Following.Failed[given] = err
			f.progress.fail(toolURL, given, err)
		}
	}
	var targets []target
	for _, ref := range f.options.Followed {
		if known[ref.URL] || f.Following.Failed[ref.Via] != nil {
			targets = f.take(targets, ref)
		} else {
			f.Following.Unlisted = append(f.Following.Unlisted, ref)
		}
	}
	for _, ref := range others {
		targets = f.take(targets, ref)
	}
	return f.read(ctx, targets)
}

// followLinks goes breadth first. The pages of earlier runs come first, so that they stay the same past max_pages.
func (f *follower) followLinks(ctx context.Context) error {
	targets := f.takeGiven()
	for _, ref := range f.options.Followed {
		targets = f.take(targets, ref)
	}
	for len(targets) > 0 {
		if err := f.read(ctx, targets); err != nil {
			return err
		}
		targets = nil
		for _, ref := range f.leads.drain() {
			targets = f.take(targets, ref)
		}
	}
	return nil
}

// Leads returns where a page leads by the request's read.follow.
func (p *PendingRead) Leads(page *fetch.Page) []string {
	if p.follow != FollowLinks && p.follow != FollowNext || !p.Source.IsRequestedURL() {
		return nil
	}
	links := document.FindLinks(page.Body, page.Hint)
	root := p.Source.Root()
	// The given URL may redirect, as from http to https.
	if p.Source.Via == "" {
		root = page.URL
	} else if fetch.OriginOf(page.URL) == fetch.OriginOf(p.Source.URL) {
		root = withOriginOf(root, p.Source.URL)
	}
	if p.follow == FollowNext {
		if links.Next == "" || fetch.OriginOf(links.Next) != fetch.OriginOf(root) {
			return nil
		}
		return []string{links.Next}
	}
	return slices.DeleteFunc(links.All, func(link string) bool { return !isUnder(root, link) })
}

func withOriginOf(rawURL, other string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	return fetch.OriginOf(other) + u.EscapedPath()
}

// assetExtensions end the links to what is no page.
var assetExtensions = strings.Fields(`.png .jpg .jpeg .gif .svg .webp .avif .ico .css .js .mp3 .mp4 .webm .mov
	.zip .gz .tgz .xz .exe .dmg .msi .deb .rpm .iso .woff .woff2`)

func isUnder(root, link string) bool {
	from, err := url.Parse(root)
	if err != nil {
		return false
	}
	to, err := url.Parse(link)
	if err != nil || fetch.OriginOf(link) != fetch.OriginOf(root) {
		return false
	}
	isAsset := slices.Contains(assetExtensions, strings.ToLower(path.Ext(to.Path)))
	isRoot := strings.TrimSuffix(to.Path, "/") == strings.TrimSuffix(from.Path, "/") && to.RawQuery == from.RawQuery
	return !isAsset && !isRoot && strings.HasPrefix(to.Path, fetch.FolderOf(from.Path))
}
