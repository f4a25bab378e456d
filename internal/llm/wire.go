package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const maxBody = 4 << 20

type request struct {
	Model               string          `json:"model,omitempty"`
	Messages            []message       `json:"messages"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	Format              *responseFormat `json:"response_format,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type responseFormat struct {
	Type   string       `json:"type"`
	Schema *namedSchema `json:"json_schema,omitempty"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type response struct {
	Choices []struct {
		Message struct {
			Content content `json:"content"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	} `json:"usage"`
}

// content is a string, or the text among an array of parts. Mistral sends its reasoning as parts of another type.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type    string `json:"type"`
		Text    any    `json:"text"`
		Thought bool   `json:"thought"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var joined strings.Builder
	for _, part := range parts {
		if text, ok := part.Text.(string); ok && !part.Thought && (part.Type == "" || part.Type == "text" || part.Type == "output_text") {
			joined.WriteString(text)
		}
	}
	*c = content(joined.String())
	return nil
}

// post makes one request.
func (c *Client) post(ctx context.Context, prompt Prompt, speech dialect) (Reply, *refusal) {
	body, err := json.Marshal(speech.request(prompt))
	if err != nil {
		return Reply{}, &refusal{reason: "the prompt's schema is not JSON"}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint(c.config.URL), bytes.NewReader(body))
	if err != nil || req.URL.Host == "" {
		return Reply{}, &refusal{reason: "--llm-url is not an http or https address"}
	}
	req.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return Reply{}, &refusal{reason: "the model's server could not be reached; check --llm-url", retry: true, wait: -1}
	}
	defer resp.Body.Close()
	body, err = io.ReadAll(io.LimitReader(resp.Body, maxBody+1))
	switch {
	case err != nil:
		return Reply{}, &refusal{reason: "the model's server broke off its answer", retry: true, wait: -1}
	case len(body) > maxBody:
		return Reply{}, &refusal{reason: "the model's answer is larger than 4 MiB"}
	case resp.StatusCode != http.StatusOK:
		return Reply{}, refusalOf(resp, body)
	}
	var answer response
	if json.Unmarshal(body, &answer) != nil || len(answer.Choices) == 0 {
		return Reply{}, &refusal{reason: "the model's server did not answer with a chat completion; check --llm-url", body: strings.ToLower(string(body))}
	}
	reply := Reply{InputTokens: max(answer.Usage.Prompt, 0), OutputTokens: max(answer.Usage.Completion, 0)}
	if reply.Overflow = truncated(prompt, reply.InputTokens); !reply.Overflow {
		reply.Text = withoutReasoning(string(answer.Choices[0].Message.Content))
		reply.Cut = answer.Choices[0].FinishReason == "length"
	}
	return reply, nil
}

// endpoint accepts a server's root, the API's base, or the whole address.
func endpoint(base string) string {
	u, err := url.Parse(base)
	if err != nil {
		return ""
	}
	if u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions"); u.Path == "" {
		u.Path = "/v1"
	}
	u.Path += "/chat/completions"
	return u.String()
}
