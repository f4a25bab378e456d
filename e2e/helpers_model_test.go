package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	// rewordedFact is fact in a model's words, so that a test can see which of the two a report used.
	rewordedFact = "Vellmar lighthouse is 47 metres tall."
	defaultPlan  = `{"queries":["Vellmar lighthouse height"]}`
	// tokensPerReply is the number of output tokens that a mockModel reports for each reply.
	tokensPerReply = 7
)

// Entries of a modelScript that make the call fail.
const (
	modelHangs    = "(hang)"
	modelNotFound = "(404)"
)

// modelScript has a mockModel's replies for each kind of prompt. They are given in order, and the last is repeated.
type modelScript struct {
	plan      []string // defaultPlan, if there are none
	write     []string
	restate   []string
	structure []string // for every other prompt
}

// mockModel is a chat completions server that follows a modelScript.
type mockModel struct {
	*mockServer
	prompts syncList[string] // the body of each request

	mu     sync.Mutex
	script modelScript // the replies that are left
}

func newMockModel(t testing.TB, script modelScript) *mockModel {
	if script.plan == nil {
		script.plan = []string{defaultPlan}
	}
	m := &mockModel{mockServer: newMockServer(t, nil), script: script}
	m.handle(m.serveCompletion)
	return m
}

func (m *mockModel) serveCompletion(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply := m.nextReply(string(body))
	m.prompts.add(string(body))
	switch reply {
	case modelHangs:
		m.waitForHangUp(r)
	case modelNotFound:
		http.Error(w, `{"error":{"message":"no such model"}}`, http.StatusNotFound)
	default:
		choice := jsonObject("finish_reason", "stop", "message", jsonObject("content", reply))
		usage := jsonObject("prompt_tokens", len(body)/4, "completion_tokens", tokensPerReply)
		fmt.Fprintf(w, `{"choices":[%s],"usage":%s}`, choice, usage)
	}
}

// writePromptMarker is in the prompt that asks for a report's claims, and in no other.
const writePromptMarker = "numbered passages"

func (m *mockModel) nextReply(prompt string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	replies := &m.script.structure
	switch {
	case strings.Contains(prompt, "You plan searches"):
		replies = &m.script.plan
	case strings.Contains(prompt, "You rewrite the last question"):
		replies = &m.script.restate
	case strings.Contains(prompt, writePromptMarker):
		replies = &m.script.write
	}
	reply := (*replies)[0]
	if len(*replies) > 1 {
		*replies = (*replies)[1:]
	}
	return reply
}

// flags returns the flags that make a server use this model, followed by more.
func (m *mockModel) flags(more ...string) []string {
	return append([]string{"--llm-url", m.URL + "/v1", "--llm-model", "tiny"}, more...)
}

// claimsReply builds a model's reply from alternating claims and quotes, which all cite passage 1.
func claimsReply(pairs ...string) string {
	var claims []json.RawMessage
	for pair := range slices.Chunk(pairs, 2) {
		quote := jsonObject("passage", 1, "text", pair[1])
		claims = append(claims, jsonObject("text", pair[0], "quotes", []json.RawMessage{quote}))
	}
	return string(jsonObject("claims", claims))
}
