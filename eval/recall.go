package main

import (
	"fmt"
	"slices"
	"strings"

	"krawl/client"
	"krawl/internal/testutil/dataset"
)

const (
	// Only so many quotes of a report count, and only so many characters of them in all.
	maxQuotes     = 10
	maxQuoteChars = 2000
	// A sentence is found when the quotes hold minShingleShare of its runs of shingleChars characters.
	shingleChars    = 12
	minShingleShare = 0.7
)

var xquadCorpora = []string{"xquad-en", "xquad-de", "xquad-ru", "xquad-ar", "xquad-zh"}

// measureRecall measures how many of a question's gold sentences its report quotes.
func measureRecall(h *harness) ([]figure, error) {
	return recallFigures(h, withModels, dataset.Markdown, "")
}

// measureWords measures research with the local models off, on files with a title and without.
func measureWords(h *harness) ([]figure, error) {
	asked, err := askFolders(h, withoutModels)
	if err != nil {
		return nil, err
	}
	fromMarkdown, err := recallFigures(h, withoutModels, dataset.Markdown, "")
	if err != nil {
		return nil, err
	}
	fromText, err := recallFigures(h, withoutModels, dataset.Text, " from .txt files")
	return slices.Concat(asked, fromMarkdown, fromText), err
}

func recallFigures(h *harness, m models, format dataset.Format, suffix string) ([]figure, error) {
	var figures []figure
	for _, name := range append([]string{"hotpotqa"}, xquadCorpora...) {
		corpus, err := dataset.Evidence(h.dataDir, name)
		if err != nil {
			return nil, err
		}
		corpus.Questions = sample(h, m, corpus.Questions)
		if m == withModels && h.step > 1 && len(corpus.Documents) > largeCorpus {
			corpus.Documents = thinned(corpus, h.step)
		}
		results, err := h.askCorpus(corpus, m, format)
		if err != nil {
			return nil, fmt.Errorf("ask %s: %w", name, err)
		}
		figures = append(figures, recallFigure(name+": recall"+suffix, corpus.Questions, results))
	}
	return figures, nil
}

// largeCorpus is a number of documents that the gate has no time to embed.
const largeCorpus = 1000

// thinned returns the documents that a corpus's questions need, and every nth of the others.
func thinned(corpus dataset.Corpus, n int) []dataset.Document {
	needed := map[string]bool{}
	for _, q := range corpus.Questions {
		for _, gold := range q.Evidence {
			needed[gold.Doc] = true
		}
	}
	var kept []dataset.Document
	for i, document := range corpus.Documents {
		if needed[document.ID] || i%n == 0 {
			kept = append(kept, document)
		}
	}
	return kept
}

// recallFigure averages recall over questions.
func recallFigure(name string, questions []dataset.Question, results []client.Result) figure {
	var recalls, claims []float64
	var firstIsGold figure
	for i, result := range results {
		recalls = append(recalls, recall(questions[i].Evidence, result.Claims))
		claims = append(claims, float64(len(result.Claims)))
		firstIsGold.count(recall(questions[i].Evidence, firstN(result.Claims, 1)) > 0)
	}
	return figure{
		name:   name,
		value:  mean(recalls),
		detail: fmt.Sprintf("first claim is gold %s, %.1f claims a report", &firstIsGold, mean(claims)),
	}
}

// recall is the share of the gold sentences that the claims' first quotes hold.
func recall(evidence []dataset.GoldSentence, claims []client.Claim) float64 {
	quoted := lowerWithoutSpaces(firstQuotes(claims))
	found := 0
	for _, gold := range evidence {
		if holdsSentence(quoted, lowerWithoutSpaces(gold.Sentence)) {
			found++
		}
	}
	return float64(found) / float64(len(evidence))
}

func holdsSentence(quoted, sentence string) bool {
	chars := []rune(sentence)
	shingles := max(len(chars)-shingleChars+1, 1)
	held := 0
	for i := range shingles {
		if strings.Contains(quoted, string(firstN(chars[i:], shingleChars))) {
			held++
		}
	}
	return float64(held) >= minShingleShare*float64(shingles)
}

// firstQuotes joins the quotes that count, with a NUL between so that no shingle spans two.
func firstQuotes(claims []client.Claim) string {
	var quotes []string
	charsLeft := maxQuoteChars
	for _, claim := range claims {
		for _, citation := range claim.Citations {
			chars := firstN([]rune(citation.Quote), charsLeft)
			charsLeft -= len(chars)
			quotes = append(quotes, string(chars))
		}
	}
	return strings.Join(firstN(quotes, maxQuotes), "\x00")
}

func lowerWithoutSpaces(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(text)), "")
}

// firstN returns the first n items, or all if there are fewer.
func firstN[T any](items []T, n int) []T {
	return items[:min(len(items), n)]
}
