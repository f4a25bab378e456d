package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"krawl/client"
	"krawl/internal/testutil/dataset"
)

// maxClaimChars is how much of a claim's quotes counts, so that quoting a whole page wins nothing.
const maxClaimChars = 600

// askedQuestion is a question in a user's own words.
type askedQuestion struct {
	ID       string
	Question string
	// Answers has the acceptable quotes for each part of the question. It is empty if the folder has no answer.
	Answers [][]string
}

// measureAsked asks real folders questions that do not copy their words.
func measureAsked(h *harness) ([]figure, error) {
	return askFolders(h, withModels)
}

// askFolders asks each folder in the data's asked. It has figures for all together, and each one's as their detail.
func askFolders(h *harness, m models) ([]figure, error) {
	folders, err := os.ReadDir(h.dataPath("asked"))
	if err != nil {
		return nil, err
	}
	var all askedScore
	details := make([][]string, len(all.figures()))
	for _, folder := range folders {
		name := folder.Name()
		questions, err := dataset.Lines[askedQuestion](h.dataPath("asked", name, "questions.jsonl"))
		if err != nil {
			return nil, err
		}
		var queries []string
		for _, q := range questions {
			queries = append(queries, q.Question)
		}
		results, err := h.ask(h.dataPath("asked", name, "docs"), m, queries)
		if err != nil {
			return nil, fmt.Errorf("ask %s: %w", name, err)
		}
		var own askedScore
		own.add(questions, results)
		all.add(questions, results)
		for i, f := range own.figures() {
			details[i] = append(details[i], name+" "+f.String())
		}
	}
	figures := all.figures()
	for i := range figures {
		figures[i].detail = strings.Join(details[i], ", ")
	}
	return figures, nil
}

// askedScore counts how well questions were answered, and how well their confidence said so.
type askedScore struct {
	first       figure
	inFive      figure
	high        figure
	rightIfHigh figure
	declined    figure
}

func (s *askedScore) add(questions []askedQuestion, results []client.Result) {
	for i, q := range questions {
		result := results[i]
		isAnswerable := len(q.Answers) > 0
		opensWithAnswer := isAnswerable && q.answeredBy(firstN(result.Claims, len(q.Answers)))
		if isHigh(result) {
			s.rightIfHigh.check(q.ID, opensWithAnswer)
		}
		if !isAnswerable {
			s.declined.check(q.ID, !isHigh(result))
			continue
		}
		s.first.check(q.ID, opensWithAnswer)
		s.inFive.check(q.ID, q.answeredBy(firstN(result.Claims, 5)))
		s.high.count(isHigh(result))
	}
}

func (s *askedScore) figures() []figure {
	named := func(name string, f figure) figure {
		f.name = name
		return f
	}
	// The number of high reports varies, so the threshold of this one is a share.
	rightIfHigh := figure{value: s.rightIfHigh.value / float64(max(s.rightIfHigh.total, 1)), wrong: s.rightIfHigh.wrong}
	return []figure{
		named("answered by the first claim", s.first),
		named("answered within five claims", s.inFive),
		named("answerable, high", s.high),
		named("high, and opens with the answer", rightIfHigh),
		named("unanswerable, low or no_evidence", s.declined),
	}
}

func isHigh(result client.Result) bool {
	return result.Confidence == client.High
}

// answeredBy reports whether every part of the question is answered by one of the claims.
func (q askedQuestion) answeredBy(claims []client.Claim) bool {
	for _, acceptable := range q.Answers {
		answersPart := func(claim client.Claim) bool { return quotesAny(claim, acceptable) }
		if !slices.ContainsFunc(claims, answersPart) {
			return false
		}
	}
	return true
}

// quotesAny reports whether the start of a claim's quotes holds one of the acceptable ones.
func quotesAny(claim client.Claim, acceptable []string) bool {
	var quotes []string
	for _, citation := range claim.Citations {
		quotes = append(quotes, citation.Quote)
	}
	start := firstN([]rune(strings.Join(quotes, " ")), maxClaimChars)
	quoted := bareText(string(start))
	return slices.ContainsFunc(acceptable, func(quote string) bool {
		return strings.Contains(quoted, bareText(quote))
	})
}

var (
	linkTarget      = regexp.MustCompile(`\]\([^)]*\)`)
	nonAlphanumeric = regexp.MustCompile(`[^\pL\pN]+`)
)

// bareText keeps only a text's letters and digits, in lower case, without the targets of Markdown links.
func bareText(text string) string {
	text = linkTarget.ReplaceAllString(text, "")
	return nonAlphanumeric.ReplaceAllString(strings.ToLower(text), "")
}
