package generate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/adapter/llm"
	"krawl/internal/text/lang"
)

const (
	planSystem = "You plan searches for a research question. " +
		"Write up to %d different search queries, each a few keywords, that together cover the question. " +
		"Use the question's language. No URLs and no search operators.\n" +
		`Answer with JSON only: {"queries":["..."]}`
	planSchema = `{"type":"object","properties":{"queries":{"type":"array","items":{"type":"string"},"maxItems":%d}},` +
		`"required":["queries"],"additionalProperties":false}`

	maxPlanTokens = 512
	maxQueryBytes = 200
)

// Plan returns between one and n search queries. The LLM sees the question
// alone, so no page can steer a search, and a query is only ever words.
func (a Author) Plan(ctx context.Context, question string, n int) ([]string, error) {
	var queries []string
	err := a.run(ctx, job{
		prompt: func(budget int) (llm.Prompt, bool) { return a.planPrompt(question, n, budget) },
		accept: func(answer string) string {
			queries = parseQueries(answer, question, n)
			if len(queries) == 0 {
				return `it must be {"queries":["..."]} with at least one query of plain words.`
			}
			return ""
		},
		failure: "the LLM twice gave no usable search queries",
	})
	return queries, err
}

func (a Author) planPrompt(question string, n, budget int) (prompt llm.Prompt, fits bool) {
	const label = "Question: "
	system := fmt.Sprintf(planSystem, n)
	question = truncate(question, budget-llm.Tokens(system)-llm.Tokens(label))
	prompt = llm.Prompt{
		System:    system,
		User:      label + question,
		Schema:    fmt.Appendf(nil, planSchema, n),
		MaxTokens: min(a.answerTokens(), maxPlanTokens),
	}
	return prompt, question != ""
}

// parseQueries returns the first n distinct, usable queries of an answer.
func parseQueries(answer, question string, n int) []string {
	proposed, _ := findList[string](answer, "queries")
	var queries []string
	for _, query := range proposed {
		query = cleanQuery(query, question)
		isRepeat := slices.ContainsFunc(queries, func(other string) bool { return strings.EqualFold(other, query) })
		if query == "" || isRepeat {
			continue
		}
		queries = append(queries, query)
		if len(queries) == n {
			break
		}
	}
	return queries
}

// linkPattern matches what a reader, a renderer or a search service could take for a link.
var linkPattern = regexp.MustCompile(`(?i)\S*(` +
	`://|\bwww\.|\bmailto:|\bjavascript:` +
	`|\w@\w` + // an email address
	`|\w\.[a-z]{2,}(:\d+)?[/?]\S` + // a host name with a path or query
	`|\d\.\d+\.\d+\.\d+[:/]` + // an IP address with a port or path
	`)\S*`)

// cleanQuery reduces a query to plain words. It returns "" for a query that has a link, or nothing to search for.
func cleanQuery(query, question string) string {
	if linkPattern.MatchString(query) || len(query) > maxQueryBytes {
		return ""
	}
	var words []string
	for field := range strings.FieldsSeq(query) {
		if isOperator(field, question) {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, isSeparator) {
			word = strings.Trim(word, ".,-'")
			if word != "" {
				words = append(words, word)
			}
		}
	}
	query = strings.Join(words, " ")
	if len(lang.Query(query)) == 0 {
		return ""
	}
	return query
}

// isOperator recognises site: and its like, and SearXNG's bangs, which choose where a search is sent.
// A word with a colon is no operator if the question has it too.
func isOperator(word, question string) bool {
	if strings.HasPrefix(word, "!") {
		return true
	}
	hasInnerColon := strings.Contains(strings.TrimRight(word, ":"), ":")
	return hasInnerColon && !strings.Contains(question, word)
}

func isSeparator(r rune) bool {
	if unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Sc) {
		return false
	}
	return !strings.ContainsRune(".,-+#'’&%_", r)
}
