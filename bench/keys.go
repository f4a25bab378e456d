//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"time"

	"krawl/client"
	"krawl/internal/testutil/rig"
)

// benchKeys times GET /tasks/{id} on an open server with no limit and on one that
// checks a key and a limit. They take turns, so that noise falls on both.
func benchKeys(h *harness) error {
	const (
		turns           = 200
		requestsPerTurn = 100
	)
	openServer, err := h.serve(h.newDatabase())
	if err != nil {
		return err
	}
	keyedServer, err := h.serveWithKey()
	if err != nil {
		return err
	}
	// The key's account may not search the server's folder, so the tasks read a page.
	siteURL := h.site(fixedPage(lighthousePage, nil))
	open, err := newTaskPoller(openServer, siteURL)
	if err != nil {
		return err
	}
	keyed, err := newTaskPoller(keyedServer, siteURL)
	if err != nil {
		return err
	}
	for range turns {
		if err := open.poll(requestsPerTurn); err != nil {
			return err
		}
		if err := keyed.poll(requestsPerTurn); err != nil {
			return err
		}
	}
	with := percentile(keyed.latencies, 50)
	without := percentile(open.latencies, 50)
	printRow("`GET /tasks/{id}` with a key and a rate limit", "median %d µs, against %d µs without: %+.1f%%",
		with.Microseconds(), without.Microseconds(), 100*(with.Seconds()/without.Seconds()-1))
	return nil
}

func (h *harness) createKey(db, account string) (string, error) {
	key, err := exec.Command(h.binary, "keys", "create", "--db", db, "--account", account).Output()
	if err != nil {
		return "", fmt.Errorf("create a key: %w", err)
	}
	return strings.TrimSpace(string(key)), nil
}

func (h *harness) serveWithKey() (*rig.Server, error) {
	db := h.newDatabase()
	key, err := h.createKey(db, "acme")
	if err != nil {
		return nil, err
	}
	server, err := h.serve(db, "--rate-limit", "100000000")
	if err != nil {
		return nil, err
	}
	server.Key = key
	return server, nil
}

// taskPoller times requests for one task.
type taskPoller struct {
	server    *rig.Server
	taskID    string
	latencies []time.Duration
}

func newTaskPoller(server *rig.Server, url string) (*taskPoller, error) {
	taskID, err := server.Submit(client.Request{Query: "How tall is the lighthouse?", URLs: []string{url}})
	return &taskPoller{server: server, taskID: taskID}, err
}

func (p *taskPoller) poll(times int) error {
	for range times {
		took, err := timeCall(func() error { return p.server.Call("GET /tasks/"+p.taskID, nil, nil) })
		if err != nil {
			return err
		}
		p.latencies = append(p.latencies, took)
	}
	return nil
}
