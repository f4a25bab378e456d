package web

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func (s *server) lookoutRoutes() {
	show := (*request).showLookout
	s.route("GET /ui/lookouts/{id}", show)
	s.route("GET /ui/lookouts/{id}/runs", (*request).listRuns)
	s.route("GET /ui/lookouts/{id}/values", (*request).downloadValues)
	s.action("POST /ui/lookouts/{id}/pause", "run", (*request).pauseLookout, show)
	s.action("POST /ui/lookouts/{id}/resume", "run", (*request).resumeLookout, show)
	s.action("POST /ui/lookouts/{id}/run", "run", (*request).runLookout, show)
	s.action("POST /ui/lookouts/{id}/rules", "ignore", (*request).changeRules, (*request).showRefusedRule)
	s.route("POST /ui/lookouts/{id}/feed", (*request).rotateFeed)
	s.route("POST /ui/lookouts/{id}/delete", (*request).deleteLookout)
}

func lookoutPath(id string) string { return lookoutsPath + "/" + id }

// lookoutTitle returns "" for a lookout that is gone.
func (r *request) lookoutTitle(id string) string {
	l, err := r.Lookouts.Get(r.ctx, r.account, id)
	if err != nil {
		return ""
	}
	return l.Masked().Title()
}

type lookoutView struct {
	lookout.Lookout
	Form *form
	timeline
	Charts []amountChart
	// MoreCharts links to the rest, if there are more.
	MoreCharts string
	Places     []place
	Feed       string
}

// place is where a lookout sends its news.
type place struct {
	lookout.Destination
	// EndpointID is "" if its endpoint was deleted.
	EndpointID string
	// Name is its endpoint's, if that has one.
	Name string
}

// Kind is what people call its format.
func (p place) Kind() string { return notify.FormatOf(string(p.Format)).Label }

func (r *request) showLookout() error {
	l, err := r.Lookouts.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	// The feed's token stays, since this page is where its link is handed out.
	view := lookoutView{Lookout: l.Masked(), Form: r.form, Feed: r.PublicURL + l.FeedURL}
	listing := r.listing(lookoutPath(l.ID))
	view.timeline, err = r.loadTimeline(l.ID, listing)
	if err != nil {
		return err
	}
	if err := errors.Join(r.addCharts(&view, listing), r.addPlaces(&view, l.Spec)); err != nil {
		return err
	}
	if l.IsUnread() {
		// A page that can be read is shown, though the database cannot be written.
		_ = r.Lookouts.MarkSeen(r.ctx, r.account, l.ID, l.LastChangeAt)
	}
	isBusy := l.RunningID != nil
	p := page{Title: view.Title(), Section: lookoutsPath, Refresh: refreshFor(isBusy), Awaited: isBusy}
	return r.views.lookout.show(r, p, view)
}

func (r *request) addCharts(view *lookoutView, l listing) error {
	all, err := r.Lookouts.Values(r.ctx, r.account, view.ID)
	byLatestMove(all)
	if len(all) > chartsPerPage && l.Get("charts") != "all" {
		all = all[:chartsPerPage]
		view.MoreCharts = l.With("charts", "all")
	}
	for _, series := range all {
		view.Charts = append(view.Charts, newAmountChart(series, timeutil.At(r.Clock())))
	}
	return err
}

func (r *request) addPlaces(view *lookoutView, spec lookout.Spec) error {
	destinationsOf := func(s lookout.Spec) []lookout.Destination {
		if s.WebhookURL == "" {
			return s.Destinations
		}
		webhook := lookout.Destination{URL: s.WebhookURL, Format: lookout.DestinationFormat(s.Format)}
		return slices.Concat([]lookout.Destination{webhook}, s.Destinations)
	}
	masked := destinationsOf(view.Spec)
	for i, d := range destinationsOf(spec) {
		id, err := r.Deliveries.EndpointID(r.ctx, r.account, d.URL)
		if err != nil {
			return err
		}
		name, err := r.Deliveries.EndpointName(r.ctx, r.account, id)
		if err != nil {
			return err
		}
		view.Places = append(view.Places, place{Destination: masked[i], EndpointID: id, Name: name})
	}
	return nil
}

type runsView struct {
	list[run.LookoutRun]
	LookoutID, Title string
}

func (r *request) listRuns() error {
	l := r.listing(lookoutPath(r.id) + "/runs")
	paging := store.Paging{Limit: 2 * pageSize, Before: l.Get("before")}
	runs, err := r.Lookouts.Runs(r.ctx, r.account, r.id, false, paging)
	if err != nil {
		return err
	}
	view := runsView{list: newList(l, runs, idOfRun), LookoutID: r.id, Title: r.lookoutTitle(r.id)}
	return r.views.runs.show(r, page{Title: view.Title, Section: lookoutsPath, Refresh: whileIdle}, view)
}

func (r *request) downloadValues() error {
	all, err := r.Lookouts.Values(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	return r.sendFile("krawl-values.csv", "text/csv; charset=utf-8", bytes.NewReader(lookout.ValuesCSV(all)))
}

func (r *request) pauseLookout() error {
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, lookout.SetActive(false)); err != nil {
		return err
	}
	return r.done(lookoutPath(r.id), didPause)
}

func (r *request) resumeLookout() error {
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, lookout.SetActive(true)); err != nil {
		return err
	}
	return r.done(lookoutPath(r.id), didResume)
}

func (r *request) runLookout() error {
	if _, err := r.Lookouts.RunNow(r.once(), r.account, r.id); err != nil {
		return err
	}
	return r.redirect(lookoutPath(r.id))
}

// changeRules takes a pattern off both lists, and puts it on the one that the button names, if any.
func (r *request) changeRules() error {
	pattern := strings.TrimSpace(r.form.Value("pattern"))
	did := didSave
	err := r.Lookouts.EditLists(r.ctx, r.account, r.id, func(o *lookout.Options) {
		isSame := func(other string) bool { return strings.TrimSpace(other) == pattern }
		o.Ignore = slices.DeleteFunc(o.Ignore, isSame)
		o.Always = slices.DeleteFunc(o.Always, isSame)
		switch r.form.Value("list") {
		case "ignore":
			o.Ignore = append(o.Ignore, pattern)
			did = didIgnore
		case "always":
			o.Always = append(o.Always, pattern)
			did = didAlways
		}
	})
	if err != nil {
		return err
	}
	return r.done(lookoutPath(r.id), did)
}

// showRefusedRule answers with the cause alone, so that the page from which the rule was sent stays as it is.
func (r *request) showRefusedRule() error {
	p := page{Title: "The rule was not saved", Section: lookoutsPath}
	return r.views.problem.show(r, p, problemView{Title: p.Title, Text: r.form.Problem("ignore", "always")})
}

func (r *request) rotateFeed() error {
	if _, err := r.Lookouts.RotateFeed(r.once(), r.account, r.id); err != nil {
		return err
	}
	return r.done(lookoutPath(r.id), didFeed)
}

func (r *request) deleteLookout() error {
	if err := r.Lookouts.Delete(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.done(lookoutsPath, didDelete)
}
