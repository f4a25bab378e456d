package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

const (
	deliveriesPath = "/ui/deliveries"
	// maxReplayEndpoints is how many of the newest endpoints a delivery's page offers for a replay.
	maxReplayEndpoints = 50
	// dueWindow is how long a page keeps watching for an attempt that is due. One that is
	// later than this is held up, and may stay so.
	dueWindow = 15 * time.Second
	// maxSearched is how many tasks, and how many lookouts, a search finds the deliveries of.
	maxSearched = 10
)

func (s *server) deliveryRoutes() {
	s.route("GET "+deliveriesPath, (*request).listDeliveries)
	s.action("POST /ui/deliveries/many", "many", (*request).replayDeliveries, (*request).listDeliveries)
	s.route("GET /ui/deliveries/{id}", (*request).showDelivery)
	s.action("POST /ui/deliveries/{id}/replay", "replay", (*request).replayDelivery, (*request).showDelivery)
}

func deliveryPath(id string) string { return deliveriesPath + "/" + id }

func (r *request) isDue(d delivery.Delivery) bool {
	dueFor := timeutil.At(r.Clock()).Sub(d.NextAttemptAt)
	return dueFor >= 0 && dueFor < dueWindow
}

// deliveryRow is a delivery, and what it tells of.
type deliveryRow struct {
	delivery.Delivery
	// Subject is the title of its lookout or the query of its task, if that is still kept.
	Subject      string
	EndpointName string
}

func (r *request) deliveryRow(d delivery.Delivery) (deliveryRow, error) {
	name, err := r.Deliveries.EndpointName(r.ctx, r.account, d.EndpointID)
	if err != nil {
		return deliveryRow{}, err
	}
	row := deliveryRow{Delivery: d, EndpointName: name}
	if d.LookoutID != "" {
		row.Subject = r.lookoutTitle(d.LookoutID)
	} else if task, err := r.Tasks.Get(r.ctx, r.account, d.TaskID); err == nil {
		row.Subject = task.Query
	}
	return row, nil
}

func (r *request) latestDeliveries(filter delivery.Filter) ([]deliveryRow, error) {
	const limit = 10
	deliveries, err := r.Deliveries.Deliveries(r.ctx, r.account, filter, store.Paging{Limit: limit})
	if err != nil {
		return nil, err
	}
	rows, err := store.Convert(deliveries, r.deliveryRow)
	return rows.Items, err
}

type deliveriesView struct {
	list[deliveryRow]
	Form *form
	// Of is the task, lookout or endpoint whose deliveries these are.
	Of link
	// IsPartial says that more tasks or lookouts match the search than were looked at.
	IsPartial bool
}

func (r *request) listDeliveries() error {
	l := r.listing(deliveriesPath)
	filter := delivery.Filter{
		Status:     l.Get("status"),
		TaskID:     l.Get("task_id"),
		LookoutID:  l.Get("lookout_id"),
		EndpointID: l.Get("endpoint_id"),
	}
	words := strings.TrimSpace(l.Get("q"))
	if d, err := r.Deliveries.Delivery(r.ctx, r.account, words); err == nil {
		return r.redirect(deliveryPath(d.ID))
	}
	filters, isPartial, err := r.searchFilters(filter, words)
	if err != nil {
		return err
	}
	deliveries, err := r.mergeDeliveries(filters, store.Paging{Limit: pageSize, Before: l.Get("before")})
	if err != nil {
		return err
	}
	rows, err := store.Convert(deliveries, r.deliveryRow)
	if err != nil {
		return err
	}
	view := deliveriesView{
		list:      newList(l, rows, func(d deliveryRow) string { return d.ID }),
		Form:      r.form,
		Of:        r.ownerOf(filter),
		IsPartial: isPartial,
	}
	return r.views.deliveries.show(r, page{Title: "Deliveries", Section: deliveriesPath, Refresh: whileIdle}, view)
}

func (r *request) ownerOf(filter delivery.Filter) link {
	switch {
	case filter.LookoutID != "":
		return link{URL: lookoutPath(filter.LookoutID), Text: cmp.Or(r.lookoutTitle(filter.LookoutID), "one lookout")}
	case filter.TaskID != "":
		return link{URL: taskPath(filter.TaskID), Text: "one question"}
	case filter.EndpointID != "":
		return link{URL: endpointPath(filter.EndpointID), Text: "one endpoint"}
	}
	return link{}
}

// searchFilters narrows a filter to each task and lookout that some words, or an id, find.
func (r *request) searchFilters(base delivery.Filter, words string) (all []delivery.Filter, isPartial bool, err error) {
	add := func(taskID, lookoutID string) {
		narrowed := base
		narrowed.TaskID = cmp.Or(base.TaskID, taskID)
		narrowed.LookoutID = cmp.Or(base.LookoutID, lookoutID)
		if narrowed != base || taskID+lookoutID == base.TaskID+base.LookoutID {
			all = append(all, narrowed)
		}
	}
	if words == "" {
		return []delivery.Filter{base}, false, nil
	}
	if uuid.Validate(words) == nil {
		add(words, "")
		add("", words)
		return all, false, nil
	}
	tasks, err := r.Tasks.List(r.ctx, r.account, run.Filter{Text: words}, store.Paging{Limit: maxSearched})
	if err != nil {
		return nil, false, err
	}
	for _, task := range tasks.Items {
		add(task.ID, "")
	}
	lookouts, err := r.Lookouts.List(r.ctx, r.account, lookout.Filter{Text: words}, store.Paging{Limit: maxSearched})
	for _, l := range lookouts.Items {
		add("", l.ID)
	}
	return all, tasks.HasMore || lookouts.HasMore, err
}

func (r *request) mergeDeliveries(
	filters []delivery.Filter,
	paging store.Paging,
) (store.Page[delivery.Delivery], error) {
	var merged store.Page[delivery.Delivery]
	for _, filter := range filters {
		page, err := r.Deliveries.Deliveries(r.ctx, r.account, filter, paging)
		if err != nil {
			return merged, err
		}
		merged.Items = append(merged.Items, page.Items...)
		merged.HasMore = merged.HasMore || page.HasMore || len(merged.Items) > paging.Limit
	}
	slices.SortFunc(merged.Items, func(a, b delivery.Delivery) int { return cmp.Compare(b.ID, a.ID) })
	merged.Items = merged.Items[:min(len(merged.Items), paging.Limit)]
	return merged, nil
}

type deliveryView struct {
	deliveryRow
	Form *form
	Body string
	// Others are the endpoints that it can be replayed to, besides its own.
	Others []delivery.Endpoint
}

func (r *request) showDelivery() error {
	d, err := r.Deliveries.Delivery(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	row, err := r.deliveryRow(d)
	if err != nil {
		return err
	}
	endpoints, err := r.Deliveries.Endpoints(r.ctx, r.account, store.Paging{Limit: maxReplayEndpoints})
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(endpoints.Items, func(e delivery.Endpoint) bool {
		return e.ID == d.EndpointID || !e.Enabled
	})
	view := deliveryView{deliveryRow: row, Form: r.form, Body: formatPayload(d.Payload), Others: others}
	p := page{Title: "Delivery", Section: deliveriesPath, Refresh: refreshFor(r.isDue(d)), Awaited: r.isDue(d)}
	return r.views.delivery.show(r, p, view)
}

// formatPayload indents a payload, or unquotes one that is plain text.
func formatPayload(payload json.RawMessage) string {
	var text string
	if err := json.Unmarshal(payload, &text); err == nil {
		return text
	}
	var out bytes.Buffer
	_ = json.Indent(&out, payload, "", "  ") // a payload is valid JSON
	return out.String()
}

func (r *request) replayDelivery() error {
	replayed, err := r.Deliveries.Replay(r.once(), r.account, r.id, r.form.Value("endpoint_id"))
	if err != nil {
		return err
	}
	return r.done(deliveryPath(replayed.ID), didReplay, 1)
}

func (r *request) replayDeliveries() error {
	return r.forEachTicked(deliveriesPath, func(id string) error {
		_, err := r.Deliveries.Replay(r.once(id), r.account, id, "")
		return err
	})
}
