package main

import (
	"fmt"
	"os"
	"path/filepath"

	"krawl/client"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/rig"
)

// measureReported runs the situations that users of other tools report.
func measureReported(h *harness) ([]figure, error) {
	cases, err := dataset.Lines[reportedCase](h.dataPath("reported", "cases.jsonl"))
	if err != nil {
		return nil, err
	}
	byType := map[string][]reportedCase{}
	for _, c := range cases {
		byType[c.Type] = append(byType[c.Type], c)
	}
	lookouts, err := runLookoutCases(h, byType["lookout"])
	if err != nil {
		return nil, err
	}
	research := figure{name: "research cases: passed"}
	for _, c := range byType["research"] {
		passed, err := runResearchCase(h, c)
		if err != nil {
			return nil, fmt.Errorf("run %s: %w", c.ID, err)
		}
		research.check(c.ID, passed)
	}
	return []figure{lookouts, research}, nil
}

func runLookoutCases(h *harness, cases []reportedCase) (figure, error) {
	var revisions []revision
	for _, c := range cases {
		r, err := c.revision(h.dataPath("reported"))
		if err != nil {
			return figure{}, fmt.Errorf("read %s: %w", c.ID, err)
		}
		revisions = append(revisions, r)
	}
	observations, err := h.watch(revisions)
	if err != nil {
		return figure{}, err
	}
	passed := figure{name: "lookout cases: passed"}
	for i, c := range cases {
		passed.check(c.ID, c.Expect.metByLookout(observations[i]))
	}
	return passed, nil
}

func runResearchCase(h *harness, c reportedCase) (bool, error) {
	var result rig.Result
	var err error
	if c.Serve == "" {
		result, err = researchFolder(h, c)
	} else {
		result, err = researchURL(h, c)
	}
	code := rig.ErrorCode(err)
	if err != nil && code != rig.NoEvidence && code != rig.SourcesUnavailable {
		return false, err
	}
	unread := code == rig.SourcesUnavailable || len(result.Failures) > 0
	return c.Expect.metByResearch(result.Claims, unread), nil
}

func researchFolder(h *harness, c reportedCase) (rig.Result, error) {
	server, err := h.serve(h.dataPath("reported", c.Docs), withModels)
	if err != nil {
		return rig.Result{}, err
	}
	defer server.Kill()
	return server.Research(client.Request{Query: c.Question})
}

// researchURL serves every file of a case's folder, and asks about one of them by its URL.
func researchURL(h *harness, c reportedCase) (rig.Result, error) {
	dir := h.dataPath("reported", c.Docs)
	files, err := os.ReadDir(dir)
	if err != nil {
		return rig.Result{}, err
	}
	folder := pages{}
	for _, file := range files {
		folder[file.Name()], err = readPage(filepath.Join(dir, file.Name()), c.ContentType)
		if err != nil {
			return rig.Result{}, err
		}
	}
	site := newSite()
	defer site.close()
	url := site.publish(0, folder) + c.Serve

	server, err := h.serveForURLs(withModels)
	if err != nil {
		return rig.Result{}, err
	}
	defer server.Kill()
	return server.Research(client.Request{Query: c.Question, URLs: []string{url}})
}
