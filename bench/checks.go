//go:build unix

package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/realmodels"
	"krawl/internal/testutil/rig"
)

// benchChecks measures the CPU time of a lookout's whole run on real pages, with the local models on.
func benchChecks(h *harness) error {
	if *dataFlag == "" {
		printRow("Checks of real pages", "not measured: give the data folder with `-data`")
		return nil
	}
	flags, err := realmodels.Flags()
	if err != nil {
		return err
	}
	server, err := h.serve(h.newDatabase(), append(flags, unpaced...)...)
	if err != nil {
		return err
	}
	if err := h.printChecks(server, "no query", ""); err != nil {
		return err
	}
	return h.printChecks(server, "a query", "How long is my data kept?")
}

func (h *harness) printChecks(server *rig.Server, kind, query string) error {
	pages, err := h.watchRealPages(server, query)
	if err != nil {
		return err
	}
	rounds := []struct {
		what    string
		version func(page *realPage, round int) string
	}{
		{"identical bytes", func(page *realPage, _ int) string { return page.before }},
		{"other markup", func(page *realPage, round int) string {
			return strings.ReplaceAll(page.before, "<div", fmt.Sprintf(`<div data-build="%d"`, round))
		}},
		{"the page's next version", func(page *realPage, round int) string {
			return []string{page.after, page.before}[round%2]
		}},
	}
	for _, r := range rounds {
		cpu, err := meanCheckCPU(server, pages, r.version)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("A check of %d real pages, with %s and %s", len(pages), r.what, kind)
		printRow(what, "%s of CPU each", millis(cpu))
	}
	return nil
}

// realPage is a watched page with two versions.
type realPage struct {
	before, after string
	served        atomic.Pointer[string]
	lookoutID     string
}

func (h *harness) watchRealPages(server *rig.Server, query string) ([]*realPage, error) {
	dir := filepath.Join(*dataFlag, "change", "pages")
	pairs, err := dataset.Lines[struct{ ID string }](filepath.Join(dir, "pairs.jsonl"))
	if err != nil {
		return nil, err
	}
	var pages []*realPage
	for _, pair := range pairs {
		before, err := dataset.Gunzip(filepath.Join(dir, pair.ID+".before.html.gz"))
		if err != nil {
			return nil, err
		}
		after, err := dataset.Gunzip(filepath.Join(dir, pair.ID+".after.html.gz"))
		if err != nil {
			return nil, err
		}
		page := &realPage{before: string(before), after: string(after)}
		page.served.Store(&page.before)
		url := h.site(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/" {
				http.NotFound(w, r)
				return
			}
			writeUntyped(w, *page.served.Load())
		})
		page.lookoutID, err = createWithBaseline(server, client.Request{Query: query, URLs: []string{url}})
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// meanCheckCPU serves a version of each page and runs its lookout, a few times over.
func meanCheckCPU(server *rig.Server, pages []*realPage, version func(*realPage, int) string) (time.Duration, error) {
	const rounds = 2
	began := server.Usage().CPU
	for round := range rounds {
		err := flood(len(pages), func(i int) error {
			pages[i].served.Store(new(version(pages[i], round)))
			runID, err := server.RunLookout(pages[i].lookoutID)
			if err != nil {
				return err
			}
			_, err = server.Wait(runID)
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return (server.Usage().CPU - began) / time.Duration(rounds*len(pages)), nil
}
