package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/lookout"
)

const (
	feedEntries        = 20
	accountFeedEntries = 50
)

func (s *server) feedRoutes() {
	handle(s, operation{
		id:       "get-feed",
		pattern:  "GET /lookouts/{id}/feed",
		summary:  "Get a lookout's changes as Atom",
		produces: []string{"application/atom+xml"},
	}, s.getFeed)

	route(s, operation{
		id:         "rotate-feed",
		pattern:    "POST /lookouts/{id}/feed/rotate",
		summary:    "Give a lookout a new feed_url, and end the old one",
		idempotent: true,
	}, s.rotateFeed)

	handle(s, operation{
		id:       "get-account-feed",
		pattern:  "GET " + lookout.AccountFeedPath,
		summary:  "Get the changes of all lookouts as Atom",
		produces: []string{"application/atom+xml"},
	}, s.getAccountFeed)

	route(s, operation{
		id:         "rotate-account-feed",
		pattern:    "POST /feed/rotate",
		summary:    "Give the account a new feed_url, and end the old one",
		idempotent: true,
	}, s.rotateAccountFeed)
}

// feedLookoutID returns the lookout whose feed a request asks for, or "". It is for middleware, which runs
// before the mux has matched the path.
func feedLookoutID(r *http.Request) string {
	parts := strings.Split(r.URL.EscapedPath(), "/")
	if len(parts) != 4 || parts[1] != "lookouts" || parts[3] != "feed" {
		return ""
	}
	return parts[2]
}

func isFeed(r *http.Request) bool {
	return r.URL.Path == lookout.AccountFeedPath || feedLookoutID(r) != ""
}

// feedOwner returns the account that the token in a feed's URL stands for.
func (s *server) feedOwner(r *http.Request) (string, error) {
	token := r.URL.Query().Get("token")
	if id := feedLookoutID(r); id != "" {
		return s.Lookouts.FeedOwner(r.Context(), id, token)
	}
	return s.Lookouts.AccountFeedOwner(r.Context(), token)
}

type getFeedInput struct {
	ID    string `path:"id"`
	Token string `query:"token" doc:"From the lookout's feed_url. It stands in for a key, for this feed alone."`
}

func (s *server) getFeed(ctx context.Context, account string, in *getFeedInput) (*file, error) {
	l, err := s.Lookouts.Get(ctx, account, in.ID)
	if err != nil {
		return nil, err
	}
	history, err := s.Lookouts.History(ctx, account, in.ID, store.Paging{Limit: feedEntries})
	if err != nil {
		return nil, err
	}
	feed := atomFeed{
		ID:      "urn:uuid:" + l.ID,
		Title:   l.Masked().Title(),
		Updated: l.CreatedAt.String(),
		Link:    atomLink{Href: s.PublicURL + "/ui/lookouts/" + l.ID},
	}
	for _, run := range history.Items {
		feed.add(*run.Summary, run, s.PublicURL)
	}
	return feed.file()
}

type getAccountFeedInput struct {
	Tag   string `query:"tag" doc:"Only the lookouts with this tag."`
	Token string `query:"token" doc:"From the account's feed_url. It stands in for a key, for this feed alone."`
}

func (s *server) getAccountFeed(ctx context.Context, account string, in *getAccountFeedInput) (*file, error) {
	news, err := s.Lookouts.News(ctx, account, in.Tag, accountFeedEntries)
	if err != nil {
		return nil, err
	}
	feed := atomFeed{
		ID:      uuid.NewSHA1(uuid.NameSpaceURL, []byte(s.PublicURL+"\n"+account+"\n"+in.Tag)).URN(),
		Title:   strings.TrimSuffix("Krawl: "+in.Tag, ": "),
		Updated: timeutil.Time(1).String(),
		Link:    atomLink{Href: s.PublicURL + "/ui/lookouts"},
	}
	for _, item := range news {
		feed.add(item.Title+": "+*item.Summary, item.RunWithChanges, s.PublicURL)
	}
	return feed.file()
}

type accountFeed struct {
	FeedURL string `json:"feed_url"`
}

func (s *server) rotateAccountFeed(ctx context.Context, account string, _ *empty) (accountFeed, error) {
	url, err := s.Lookouts.RotateAccountFeed(ctx, account)
	return accountFeed{FeedURL: url}, err
}

func (s *server) rotateFeed(ctx context.Context, account string, in *byID) (lookout.Lookout, error) {
	return s.Lookouts.RotateFeed(ctx, account, in.ID)
}
