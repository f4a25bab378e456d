package web

import (
	"slices"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

const endpointsPath = "/ui/endpoints"

func (s *server) endpointRoutes() {
	show := (*request).showEndpoint
	s.route("GET "+endpointsPath, (*request).listEndpoints)
	s.action("POST "+endpointsPath, "url", (*request).createEndpoint, (*request).listEndpoints)
	s.route("GET /ui/endpoints/{id}", show)
	s.route("GET /ui/endpoints/{id}/edit", (*request).editEndpoint)
	s.action("POST /ui/endpoints/{id}", "url", (*request).saveEndpoint, (*request).showEndpointForm)
	s.action("POST /ui/endpoints/{id}/test", "send", (*request).testEndpoint, show)
	s.action("POST /ui/endpoints/{id}/replay", "send", (*request).sendUnsent, show)
	s.action("POST /ui/endpoints/{id}/enable", "send", (*request).enableEndpoint, show)
	s.action("POST /ui/endpoints/{id}/disable", "send", (*request).disableEndpoint, show)
	s.action("POST /ui/endpoints/{id}/rotate", "secret", (*request).rotateSecret, show)
	s.action("POST /ui/endpoints/{id}/finish", "secret", (*request).finishRotation, show)
	s.route("POST /ui/endpoints/{id}/delete", (*request).deleteEndpoint)
}

func endpointPath(id string) string { return endpointsPath + "/" + id }

// endpointRow is an endpoint, with what tells it from others.
type endpointRow struct {
	delivery.Endpoint
	Kind  string
	Chart chart
	// Lookouts are the first of those that send to it, and MoreLookouts counts the rest.
	Lookouts     []link
	MoreLookouts int
}

type link struct{ URL, Text string }

func (r *request) endpointRow(endpoint delivery.Endpoint, lookouts int) (endpointRow, error) {
	stats, err := r.Deliveries.Recent(r.ctx, r.account, endpoint.ID, chartBars)
	row := endpointRow{Endpoint: endpoint, Kind: notify.FormatOf(endpoint.Format).Label, Chart: newChart(stats)}
	for _, id := range endpoint.LookoutIDs[:min(lookouts, len(endpoint.LookoutIDs))] {
		row.Lookouts = append(row.Lookouts, link{URL: lookoutPath(id), Text: r.lookoutTitle(id)})
	}
	row.MoreLookouts = len(endpoint.LookoutIDs) - len(row.Lookouts)
	return row, err
}

type endpointsView struct {
	list[endpointRow]
	Form *form
}

func (r *request) listEndpoints() error {
	l := r.listing(endpointsPath)
	filter := delivery.EndpointFilter{Text: l.Get("q"), OnlyTroubled: l.Get("only") == "trouble"}
	endpoints, err := r.Deliveries.FindEndpoints(r.ctx, r.account, filter, l.paging())
	if err != nil {
		return err
	}
	rows, err := store.Convert(endpoints, func(e delivery.Endpoint) (endpointRow, error) { return r.endpointRow(e, 2) })
	if err != nil {
		return err
	}
	view := endpointsView{list: newList(l, rows, func(e endpointRow) string { return e.ID }), Form: r.form}
	return r.views.endpoints.show(r, page{Title: "Endpoints", Section: endpointsPath, Refresh: whileIdle}, view)
}

type endpointView struct {
	endpointRow
	Form       *form
	Secret     string // only when it was asked for
	Deliveries []deliveryRow
}

func (r *request) showEndpoint() error {
	endpoint, err := r.Deliveries.Endpoint(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	view := endpointView{Form: r.form}
	view.endpointRow, err = r.endpointRow(endpoint, pageSize)
	if err != nil {
		return err
	}
	view.Deliveries, err = r.latestDeliveries(delivery.Filter{EndpointID: endpoint.ID})
	if err != nil {
		return err
	}
	if r.param("show") == "secret" {
		view.Secret, err = r.Deliveries.Secret(r.ctx, r.account, endpoint.ID)
		if err != nil {
			return err
		}
	}
	isBusy := slices.ContainsFunc(view.Deliveries, func(d deliveryRow) bool { return r.isDue(d.Delivery) })
	p := page{Title: endpoint.URL.String(), Section: endpointsPath, Refresh: refreshFor(isBusy)}
	return r.views.endpoint.show(r, p, view)
}

func (r *request) testEndpoint() error {
	ping, err := r.Deliveries.Test(r.once(), r.account, r.id)
	if err != nil {
		return err
	}
	return r.redirect(deliveryPath(ping.EventID))
}

// sendUnsent sends both what waits for a retry and what has failed.
func (r *request) sendUnsent() error {
	waiting, err := r.Deliveries.Retry(r.once("waiting"), r.account, r.id)
	if err != nil {
		return err
	}
	failed, err := r.Deliveries.ReplayFailed(r.once("failed"), r.account, r.id, 0)
	if err != nil {
		return err
	}
	if waiting+failed == 0 {
		return r.done(endpointPath(r.id), didNothing)
	}
	return r.done(endpointPath(r.id), didReplay, waiting+failed)
}

func (r *request) rotateSecret() error {
	if _, err := r.Deliveries.Rotate(r.once(), r.account, r.id, delivery.Rotation{}); err != nil {
		return err
	}
	return r.done(endpointPath(r.id)+"?show=secret", didRotate)
}

func (r *request) finishRotation() error {
	if _, err := r.Deliveries.FinishRotation(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.done(endpointPath(r.id), didFinish)
}

func (r *request) enableEndpoint() error {
	if _, err := r.Deliveries.Update(r.ctx, r.account, r.id, delivery.Edit{Enabled: new(true)}); err != nil {
		return err
	}
	return r.done(endpointPath(r.id), didEnable)
}

func (r *request) disableEndpoint() error {
	if _, err := r.Deliveries.Update(r.ctx, r.account, r.id, delivery.Edit{Enabled: new(false)}); err != nil {
		return err
	}
	return r.done(endpointPath(r.id), didDisable)
}

func (r *request) deleteEndpoint() error {
	if err := r.Deliveries.Delete(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.done(endpointsPath, didDelete)
}
