package main

import (
	"fmt"
	"strings"

	"krawl/client"
	"krawl/internal/testutil/rig"
	"krawl/webhook"
)

const (
	mainPage = "page"
)

// revision is a folder of pages in two versions, for a lookout to watch.
type revision struct {
	before  pages
	after   pages
	watched []string // the names of the pages in the lookout's urls
	query   string   // may be empty
}

// pageRevision is a revision of a single page.
func pageRevision(contentType string, before, after []byte) revision {
	return revision{
		before:  pages{mainPage: staticPage{contentType: contentType, body: before}},
		after:   pages{mainPage: staticPage{contentType: contentType, body: after}},
		watched: []string{mainPage},
	}
}

// observation is what a lookout reported of a revision.
type observation struct {
	alerted bool
	summary string
	text    string // the texts of the diff
	changes []rig.Change
	unread  bool // it said that it could not read a page, in either run
}

// watch runs a lookout with default settings on each revision: once before, and once after.
func (h *harness) watch(revisions []revision) ([]observation, error) {
	server, err := h.serveForURLs(withModels)
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	site := newSite()
	defer site.close()
	folders := make([]int, len(revisions))
	for i := range folders {
		folders[i] = i
	}
	return mapConcurrently(folders, func(folder int) (observation, error) {
		return watchRevision(server, site, folder, revisions[folder])
	})
}

func watchRevision(server *rig.Server, site *site, folder int, r revision) (observation, error) {
	folderURL := site.publish(folder, r.before)
	request := client.Request{Query: r.query}
	for _, name := range r.watched {
		request.URLs = append(request.URLs, folderURL+name)
	}
	lookoutID, runID, err := server.CreateLookout(client.LookoutRequest{Request: request})
	if err != nil {
		return observation{}, err
	}
	baseline, err := observeRun(server, runID, folderURL)
	if err != nil {
		return observation{}, fmt.Errorf("first run: %w", err)
	}

	site.publish(folder, r.after)
	runID, err = server.RunLookout(lookoutID)
	if err != nil {
		return observation{}, err
	}
	observed, err := observeRun(server, runID, folderURL)
	if err != nil {
		return observation{}, fmt.Errorf("second run: %w", err)
	}
	observed.unread = observed.unread || baseline.unread
	return observed, nil
}

func observeRun(server *rig.Server, runID, folderURL string) (observation, error) {
	result, err := server.WaitForResult(runID)
	if rig.ErrorCode(err) == rig.SourcesUnavailable {
		return observation{unread: true}, nil
	}
	if err != nil {
		return observation{}, err
	}
	// The port is random, and its digits could pass for a number that the diff should mention.
	address := strings.TrimPrefix(folderURL, "http://")
	host, _, _ := strings.Cut(address, "/")
	return observation{
		alerted: result.Diff.HasChanges,
		summary: result.Diff.Summary,
		text:    strings.NewReplacer(address, "", host, "").Replace(diffText(result.Diff)),
		changes: result.Changes,
		unread:  len(result.Diff.UncheckedSources) > 0,
	}, nil
}

// diffText joins the texts of a diff, one to a line.
func diffText(diff *webhook.Diff) string {
	texts := []string{diff.Summary}
	texts = append(texts, diff.NewFindings...)
	texts = append(texts, diff.RemovedClaims...)
	for _, value := range diff.ChangedData {
		texts = append(texts, value.Field, value.Old, value.New)
	}
	return strings.Join(texts, "\n")
}

// mentions reports whether text holds phrase, ignoring case and taking a no-break space for a space.
func mentions(text, phrase string) bool {
	return strings.Contains(foldText(text), foldText(phrase))
}

var noBreakSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

func foldText(text string) string {
	return strings.ToLower(noBreakSpaces.Replace(text))
}
