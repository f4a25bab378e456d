package web

import (
	"slices"
	"strconv"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/collection"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

const (
	homeNews           = 10
	homeChangesPerNews = 3
	homeRows           = 5
)

func (s *server) homeRoutes() {
	s.route("GET /{$}", (*request).showHome)
	s.route("POST /ui/read", (*request).markRead)
}

type homeView struct {
	Form *form
	// Now is when the page was made. Only what had changed by then can be marked as read from it.
	Now         int64
	HasLookouts bool
	Unread      int
	News        []news
	// Earlier are the lookouts that changed last, if none is unread.
	Earlier   []lookout.Lookout
	Troubled  store.Page[lookout.Lookout]
	Endpoints []delivery.Endpoint
	Tasks     []run.Task
	Downloads []hub.Download
	Indexing  []collection.Collection
}

// news is an unread lookout, and its last run with changes.
type news struct {
	lookout.Lookout
	Run changedRun
	// Earlier counts its other unread runs with changes, up to a page of them.
	Earlier int
}

func (r *request) showHome() error {
	view := homeView{Form: r.form, Now: int64(timeutil.At(r.Clock())), Downloads: r.Models.Downloads()}
	for _, add := range []func(*homeView) error{r.addNews, r.addTrouble, r.addWork} {
		if err := add(&view); err != nil {
			return err
		}
	}
	isDownloading := slices.ContainsFunc(view.Downloads, func(d hub.Download) bool { return !d.Failed })
	isBusy := isDownloading || len(view.Indexing) > 0
	return r.views.home.show(r, page{Title: "Home", Section: "/", Refresh: refreshFor(isBusy)}, view)
}

func (r *request) addNews(view *homeView) (err error) {
	view.Unread, err = r.Lookouts.CountUnread(r.ctx, r.account)
	if err != nil {
		return err
	}
	which := lookout.View{Only: lookout.Unread, Order: lookout.ByChange}
	if view.Unread == 0 {
		which.Only = ""
	}
	lookouts, err := r.Lookouts.Browse(r.ctx, r.account, which, store.Paging{Limit: homeNews})
	if err != nil {
		return err
	}
	view.HasLookouts = len(lookouts.Items) > 0
	for _, l := range lookouts.Items {
		if l.IsUnread() {
			item, err := r.newsOf(l)
			if err != nil {
				return err
			}
			view.News = append(view.News, item)
		} else if l.LastChangeAt != 0 {
			view.Earlier = append(view.Earlier, l)
		}
	}
	return nil
}

func (r *request) newsOf(l lookout.Lookout) (news, error) {
	item := news{Lookout: l}
	runs, err := r.Tasks.Runs(r.ctx, l.ID, true, store.Paging{Limit: pageSize})
	if err != nil || len(runs.Items) == 0 {
		return item, err
	}
	for _, earlier := range runs.Items[1:] {
		if earlier.FinishedAt > l.SeenAt {
			item.Earlier++
		}
	}
	item.Run, err = r.loadChanges(runs.Items[0], homeChangesPerNews, "/")
	return item, err
}

func (r *request) addTrouble(view *homeView) (err error) {
	view.Troubled, err = r.Lookouts.Browse(r.ctx, r.account,
		lookout.View{Only: lookout.Troubled}, store.Paging{Limit: homeRows})
	if err != nil {
		return err
	}
	endpoints, err := r.Deliveries.FindEndpoints(r.ctx, r.account,
		delivery.EndpointFilter{OnlyTroubled: true}, store.Paging{Limit: pageSize})
	for _, e := range endpoints.Items {
		if isInUse := len(e.LookoutIDs) > 0 || e.Health.Pending > 0; isInUse && len(view.Endpoints) < homeRows {
			view.Endpoints = append(view.Endpoints, e)
		}
	}
	return err
}

func (r *request) addWork(view *homeView) error {
	tasks, err := r.Tasks.List(r.ctx, r.account, run.Filter{}, store.Paging{Limit: homeRows})
	if err != nil {
		return err
	}
	view.Tasks = tasks.Items
	if !r.Models.IsOn() {
		return nil
	}
	collections, err := r.Collections.List(r.ctx, r.account, collection.Paging{Limit: pageSize})
	view.Indexing = slices.DeleteFunc(collections.Items, func(c collection.Collection) bool { return !r.isIndexing(c) })
	return err
}

// markRead marks one lookout, or all, as far as the page had shown them.
func (r *request) markRead() error {
	until, _ := strconv.ParseInt(r.form.Value("until"), 10, 64)
	if err := r.Lookouts.MarkSeen(r.ctx, r.account, r.form.Value("lookout"), timeutil.Time(until)); err != nil {
		return err
	}
	return r.done("/", didRead)
}
