//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/realmodels"
	"krawl/internal/testutil/rig"
)

// handbook is a real folder, its questions, and the flags that turn the local models on.
type handbook struct {
	docs      string
	questions []struct{ Question string }
	flags     []string
}

func loadHandbook() (b handbook, err error) {
	if *dataFlag == "" {
		return b, errors.New("give the data folder with -data")
	}
	dir := filepath.Join(*dataFlag, "asked", "civicactions")
	b.docs = filepath.Join(dir, "docs")
	b.questions, err = dataset.Lines[struct{ Question string }](filepath.Join(dir, "questions.jsonl"))
	flags, flagsErr := realmodels.Flags()
	b.flags = slices.Concat(flags, unpaced)
	return b, errors.Join(err, flagsErr)
}

func (b handbook) serve(h *harness, db string) (*rig.Server, error) {
	server, err := h.serveFolder(db, b.docs, b.flags...)
	if err != nil {
		return nil, err
	}
	return server, server.Embedded(context.Background())
}

// request never gives the same question twice, since the server remembers the scores of one that it has seen.
func (b handbook) request(i int) client.Request {
	query := b.questions[i%len(b.questions)].Question
	if round := i / len(b.questions); round > 0 {
		query += fmt.Sprintf(" (%d)", round)
	}
	return client.Request{Query: query}
}

// benchFlood times questions one by one, and then events and a lookout while many questions wait.
func benchFlood(h *harness) error {
	b, err := loadHandbook()
	if err != nil {
		return err
	}
	server, err := b.serve(h, h.newDatabase())
	if err != nil {
		return err
	}
	var times []time.Duration
	for i := range b.questions {
		took, err := timeCall(func() error {
			_, err := server.Research(b.request(i))
			return err
		})
		if err != nil && rig.ErrorCode(err) != rig.NoEvidence {
			return err
		}
		times = append(times, took)
	}
	printRow(fmt.Sprintf("%d questions on an indexed folder, one by one", len(times)), "%s", describeSpread(times))

	e, err := registerEndpoint(server, h.receiver.URL)
	if err != nil {
		return err
	}
	const interval = 2 * time.Second
	reads := make(chan time.Time, 100)
	page := h.site(func(w http.ResponseWriter, _ *http.Request) {
		reads <- time.Now()
		writeFeePage(w, 10, 1)
	})
	var lookout struct {
		NextRun time.Time `json:"next_run"`
	}
	request := client.LookoutRequest{Request: client.Request{URLs: []string{page}}, Schedule: "every 2s"}
	if err := server.Call("POST /lookouts", request, &lookout); err != nil {
		return err
	}
	<-reads
	if err := flood(400, func(i int) error { return submit(server, b.request(len(times)+i)) }); err != nil {
		return err
	}
	if err := h.printLatency("Request to receipt of a test event, while 400 questions wait", 1000, e.ping); err != nil {
		return err
	}
	due := int(time.Since(lookout.NextRun)/interval) + 1
	ran := len(reads)
	var latest time.Duration
	for i := range ran {
		latest = max(latest, (<-reads).Sub(lookout.NextRun)-time.Duration(i)*interval)
	}
	printRow("A lookout that is due every 2 s, meanwhile", "%d of %d checks, at most %s late", ran, due, millis(latest))
	return nil
}

// benchAnswers gives each node its own share of the processors, by letting it run on one core for a part of the time.
// So three nodes and their database fit two cores.
func benchAnswers(h *harness) error {
	const questionsPerNode = 50
	b, err := loadHandbook()
	if err != nil {
		return err
	}
	postgres, err := rig.StartPostgres()
	if err != nil {
		return err
	}
	h.cleanup(postgres.Remove)
	b.flags = append(b.flags, "--workers", "2")
	var nodes []*rig.Server
	var rates []float64
	for _, n := range []int{1, 3} {
		for len(nodes) < n {
			node, err := b.serve(h, postgres.URL)
			if err != nil {
				return err
			}
			nodes = append(nodes, node)
		}
		ctx, cancel := context.WithCancel(context.Background())
		var throttles errgroup.Group
		for i, node := range nodes {
			throttles.Go(func() error { return throttle(ctx, node, i) })
		}
		rate, err := h.receiver.rate(n*questionsPerNode, func(i int) error {
			request := b.request(n*questionsPerNode + i)
			request.WebhookURL = h.receiver.URL
			return submit(nodes[i%n], request)
		})
		cancel()
		if err := errors.Join(err, throttles.Wait()); err != nil {
			return err
		}
		rates = append(rates, rate)
	}
	printRow("Questions on PostgreSQL, with half a core for each node",
		"%.2f a second on one node, %.2f on three: %.2f times", rates[0], rates[1], rates[1]/rates[0])
	return nil
}

// throttle keeps the ith of three nodes to half of one core, until ctx ends. The first two take turns on one core.
func throttle(ctx context.Context, node *rig.Server, i int) error {
	const turn = 50 * time.Millisecond
	pin := exec.Command("taskset", "--all-tasks", "--cpu-list", "--pid", fmt.Sprint(i/2), fmt.Sprint(node.Process.Pid))
	if err := pin.Run(); err != nil {
		return fmt.Errorf("taskset: %w", err)
	}
	for ctx.Err() == nil {
		next := time.Now().Truncate(turn).Add(turn)
		time.Sleep(time.Until(next))
		signal := syscall.SIGSTOP
		if int(next.UnixMilli()/turn.Milliseconds())%2 == i%2 {
			signal = syscall.SIGCONT
		}
		if err := node.Process.Signal(signal); err != nil {
			return err
		}
	}
	return node.Process.Signal(syscall.SIGCONT)
}
