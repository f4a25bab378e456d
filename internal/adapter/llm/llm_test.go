package llm_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"krawl/internal/adapter/llm"
)

func TestReasoningIsStripped(t *testing.T) {
	for content, want := range map[string]string{
		`hm {"a":0}</think>{"a":1}`:                            `{"a":1}`,
		"<think>hm {\"a\":0}</think>\n{\"a\":1}":               `{"a":1}`,
		`<thought>{"a":0}</thought>{"a":1}`:                    `{"a":1}`,
		`<Reasoning>{"a":0}</Reasoning>{"a":1}`:                `{"a":1}`,
		`<seed:think>{"a":0}</seed:think>{"a":1}`:              `{"a":1}`,
		`{"a":0}</seed:think>{"a":1}`:                          `{"a":1}`,
		`[THINK]{"a":0}[/THINK]{"a":1}`:                        `{"a":1}`,
		`◁think▷{"a":0}◁/think▷{"a":1}`:                        `{"a":1}`,
		`<|begin_of_thought|>{"a":0}<|end_of_thought|>{"a":1}`: `{"a":1}`,
		`<|channel>thought {"a":0}<channel|>{"a":1}`:           `{"a":1}`,
		`<draft>{"a":0}</draft> <x>{"a":2}</x>{"a":1}`:         `{"a":1}`,
		`analysisTry {"a":0}assistantfinal{"a":1}`:             `{"a":1}`,

		`<|channel|>analysis<|message|>{"a":0}<|end|>` +
			`<|start|>assistant<|channel|>final<|message|>{"a":1}<|return|>`: `{"a":1}`,

		`<|channel|>final <|constrain|>json<|message|>{"a":1}`: `{"a":1}`,

		`<answer>{"a":1}</answer>`:                     `<answer>{"a":1}</answer>`,
		`{"a":"the reason <b>why</b>"}`:                `{"a":"the reason <b>why</b>"}`,
		`<|channel|>analysis<|message|>{"a":0}<|end|>`: "",
		`analysisTry {"a":0}`:                          "",
		`<seed:think>{"a":0}`:                          "",
		`<reasoning effort="low">{"a":0}`:              "",
		`<think>hm {"a":0}`:                            "",
		`<think>a</think>{"a":0}<think>b`:              "",
	} {
		client, _ := newClient(t, func(w http.ResponseWriter, _ chatRequest) { writeCompletion(w, content, "null", 3) })
		reply, err := client.Complete(t.Context(), llm.Prompt{User: "q"})
		if err != nil || reply != (llm.Reply{Text: want, InputTokens: 3, OutputTokens: 7, PromptTokens: 3}) {
			t.Errorf("%s: %+v, %v", content, reply, err)
		}
	}
}

func TestContentInParts(t *testing.T) {
	for content, want := range map[string]string{
		`[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},` +
			`{"type":"text","text":"an"},{"type":"text","text":"swer"}]`: "answer",

		`[{"type":"reasoning","text":"hm"},{"text":"hm","thought":true},{"text":"answer"}]`: "answer",
		`[{"type":"text","text":"<think>hm"},{"type":"text","text":"</think>answer"}]`:      "answer",
		`[{"type":"thinking","thinking":"hm"}]`:                                             "",
		`null`:                                                                              "",
	} {
		client, _ := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}]}`, content)
		})
		reply, err := client.Complete(t.Context(), llm.Prompt{User: "q"})
		if err != nil || reply.Text != want {
			t.Errorf("%s: %+v, %v", content, reply, err)
		}
	}
}

func TestOverflowErrorsAreRecognised(t *testing.T) {
	for _, body := range []string{
		`{"error":{"message":"too long","code":"context_length_exceeded"}}`,
		`{"error":{"code":400,"type":"exceed_context_size_error"}}`,
		`{"object":"error","message":"This model's maximum context length is 4096 tokens","code":400}`,
		// Gemini
		`{"error":{"code":400,"message":` +
			`"The input token count (5000) exceeds the maximum number of tokens allowed (4000)."}}`,
		// Bedrock
		`{"message":"Input is too long for requested model."}`,
		// TGI
		"Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens",
		"Input validation error: `inputs` must have less than 2048 tokens. Given: 2222",
	} {
		client, log := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
			writeError(w, http.StatusBadRequest, body)
		})
		reply, err := client.Complete(t.Context(), llm.Prompt{User: "q"})
		requests := len(log.take())
		if err != nil || !reply.Overflow || requests != 1 {
			t.Errorf("%s: %+v, %v after %d requests", body, reply, err, requests)
		}
	}
}

func TestSilentTruncationIsAnOverflow(t *testing.T) {
	for serverCount, want := range map[int]llm.Reply{
		2048: {Overflow: true},
		5200: {Text: "text", Cut: true},
		0:    {Text: "text", Cut: true},
	} {
		want.InputTokens = serverCount
		want.PromptTokens = serverCount
		want.OutputTokens = 7
		client, _ := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
			writeCompletion(w, "text", `"length"`, serverCount)
		})
		reply, err := client.Complete(t.Context(), llm.Prompt{User: strings.Repeat("word ", 5000)})
		if err != nil || reply != want {
			t.Errorf("got %+v, %v; want %+v", reply, err, want)
		}
	}
}

func TestAnErrorIsProbedOnlyOnce(t *testing.T) {
	client, log := newClient(t, func(w http.ResponseWriter, req chatRequest) {
		switch {
		case strings.Contains(req.body, "refuse"):
			writeError(w, http.StatusBadRequest, "Abgelehnt")
		case len(req.body) > 1000:
			writeError(w, http.StatusBadRequest, fmt.Sprintf("Zu lang: %d", len(req.body)))
		default:
			writeCompletion(w, "text", `"stop"`, 3)
		}
	})
	for _, words := range []int{2000, 1000, 500} {
		reply, err := client.Complete(t.Context(), llm.Prompt{User: strings.Repeat("word ", words)})
		if err != nil || !reply.Overflow {
			t.Errorf("%d words: %+v, %v", words, reply, err)
		}
	}
	if requests := len(log.take()); requests != 4 {
		t.Errorf("got %d requests, want three prompts and one probe", requests)
	}
	refused := llm.Prompt{System: "refuse", User: strings.Repeat("word ", 500)}
	if _, err := client.Complete(t.Context(), refused); err == nil {
		t.Error("another error was taken for an overflow")
	}
}

func TestOverflowInUnknownWordsIsFoundByAProbe(t *testing.T) {
	for _, test := range []struct {
		status   int
		maxBody  int
		requests int
		overflow bool
	}{
		{status: 400, maxBody: 1000, requests: 2, overflow: true},
		{status: 422, maxBody: 1000, requests: 2, overflow: true},
		{status: 400, maxBody: 0, requests: 2},
		{status: 401, maxBody: 1000, requests: 1},
	} {
		client, log := newClient(t, func(w http.ResponseWriter, req chatRequest) {
			if len(req.body) > test.maxBody {
				writeError(w, test.status, "Ungültige Anfrage")
				return
			}
			writeCompletion(w, "text", `"stop"`, 3)
		})
		reply, err := client.Complete(t.Context(), llm.Prompt{User: strings.Repeat("word ", 500)})
		if wantErr := !test.overflow; (err != nil) != wantErr {
			t.Errorf("%+v: got the error %v", test, err)
		}
		requests := len(log.take())
		if reply.Overflow != test.overflow || reply.Text != "" || requests != test.requests {
			t.Errorf("%+v: %+v after %d requests", test, reply, requests)
		}
	}
}

func TestRejectedFieldsAreDroppedAndRemembered(t *testing.T) {
	rejections := []struct{ field, message string }{
		{`"max_tokens"`, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
		{`"temperature"`, "Unsupported value: 'temperature' does not support 0"},
		{`"reasoning_effort"`, "Unsupported value: 'reasoning_effort' does not support 'none'"},
		{`"role":"system"`, "System role not supported"},
		{`"json_schema"`, "Invalid schema for response_format"},
	}
	client, log := newClient(t, func(w http.ResponseWriter, req chatRequest) {
		for _, rejection := range rejections {
			if strings.Contains(req.body, rejection.field) {
				writeError(w, http.StatusBadRequest, `{"error":{"message":"`+rejection.message+`"}}`)
				return
			}
		}
		writeCompletion(w, req.body, `"stop"`, 3)
	})
	prompt := llm.Prompt{Model: "big", System: "rules", User: "q", MaxTokens: 9, Schema: []byte(`{}`)}
	reply, err := client.Complete(t.Context(), prompt)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"model":"big"`, "max_completion_tokens", "json_object", "rules"} {
		if !strings.Contains(reply.Text, want) {
			t.Errorf("the accepted request lacks %s: %s", want, reply.Text)
		}
	}

	log.take()
	_, err = client.Complete(t.Context(), prompt)
	if requests := len(log.take()); err != nil || requests != 1 {
		t.Errorf("the second call took %d requests: %v", requests, err)
	}
}

func TestErrorsSayWhatToFixAndHideTheKey(t *testing.T) {
	for _, test := range []struct {
		status     int
		retryAfter string
		body       string
		requests   int
		want       string
	}{
		{status: 401, body: "Incorrect API key " + key, requests: 1, want: "--llm-key"},
		{status: 404, body: "model not found", requests: 1, want: "model's name"},
		{status: 307, requests: 1, want: "redirect"},
		{status: 429, retryAfter: "0", requests: 4, want: "429"},
		{status: 429, retryAfter: "3600", requests: 1, want: "429"},
		{status: 429, retryAfter: "0", body: `{"error":{"code":"insufficient_quota"}}`, requests: 1, want: "quota"},
		{status: 200, body: "<html>", requests: 1, want: "chat completion"},
		{status: 200, body: `{"choices":[]}`, requests: 1, want: "chat completion"},
		{status: 200, body: strings.Repeat(" ", 5<<20), requests: 1, want: "4 MiB"},
	} {
		client, log := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
			w.Header().Set("Retry-After", test.retryAfter)
			w.Header().Set("Location", "/elsewhere")
			writeError(w, test.status, test.body)
		})
		_, err := client.Complete(t.Context(), llm.Prompt{User: "q"})
		wantError(t, err, test.want)
		if requests := len(log.take()); requests != test.requests {
			t.Errorf("%v: %d requests, want %d", err, requests, test.requests)
		}
	}
}

func TestBusyServerIsAskedAgain(t *testing.T) {
	var busy atomic.Bool
	client, _ := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
		if !busy.Swap(true) {
			w.Header().Set("Retry-After-Ms", "1")
			writeError(w, 503, `{"error":{"code":503,"type":"unavailable_error"}}`)
			return
		}
		writeCompletion(w, "ready", `"stop"`, 3)
	})
	reply, err := client.Complete(t.Context(), llm.Prompt{User: "q"})
	if err != nil || reply.Text != "ready" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _ := newClient(t, func(w http.ResponseWriter, _ chatRequest) {
		defer cancel()
		w.Header().Set("Retry-After", "50")
		writeError(w, 429, "")
	})
	if _, err := client.Complete(ctx, llm.Prompt{User: "q"}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
