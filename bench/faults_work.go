//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"krawl/client"
)

const (
	faultLookouts = 100
	faultFiles    = 200
	digestPath    = "/digest"
)

// faultWork is the clients of a faultyCluster, and what each was told had been accepted.
type faultWork struct {
	*faultyCluster
	inbox     *inbox
	siteURL   string
	taskIDs   []string
	submitted atomic.Int64
	runs      atomic.Int64
	shops     [faultLookouts]shop
	files     [faultFiles]string
}

// shop is a page with a price that no other has, and its lookout's runs in order.
type shop struct {
	price  atomic.Int64
	runIDs []string
}

// Of every ten lookouts, one each has these destinations. The last lookout is read in a browser.
const (
	byEmail = iota
	byEmailDigest
	byDigest
)

func firstPrice(shop int) int64 { return int64(shop+1) * 100_000 }

func newFaultWork(c *faultyCluster) (*faultWork, error) {
	in, err := newInbox(c.h)
	w := &faultWork{faultyCluster: c, inbox: in, taskIDs: make([]string, *faultsFlag)}
	w.siteURL = c.h.site(func(out http.ResponseWriter, r *http.Request) {
		i, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
		fmt.Fprintf(out, "<html><title>Shop</title><p>The kettle costs $%d today.</p>", w.shops[i].price.Load())
	})
	return w, err
}

func (w *faultWork) do(ctx context.Context) error {
	if err := w.call(ctx, "POST /collections", map[string]string{"name": "notes"}, nil); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return flood(len(w.taskIDs), func(i int) error { return w.submitTask(ctx, i) }) })
	group.Go(func() error { return w.upload(ctx) })
	for i := range w.shops {
		group.Go(func() error { return w.watch(ctx, i) })
	}
	return group.Wait()
}

func waitUntil(ctx context.Context, condition func() bool) {
	for !condition() && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
}

// keepPace waits until as large a share of the tasks has been sent, so that every fault meets every kind of work.
func (w *faultWork) keepPace(ctx context.Context, done, total int) {
	waitUntil(ctx, func() bool { return int(w.submitted.Load()) >= done*len(w.taskIDs)/total })
}

func (w *faultWork) submitTask(ctx context.Context, i int) error {
	const maxUnfinished = 2000
	waitUntil(ctx, func() bool { return i+int(w.runs.Load())-w.inbox.countEndings() < maxUnfinished })
	request := client.Request{Query: lighthouseQuery(i), Sources: []string{"docs:docs"}, WebhookURL: w.inbox.hookURL}
	if i%20 == 0 {
		request.Sources = []string{"docs"} // which has the uploads indexed first
	}
	var task client.Task
	err := w.call(ctx, "POST /research/async", request, &task)
	w.taskIDs[i] = task.ID
	w.submitted.Add(1)
	return err
}

func filePath(n int) string { return fmt.Sprintf("/collections/notes/files/%d.txt", n) }

func (w *faultWork) upload(ctx context.Context) error {
	uploads := len(w.taskIDs) / 100
	for i := range uploads {
		w.keepPace(ctx, i, uploads)
		n := i % faultFiles
		w.files[n] = fmt.Sprintf("The buoy b%dx weighs %d tonnes.", n, i)
		if err := w.call(ctx, "PUT "+filePath(n), client.File(w.files[n]), nil); err != nil {
			return err
		}
	}
	return nil
}

func (w *faultWork) lookoutRequest(i int) client.LookoutRequest {
	request := client.LookoutRequest{
		Request:  client.Request{URLs: []string{fmt.Sprint(w.siteURL, "/", i)}, WebhookURL: w.inbox.hookURL + "/shops"},
		Schedule: "every 4 weeks",
	}
	switch i % 10 {
	case byEmail:
		request.Destinations = []client.Destination{{URL: fmt.Sprintf("mailto:%d@example.com", i)}}
	case byEmailDigest:
		request.Destinations = []client.Destination{{URL: "mailto:digest@example.com", Digest: "every 10s"}}
	case byDigest:
		request.Destinations = []client.Destination{{URL: w.inbox.hookURL + digestPath, Digest: "every 10s"}}
	}
	if i == faultLookouts-1 {
		request.Read = &client.Reading{Render: "always"}
	}
	return request
}

// watch raises a shop's price before two runs in three. It ends with a run that completed.
func (w *faultWork) watch(ctx context.Context, i int) error {
	s := &w.shops[i]
	s.price.Store(firstPrice(i))
	var lookout struct {
		ID        string `json:"id"`
		RunningID string `json:"running_id"`
		RunID     string `json:"run_id"`
	}
	if err := w.call(ctx, "POST /lookouts", w.lookoutRequest(i), &lookout); err != nil {
		return err
	}
	wanted := len(w.taskIDs) / 5 / faultLookouts
	hasBaseline := false
	for lookout.RunID = lookout.RunningID; ; {
		s.runIDs = append(s.runIDs, lookout.RunID)
		w.runs.Add(1)
		run, err := w.wait(ctx, lookout.RunID)
		isCompleted := run.ResultID != ""
		if err != nil || isCompleted && len(s.runIDs) >= wanted {
			return err
		}
		if len(s.runIDs) > 2*wanted+10 {
			return errors.New("a lookout goes on failing: " + run.Detail)
		}
		hasBaseline = hasBaseline || isCompleted
		if hasBaseline && len(s.runIDs)%3 > 0 {
			s.price.Add(1)
		}
		w.keepPace(ctx, min(len(s.runIDs), wanted), wanted)
		if err := w.call(ctx, "POST /lookouts/"+lookout.ID+"/run", nil, &lookout); err != nil {
			return err
		}
	}
}

func (w *faultWork) wait(ctx context.Context, id string) (task client.Task, err error) {
	for task.FinishedAt.IsZero() && err == nil {
		err = w.call(ctx, "GET /tasks/"+id+"?wait=20", nil, &task)
	}
	return task, err
}
