//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"krawl/client"
	"krawl/internal/testutil/rig"
)

const smallApp = `<html><title>Kettle</title><div id="root"></div><script>
fetch("/price").then(r => r.text()).then(price => root.innerHTML = "<h1>Kettle</h1><p>" + price)
</script>`

// benchBrowser checks a small app in the browser: alone for its time, and then many times for what is left behind.
func benchBrowser(h *harness) error {
	const checks, timed, lookouts = 1000, 20, 4
	flags := append([]string{"--browser", "chromium", "--browser-no-sandbox"}, unpaced...)
	server, err := h.serve(h.newDatabase(), flags...)
	if err != nil {
		return err
	}
	var price atomic.Int64
	url := h.site(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/price" {
			fmt.Fprintf(w, "$%d", price.Add(1))
		} else {
			fmt.Fprint(w, smallApp)
		}
	})
	ids := make([]string, lookouts)
	for i := range ids {
		if ids[i], err = createWithBaseline(server, client.Request{URLs: []string{url}}); err != nil {
			return err
		}
	}
	var times []time.Duration
	for range timed {
		began := time.Now()
		if _, err := runToResult(server, ids[0]); err != nil {
			return err
		}
		times = append(times, time.Since(began))
	}
	printRow("A rendered check of a changed app, with the browser warm", "%s", describeSpread(times))

	for done := checks / 4; done <= checks; done += checks / 4 {
		for range checks / 4 / lookouts {
			err := flood(lookouts, func(i int) error {
				_, err := runToResult(server, ids[i])
				return err
			})
			if err != nil {
				return err
			}
		}
		processes, mib := measureTree(server.Process.Pid)
		printRow(fmt.Sprintf("After about %d rendered checks", done), "%d processes; %.0f MiB private", processes, mib)
	}
	return nil
}

// measureTree counts a process and all below it, and their private memory.
func measureTree(pid int) (processes int, mib float64) {
	var size, resident, shared float64
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(status), &size, &resident, &shared) // all are 0 for one that has just ended
	processes = 1
	mib = (resident - shared) * float64(os.Getpagesize()) / (1 << 20)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			below, theirs := measureTree(id)
			processes += below
			mib += theirs
		}
	}
	return processes, mib
}

// benchSite follows a site of 1,000 pages of 20 kB that do not change, and that send no ETag.
func benchSite(h *harness) error {
	const pages = 1000
	entries := map[string]string{"/": `<li><a href="http://%s/%d">Pier</a>`, "/sitemap.xml": "http://%s/%d\n"}
	for _, follow := range []string{"sitemap", "links"} {
		server, err := h.serve(h.newDatabase(), unpaced...)
		if err != nil {
			return err
		}
		text := harbourPage(200)
		url := h.site(func(w http.ResponseWriter, r *http.Request) {
			entry := entries[r.URL.Path]
			if entry == "" {
				writeUntyped(w, strings.ReplaceAll(text, "Pier ", "Pier "+r.URL.Path[1:]+"-"))
				return
			}
			if r.URL.Path == "/" {
				fmt.Fprint(w, "<html><h1>Piers</h1><ul>")
			}
			for i := range pages - 1 {
				fmt.Fprintf(w, entry, r.Host, i)
			}
		})
		read := &client.Reading{Follow: follow, MaxPages: pages}
		id, err := createWithBaseline(server, client.Request{URLs: []string{url}, Read: read})
		if err != nil {
			return err
		}
		first := server.Usage()
		result, err := runToResult(server, id)
		if err != nil {
			return err
		}
		usage := server.Usage()
		printRow("A site of 1,000 unchanged pages, by "+follow, "%.1f s of CPU, and %.1f s at first; peak %.0f MiB; %q",
			(usage.CPU - first.CPU).Seconds(), first.CPU.Seconds(), usage.PeakMiB, result.Diff.Summary)
		server.Kill()
	}
	return nil
}

// benchFollowed times a lookout's first run on a site, and a second in which every page has changed.
func benchFollowed(h *harness) error {
	return h.printScaling(scalingTest{
		what:  "Followed pages, each read and then changed",
		size:  100,
		flags: unpaced,
		run: func(server *rig.Server, pages int) (time.Duration, error) {
			var fee atomic.Int64
			url := h.site(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/sitemap.xml" {
					fmt.Fprintf(w, "<html><h1>Pier %s</h1><p>A night here costs $%d.", r.URL.Path[1:], 10+fee.Load())
					return
				}
				for i := range pages {
					fmt.Fprintf(w, "http://%s/%d\n", r.Host, i)
				}
			})
			return timeCall(func() error {
				read := &client.Reading{Follow: "sitemap", MaxPages: pages}
				id, err := createWithBaseline(server, client.Request{URLs: []string{url + "/sitemap.xml"}, Read: read})
				if err == nil {
					fee.Add(1)
					_, err = runToResult(server, id)
				}
				return err
			})
		},
	})
}

// benchImport imports into a server with no workers, so none of the addresses is read.
func benchImport(h *harness) error {
	const watches = 5000
	server, err := h.serve(h.newDatabase(), "--workers", "0")
	if err != nil {
		return err
	}
	var file strings.Builder
	for i := range watches {
		fmt.Fprintf(&file, "---\nname: Shop %d\nurl: https://shop%[1]d.example/\nfilter:\n- css: .price\n", i)
	}
	began := time.Now()
	imported, err := client.New(server.URL, "").ImportLookouts(context.Background(), []byte(file.String()))
	if err != nil {
		return err
	}
	printRow(fmt.Sprintf("Importing %d watches", len(imported.Created)), "%.1f s; peak %.0f MiB",
		time.Since(began).Seconds(), server.Usage().PeakMiB)
	return nil
}
