package main

import "krawl/internal/testutil/dataset"

// historyPair names two successive snapshots of a page.
type historyPair struct {
	ID          string `json:"id"`
	ContentType string `json:"content_type"`
	Label       string `json:"label"`
	Mention     string `json:"mention"` // what a good alert holds
}

// measureHistories watches real snapshots of shops, job boards, status feeds and the like.
func measureHistories(h *harness) ([]figure, error) {
	pairs, err := dataset.Lines[historyPair](h.dataPath("change", "histories", "pairs.jsonl"))
	if err != nil {
		return nil, err
	}
	var revisions []revision
	for _, pair := range pairs {
		r, err := readSnapshots(pair.ContentType, h.dataPath("change", "histories", pair.ID), ".gz")
		if err != nil {
			return nil, err
		}
		revisions = append(revisions, r)
	}
	observations, err := h.watch(revisions)
	if err != nil {
		return nil, err
	}
	return historyFigures(pairs, observations), nil
}

func historyFigures(pairs []historyPair, observations []observation) []figure {
	alerted := figure{name: "changed: alerted"}
	mentioned := figure{name: "changed: the summary has the mention"}
	falseAlarms := figure{name: "unchanged: false alarms"}
	for i, pair := range pairs {
		observed := observations[i]
		if pair.Label == "changed" {
			alerted.check(pair.ID, observed.alerted)
			mentioned.check(pair.ID, observed.alerted && mentions(observed.summary, pair.Mention))
			continue
		}
		falseAlarms.count(observed.alerted)
		if observed.alerted {
			falseAlarms.wrong = append(falseAlarms.wrong, pair.ID)
		}
	}
	return []figure{alerted, mentioned, falseAlarms, unreadFigure(observations)}
}
