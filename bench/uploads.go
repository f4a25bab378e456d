//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/client"
	"krawl/internal/testutil/rig"
)

// benchUploads sends the largest file while events are timed, and then asks about small files as they arrive.
func benchUploads(h *harness) error {
	ctx := context.Background()
	e, err := h.serveWithEndpoint()
	if err != nil {
		return err
	}
	krawl := client.New(e.server.URL, "")
	if _, err := krawl.CreateCollection(ctx, "small"); err != nil {
		return err
	}
	var waits []time.Duration
	for i := range 20 {
		path := fmt.Sprint(i, ".txt")
		if _, err := krawl.PutFile(ctx, "small", path, fmt.Appendf(nil, "The buoy b%dx is painted red.", i)); err != nil {
			return err
		}
		uploaded := time.Now()
		result, err := krawl.Research(ctx, client.Request{Query: fmt.Sprintf("How is the buoy b%dx painted?", i)})
		if err != nil {
			return err
		}
		if !strings.HasSuffix(result.Sources[0].URL, "/"+path) {
			return fmt.Errorf("the answer is from %s, and not %s", result.Sources[0].URL, path)
		}
		waits = append(waits, time.Since(uploaded))
	}
	printRow("From a small file's upload to an answer from it", "%s", describeSpread(waits))
	return h.printLargestUpload(e, krawl)
}

func (h *harness) printLargestUpload(e endpoint, krawl *client.Client) error {
	ctx := context.Background()
	if _, err := krawl.CreateCollection(ctx, "large"); err != nil {
		return err
	}
	file := logbook(0, 50<<20)
	before := e.server.Usage()
	began := time.Now()
	var acknowledged time.Duration
	searched := make(chan error, 1)
	go func() {
		_, err := krawl.PutFile(ctx, "large", "logbook.txt", file)
		acknowledged = time.Since(began)
		if err == nil {
			_, err = krawl.Research(ctx, logbookQuestion("large"))
		}
		searched <- err
	}()

	var latencies []time.Duration
	for tick := time.Tick(time.Second / 50); len(searched) == 0; <-tick {
		sent := time.Now()
		if err := e.ping(0); err != nil {
			return err
		}
		arrived, err := h.receiver.await(1)
		if err != nil {
			return err
		}
		latencies = append(latencies, arrived.Sub(sent))
	}
	if err := <-searched; err != nil {
		return err
	}
	printRow("A text file of 50 MiB", "stored in %.1f s and searched in %.1f s; %.0f MiB more memory at the peak",
		acknowledged.Seconds(), time.Since(began).Seconds(), e.server.Usage().PeakMiB-before.MemoryMiB)
	printRow("Request to receipt of a test event, meanwhile", "%s; the slowest %s",
		describeSpread(latencies), millis(slices.Max(latencies)))
	return nil
}

// logbook returns a text of at most size bytes, whose paragraphs all differ.
func logbook(ship, size int) []byte {
	var text bytes.Buffer
	for day := 0; text.Len() < size-200; day++ {
		fmt.Fprintf(&text, "On day %d, ship %d carried %d tonnes of timber from pier %d to the island, ", day, ship,
			day*7919%1000, day%40)
		fmt.Fprintf(&text, "and the crew of %d saw %d seals.\n\n", 4+day%9, day*31%500)
	}
	return text.Bytes()
}

func logbookQuestion(collection string) client.Request {
	return client.Request{
		Query:   "How much timber did the ship carry on day 17?",
		Sources: []string{"docs:" + collection},
		Mode:    "quick",
	}
}

// benchNeighbours times one account's questions while other accounts' collections, on the same subject, grow.
func benchNeighbours(h *harness) error {
	const filesEach, fileBytes = 20, 100_000
	ctx := context.Background()
	db := h.newDatabase()
	var keys []string
	for i := range 21 {
		key, err := h.createKey(db, fmt.Sprint("account", i))
		if err != nil {
			return err
		}
		keys = append(keys, key)
	}
	server, err := h.serve(db)
	if err != nil {
		return err
	}
	for others, key := range keys {
		krawl := client.New(server.URL, key)
		if _, err := krawl.CreateCollection(ctx, "logs"); err != nil {
			return err
		}
		for i := range filesEach {
			text := logbook(others*filesEach+i, fileBytes)
			if _, err := krawl.PutFile(ctx, "logs", fmt.Sprint(i, ".txt"), text); err != nil {
				return err
			}
		}
		if _, err := krawl.Research(ctx, logbookQuestion("logs")); err != nil {
			return err
		}
		if others != 2 && others != 20 {
			continue
		}
		var times []time.Duration
		for range 40 {
			took, err := timeCall(func() error {
				_, err := client.New(server.URL, keys[0]).Research(ctx, logbookQuestion("logs"))
				return err
			})
			if err != nil {
				return err
			}
			times = append(times, took)
		}
		printRow(fmt.Sprintf("A question on 2 MB of uploads, beside %d such accounts", others), "%s", describeSpread(times))
	}
	return nil
}

// benchLibrary times uploads until they can be searched: as more collections, and as more passages in one.
func benchLibrary(h *harness) error {
	const filesEach, fileBytes = 20, 10_000
	fill := func(server *rig.Server, collection string, files int) error {
		ctx := context.Background()
		krawl := client.New(server.URL, "")
		if _, err := krawl.CreateCollection(ctx, collection); err != nil {
			return err
		}
		err := flood(files, func(i int) error {
			_, err := krawl.PutFile(ctx, collection, fmt.Sprint(i, ".txt"), logbook(i, fileBytes))
			return err
		})
		if err == nil {
			_, err = krawl.Research(ctx, logbookQuestion(collection))
		}
		return err
	}
	err := h.printScaling(scalingTest{
		what: "Collections of 20 files, each uploaded and searched",
		size: 10,
		run: func(server *rig.Server, n int) (time.Duration, error) {
			return timeCall(func() (err error) {
				for i := 0; i < n && err == nil; i++ {
					err = fill(server, fmt.Sprint("logs", i), filesEach)
				}
				return err
			})
		},
	})
	if err != nil {
		return err
	}
	return h.printScaling(scalingTest{
		what: "Files of 10 kB in one collection, uploaded and searched",
		size: 500,
		run: func(server *rig.Server, n int) (time.Duration, error) {
			return timeCall(func() error { return fill(server, "logs", n) })
		},
	})
}
