//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	mathrand "math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"krawl/client"
	"krawl/internal/testutil/rig"
)

func benchFaultsOnSQLite(h *harness) error {
	c := &faultyCluster{h: h, db: h.newDatabase(), nodes: make([]atomic.Pointer[rig.Server], 1)}
	return runUnderFaults(c, []fault{{"kills", c.kill}, {"freezes", c.freeze}, {"full disks", c.fillNodesDisk}})
}

func benchFaultsOnPostgres(h *harness) error {
	postgres, err := rig.StartPostgres()
	if err != nil {
		return err
	}
	h.cleanup(postgres.Remove)
	c := &faultyCluster{h: h, db: postgres.URL, postgres: postgres, nodes: make([]atomic.Pointer[rig.Server], 2)}
	return runUnderFaults(c, []fault{
		{"kills", c.kill}, {"freezes", c.freeze},
		{"database crashes", c.crashDatabase}, {"full disks", c.fillDatabasesDisk},
	})
}

// faultyCluster is one or more nodes, with methods that each cause one fault.
type faultyCluster struct {
	h        *harness
	db       string
	flags    []string
	postgres *rig.Postgres
	nodes    []atomic.Pointer[rig.Server]
	random   *mathrand.Rand
	calls    atomic.Int64
}

type fault struct {
	name  string
	cause func(node int) error
}

func (c *faultyCluster) start(node int) error {
	server, err := c.h.serve(c.db, c.flags...)
	c.nodes[node].Store(server)
	return err
}

func (c *faultyCluster) kill(node int) error {
	c.nodes[node].Load().Kill()
	return c.start(node)
}

// freeze lasts long enough, one time in four, for another node to take this one for dead.
func (c *faultyCluster) freeze(node int) error {
	process := c.nodes[node].Load().Process
	err := process.Signal(syscall.SIGSTOP)
	time.Sleep([]time.Duration{1, 1, 2, 10}[c.random.IntN(4)] * time.Second)
	return errors.Join(err, process.Signal(syscall.SIGCONT))
}

// fillNodesDisk fails a node's writes by a limit on the size of its files, which needs no privilege.
func (c *faultyCluster) fillNodesDisk(node int) error {
	limit := func(bytes string) error {
		return exec.Command("prlimit", "--pid", fmt.Sprint(c.nodes[node].Load().Process.Pid), "--fsize="+bytes+":").Run()
	}
	err := limit("0")
	time.Sleep(2 * time.Second)
	return errors.Join(err, limit("unlimited"))
}

func (c *faultyCluster) crashDatabase(int) error {
	_ = c.postgres.Crash() // a full disk may have stopped it already
	return c.postgres.Start()
}

func (c *faultyCluster) fillDatabasesDisk(node int) error {
	err := c.postgres.FailWrites()
	time.Sleep(2 * time.Second)
	return errors.Join(err, c.crashDatabase(node))
}

// causeFaults causes each fault in turn, at seeded moments, until ctx ends. It returns how many there were.
func (c *faultyCluster) causeFaults(ctx context.Context, faults []fault) (string, error) {
	counts := make([]int, len(faults))
	for i := 0; ; i = (i + 1) % len(faults) {
		select {
		case <-time.After(time.Duration(5000+c.random.IntN(15_000)) * time.Millisecond):
		case <-ctx.Done():
			var parts []string
			for i, f := range faults {
				parts = append(parts, fmt.Sprint(counts[i], " ", f.name))
			}
			return strings.Join(parts, ", "), nil
		}
		if err := faults[i].cause(c.random.IntN(len(c.nodes))); err != nil {
			return "", fmt.Errorf("%s: %w", faults[i].name, err)
		}
		counts[i]++
	}
}

// call sends a request to one node after another, under one idempotency key, until it is answered.
func (c *faultyCluster) call(ctx context.Context, route string, in, out any) error {
	method, path, _ := strings.Cut(route, " ")
	ctx, cancel := context.WithTimeout(client.WithIdempotencyKey(ctx, rand.Text()), 5*time.Minute)
	defer cancel()
	for {
		krawl := client.New(c.nodes[int(c.calls.Add(1))%len(c.nodes)].Load().URL, "")
		krawl.HTTP = rig.Client
		krawl.Retries = 0
		err := krawl.Do(ctx, method, path, in, out)
		refusal, isRefusal := errors.AsType[*client.Error](err)
		if err == nil {
			return nil
		}
		if isRefusal && refusal.Status != http.StatusServiceUnavailable || ctx.Err() != nil {
			return fmt.Errorf("%s: %w", route, err)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// runUnderFaults does all kinds of work while faults happen, and then checks that none was lost or done twice.
func runUnderFaults(c *faultyCluster, faults []fault) error {
	w, err := newFaultWork(c)
	if err != nil {
		return err
	}
	c.random = mathrand.New(mathrand.NewPCG(1, 2))
	c.flags = slices.Concat(unpaced, longQueue, w.inbox.mailFlags, []string{
		"--webhook-retries", strings.Repeat("1s,", 40) + "1s", "--browser", "chromium", "--browser-no-sandbox",
	})
	for node := range c.nodes {
		if err := c.start(node); err != nil {
			return err
		}
	}

	began := time.Now()
	ctx, cancel := context.WithCancel(context.Background())
	worked := make(chan error, 1)
	go func() {
		defer cancel()
		worked <- w.do(ctx)
	}()
	caused, err := c.causeFaults(ctx, faults)
	cancel()
	if err := errors.Join(err, <-worked); err != nil {
		return err
	}
	log.Printf("the work is done, through %s", caused)
	outcome, err := w.check()
	if err != nil {
		return err
	}
	printRow("Through "+caused, "%s; in %.0f minutes", outcome, time.Since(began).Minutes())
	return nil
}
