package generate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/adapter/llm"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

const (
	restateSystem = "You rewrite the last question of a conversation so that it can be understood alone. " +
		"Replace words such as it or that, and add what is left unsaid, with words from the earlier questions. " +
		"If it is on a new subject, repeat it unchanged. Do not answer it.\n" +
		`Answer with JSON only: {"question":"..."}`
	restateSchema = `{"type":"object","properties":{"question":{"type":"string"}},` +
		`"required":["question"],"additionalProperties":false}`
)

// Restate returns a follow-up as a question that stands alone, or else as it is.
// Every word that it is searched by is the user's own.
func (a Author) Restate(ctx context.Context, earlier []string, question string) (string, error) {
	var restated string
	err := a.run(ctx, job{
		prompt: func(budget int) (llm.Prompt, bool) {
			share := (budget - llm.Tokens(restateSystem)) / (len(earlier) + 2)
			prompt := llm.Prompt{
				System:    restateSystem,
				User:      "Earlier questions:",
				Schema:    []byte(restateSchema),
				MaxTokens: min(a.answerTokens(), maxPlanTokens),
			}
			for _, text := range earlier {
				prompt.User += "\n- " + truncate(text, share)
			}
			prompt.User += "\n\nLast question: " + truncate(question, share)
			return prompt, share > 0
		},
		accept: func(answer string) (feedback string) {
			restated, feedback = parseRestated(answer, earlier, question)
			return feedback
		},
		failure: "the LLM twice failed to restate the question in the session's own words",
	})
	return restated, err
}

func parseRestated(answer string, earlier []string, question string) (restated, feedback string) {
	var reply struct{ Question string }
	for _, value := range jsonValues(answer) {
		if json.Unmarshal(value, &reply) == nil && reply.Question != "" {
			break
		}
	}
	restated = textutil.Flat(reply.Question)
	if restated == "" {
		return "", `it must be {"question":"..."}.`
	}
	conversation := strings.Join(earlier, "\n") + "\n" + question
	language := lang.Detect(conversation)
	if word := firstMissing(restated, conversation, language); word != "" {
		return "", fmt.Sprintf("no question has the word %q.", truncate(word, 20))
	}
	if word := firstMissing(question, restated, language); word != "" {
		return "", fmt.Sprintf("it left out the word %q.", truncate(word, 20))
	}
	if firstMissing(restated, question, language) == "" {
		return question, ""
	}
	if linkPattern.MatchString(restated) && !linkPattern.MatchString(conversation) {
		return "", "it must have no link."
	}
	return restated, ""
}

// firstMissing returns the first word of a text that says something and that another text lacks, or "".
func firstMissing(text, other string, language lang.Language) string {
	terms := lang.Terms(other, language)
	for _, word := range lang.Query(text) {
		if term := word.Terms[language]; term != "" && word.Class > lang.Common && !slices.Contains(terms, term) {
			return word.Text
		}
	}
	return ""
}
