package main

import (
	"fmt"

	"krawl/internal/testutil/dataset"
)

// measureUnanswerable measures how often a question is declined by a corpus that was not written to answer it.
func measureUnanswerable(h *harness) ([]figure, error) {
	var figures []figure
	for _, name := range []string{"xquad-en", "xquad-de"} {
		corpus, err := dataset.Evidence(h.dataDir, name)
		if err != nil {
			return nil, err
		}
		corpus = withoutAnswers(corpus)
		corpus.Questions = sample(h, withModels, corpus.Questions)
		results, err := h.askCorpus(corpus, withModels, dataset.Markdown)
		if err != nil {
			return nil, fmt.Errorf("ask %s: %w", name, err)
		}
		declined := figure{name: name + " without the article: low or no_evidence"}
		var noEvidence figure
		for _, result := range results {
			declined.count(!isHigh(result))
			noEvidence.count(len(result.Claims) == 0)
		}
		declined.detail = "no_evidence " + noEvidence.String()
		figures = append(figures, declined)
	}
	return figures, nil
}

// withoutAnswers removes every second article, and keeps only the questions about those.
// An article is the documents that share a title.
func withoutAnswers(corpus dataset.Corpus) dataset.Corpus {
	var rest dataset.Corpus
	articleIndex := map[string]int{}
	removed := map[string]bool{}
	for _, document := range corpus.Documents {
		if _, seen := articleIndex[document.Title]; !seen {
			articleIndex[document.Title] = len(articleIndex)
		}
		if articleIndex[document.Title]%2 == 1 {
			removed[document.ID] = true
			continue
		}
		rest.Documents = append(rest.Documents, document)
	}
	for _, q := range corpus.Questions {
		if removed[q.Evidence[0].Doc] {
			rest.Questions = append(rest.Questions, q)
		}
	}
	return rest
}
