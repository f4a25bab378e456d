package main

import (
	"cmp"
	"fmt"
	"html"

	"krawl/internal/testutil/dataset"
)

// sentenceEdit is a revised sentence. Its label is "fact" or "wording".
type sentenceEdit struct {
	Before string
	After  string
	Label  string
	Doc    string // its document, in IteraTeR
	Page   string // its document, in VitaminC
}

// measureEdits watches pages in which one sentence is edited.
func measureEdits(h *harness) ([]figure, error) {
	vitaminC, err := countEditAlerts(h, "vitaminc.jsonl")
	if err != nil {
		return nil, fmt.Errorf("watch VitaminC: %w", err)
	}
	iteraTeR, err := countEditAlerts(h, "iterater.jsonl")
	if err != nil {
		return nil, fmt.Errorf("watch IteraTeR: %w", err)
	}
	return []figure{
		vitaminC.fact.figure("VitaminC fact: alerted"),
		iteraTeR.fact.figure("IteraTeR fact: alerted"),
		iteraTeR.wording.figure("IteraTeR wording: false alarms"),
	}, nil
}

// editAlerts counts alerts by the edit's label.
type editAlerts struct {
	fact    splitCount
	wording splitCount
}

func countEditAlerts(h *harness, file string) (editAlerts, error) {
	edits, err := dataset.Lines[sentenceEdit](h.dataPath("change", file))
	if err != nil {
		return editAlerts{}, err
	}
	edits = sample(h, withoutModels, edits)
	var revisions []revision
	for _, edit := range edits {
		revisions = append(revisions, pageRevision(htmlType, sentencePage(edit.Before), sentencePage(edit.After)))
	}
	observations, err := h.watch(revisions)
	if err != nil {
		return editAlerts{}, err
	}
	var alerts editAlerts
	for i, edit := range edits {
		document := cmp.Or(edit.Doc, edit.Page)
		if edit.Label == "fact" {
			alerts.fact.count(document, observations[i].alerted)
		} else {
			alerts.wording.count(document, observations[i].alerted)
		}
	}
	return alerts, nil
}

func sentencePage(sentence string) []byte {
	return pageAround("<p>" + html.EscapeString(sentence) + "</p>")
}

// pageAround puts some HTML between two fixed sentences.
func pageAround(content string) []byte {
	const (
		head = "<!doctype html><title>Notes</title><main><h1>Notes</h1><p>The library opens at nine on weekdays.</p>"
		tail = "<p>Parking is free for visitors.</p></main>"
	)
	return []byte(head + content + tail)
}
