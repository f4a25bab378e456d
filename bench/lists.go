//go:build unix

package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"krawl/client"
	"krawl/internal/testutil/rig"
)

// The words in capitals are replaced by the ids of a history.
var (
	dashboardPaths = []string{
		"/",
		"/ui/tasks",
		"/ui/tasks?before=TASK",
		"/ui/tasks?q=nowhere",
		"/ui/tasks?status=failed",
		"/ui/tasks/TASK",
		"/ui/results/RESULT",
		"/ui/results/RESULT/sources/1?claim=0",
		"/ui/lookouts",
		"/ui/lookouts?q=nowhere",
		"/ui/lookouts?q=shop+77&order=newest",
		"/ui/lookouts?tag=group7",
		"/ui/lookouts?only=unread",
		"/ui/lookouts?only=trouble",
		"/ui/lookouts?only=paused",
		"/ui/lookouts?order=title",
		"/ui/lookouts?offset=9000",
		"/ui/lookouts/new",
		"/ui/lookouts/LOOKOUT",
		"/ui/lookouts/LOOKOUT/runs",
		"/ui/lookouts/LOOKOUT/edit",
		"/ui/endpoints",
		"/ui/endpoints?q=nowhere",
		"/ui/endpoints/QUIET",
		"/ui/endpoints/BUSY",
		"/ui/deliveries",
		"/ui/deliveries?status=failed",
		"/ui/deliveries?lookout_id=LOOKOUT&status=delivered",
		"/ui/deliveries?q=nowhere",
		"/ui/deliveries?q=harbour",
		"/ui/deliveries/DELIVERY",
		"/ui/collections",
		"/ui/account",
	}
	apiListPaths = []string{
		"/tasks?limit=200",
		"/tasks?status=failed",
		"/tasks?status=completed&offset=89000",
		"/lookouts",
		"/lookouts/LOOKOUT/runs?limit=200",
		"/lookouts/LOOKOUT/runs?has_changes=true",
		"/lookouts/LOOKOUT/feed",
		"/account",
		"/webhooks/endpoints",
		"/webhooks/deliveries?limit=200",
		"/webhooks/deliveries?offset=100000",
		"/webhooks/deliveries?status=failed",
		"/webhooks/deliveries?task_id=TASK&status=delivered",
		"/webhooks/deliveries?task_id=TASK&endpoint_id=BUSY",
		"/webhooks/deliveries?lookout_id=LOOKOUT&endpoint_id=BUSY",
		"/webhooks/deliveries?endpoint_id=QUIET&status=delivered",
		"/webhooks/deliveries?endpoint_id=BUSY&status=failed",
	}
)

// history has ids from a server with many runs stored. The task and the lookout are
// the oldest, since a list reaches those last.
type history struct {
	taskID          string
	resultID        string
	lookoutID       string
	deliveryID      string
	quietEndpointID string // it got one event
	busyEndpointID  string // it got nearly every event
}

func (hist history) expand(path string) string {
	return strings.NewReplacer(
		"TASK", hist.taskID,
		"RESULT", hist.resultID,
		"LOOKOUT", hist.lookoutID,
		"DELIVERY", hist.deliveryID,
		"QUIET", hist.quietEndpointID,
		"BUSY", hist.busyEndpointID,
	).Replace(path)
}

// acceptedTask is the response to a new task.
type acceptedTask struct {
	ID         string `json:"id"`
	EndpointID string `json:"webhook_endpoint_id"`
}

// batchRequest is the body that starts a batch of tasks.
type batchRequest struct {
	Items []client.Request `json:"items"`
}

// benchLists stores many runs, then times every page of the dashboard and every list of the API.
func benchLists(h *harness) error {
	return h.printScaling(scalingTest{
		what:  "Runs that are made and stored, each with its events",
		size:  10_000,
		flags: slices.Concat(unpaced, longQueue),
		run:   h.fillAndTimeLists,
	})
}

// fillAndTimeLists returns how long the runs took to make.
func (h *harness) fillAndTimeLists(server *rig.Server, runs int) (time.Duration, error) {
	began := time.Now()
	hist, err := h.fill(server, runs*9/10, runs/10)
	if err != nil {
		return 0, err
	}
	took := time.Since(began)
	if err := h.addLookouts(server, runs/10); err != nil {
		return 0, fmt.Errorf("add lookouts: %w", err)
	}
	what := fmt.Sprintf("The slowest dashboard page, with %d runs and %d lookouts", runs, runs/10)
	if err := printSlowestPath(what, server, dashboardPaths, hist); err != nil {
		return 0, err
	}
	what = fmt.Sprintf("The slowest API list, with %d runs stored", runs)
	if err := printSlowestPath(what, server, apiListPaths, hist); err != nil {
		return 0, err
	}
	return took, nil
}

// printSlowestPath gives a path's first request apart from its later ones, since the first may wait for the disk.
func printSlowestPath(what string, server *rig.Server, paths []string, hist history) error {
	var first, later []time.Duration
	for _, path := range paths {
		route := "GET " + hist.expand(path)
		var latencies []time.Duration
		for range 10 {
			took, err := timeCall(func() error { return server.Call(route, nil, nil) })
			if err != nil {
				return err
			}
			latencies = append(latencies, took)
		}
		first = append(first, latencies[0])
		later = append(later, slices.Max(latencies[1:]))
	}
	slowest := func(latencies []time.Duration) string {
		i := indexOfMax(latencies)
		return fmt.Sprintf("%s, for `%s`", millis(latencies[i]), paths[i])
	}
	printRow(what, "%s; on a first request %s", slowest(later), slowest(first))
	return nil
}

// fill runs tasks and lookouts, all with webhooks, and waits for their events.
func (h *harness) fill(server *rig.Server, tasks, lookoutRuns int) (history, error) {
	var oldest acceptedTask
	request := client.Request{Query: lighthouseQuery(0), WebhookURL: h.receiver.URL + "/quiet"}
	if err := server.Call("POST /research/async", request, &oldest); err != nil {
		return history{}, err
	}
	lookoutID, err := h.fillLookoutRuns(server, lookoutRuns)
	if err != nil {
		return history{}, fmt.Errorf("run lookouts: %w", err)
	}
	busyEndpointID, err := h.fillTasks(server, tasks)
	if err != nil {
		return history{}, fmt.Errorf("run tasks: %w", err)
	}
	if _, err := h.receiver.await(1 + eventsPerLookoutRun*lookoutRuns); err != nil {
		return history{}, err
	}
	resultID, err := server.Wait(oldest.ID)
	if err != nil {
		return history{}, err
	}
	var deliveries struct{ Items []struct{ ID string } }
	if err := server.Call("GET /webhooks/deliveries", nil, &deliveries); err != nil {
		return history{}, err
	}
	return history{
		taskID:          oldest.ID,
		resultID:        resultID,
		lookoutID:       lookoutID,
		deliveryID:      deliveries.Items[0].ID,
		quietEndpointID: oldest.EndpointID,
		busyEndpointID:  busyEndpointID,
	}, nil
}

// fillLookoutRuns shares the runs among lookouts whose page changes at every run. It returns the first lookout's id.
func (h *harness) fillLookoutRuns(server *rig.Server, runs int) (string, error) {
	const lookouts = 25
	var fee atomic.Int64
	siteURL := h.site(func(w http.ResponseWriter, _ *http.Request) { writeFeePage(w, 10, fee.Add(1)) })
	lookoutIDs := make([]string, lookouts)
	err := flood(lookouts, func(i int) error {
		lookoutID, err := createWithBaseline(server, client.Request{
			Query:      "What is the harbour fee?",
			URLs:       []string{fmt.Sprint(siteURL, "/", i)},
			WebhookURL: fmt.Sprint(h.receiver.URL, "/watch/", i),
		})
		if err != nil {
			return err
		}
		lookoutIDs[i] = lookoutID
		for range runs/lookouts - 1 {
			runID, err := server.RunLookout(lookoutID)
			if err != nil {
				return err
			}
			if _, err := server.Wait(runID); err != nil {
				return err
			}
		}
		return nil
	})
	return lookoutIDs[0], err
}

// fillTasks runs tasks in batches, and returns the id of the endpoint that gets their events.
func (h *harness) fillTasks(server *rig.Server, tasks int) (string, error) {
	const batchSize = 100
	request := client.Request{Query: lighthouseQuery(0), WebhookURL: h.receiver.URL}
	batch := batchRequest{Items: slices.Repeat([]client.Request{request}, batchSize)}
	var accepted struct{ Tasks []acceptedTask }
	for range tasks / batchSize {
		if err := server.Call("POST /research/batch", batch, &accepted); err != nil {
			return "", err
		}
		if _, err := h.receiver.await(batchSize); err != nil {
			return "", err
		}
	}
	return accepted.Tasks[0].EndpointID, nil
}

// addLookouts makes lookouts with names, tags and a webhook, and has one in ten find a change.
func (h *harness) addLookouts(server *rig.Server, n int) error {
	var fee atomic.Int64
	siteURL := h.site(func(w http.ResponseWriter, _ *http.Request) { writeFeePage(w, 10, fee.Add(1)) })
	return flood(n, func(i int) error {
		id, runID, err := server.CreateLookout(client.LookoutRequest{
			Request:  client.Request{URLs: []string{fmt.Sprint(siteURL, "/", i)}, WebhookURL: h.receiver.URL + "/shops"},
			Name:     fmt.Sprint("Shop ", i),
			Tags:     []string{fmt.Sprint("group", i%30)},
			Schedule: "every 4 weeks",
			Notify:   "changes",
		})
		if err == nil {
			_, err = server.Wait(runID)
		}
		if err != nil || i%10 > 0 {
			return err
		}
		_, err = runToResult(server, id)
		return err
	})
}
