package llm

import "net/http"

// dialect is how a request is worded. The zero value suits local servers; one
// that objects names the field, so nothing is guessed from its address.
type dialect struct {
	completionTokens bool // Ollama ignores max_completion_tokens, and OpenAI's reasoning models refuse max_tokens
	noTemperature    bool
	mayReason        bool
	noSystem         bool // some chat templates have no such role
	format           int
}

// The ways to ask for JSON, from the most binding.
const (
	bySchema = iota
	byLooseSchema
	byObject
	byPromptAlone
)

// reasoningRoom is added to the cap of a hosted model that cannot be told not
// to reason, since reasoning counts against the cap.
const reasoningRoom = 4096

func (d dialect) request(prompt Prompt) request {
	req := request{Model: prompt.Model, MaxTokens: prompt.MaxTokens}
	switch {
	case prompt.System == "":
		req.Messages = []message{{"user", prompt.User}}
	case d.noSystem:
		req.Messages = []message{{"user", prompt.System + "\n\n" + prompt.User}}
	default:
		req.Messages = []message{{"system", prompt.System}, {"user", prompt.User}}
	}
	if d.completionTokens && prompt.MaxTokens > 0 {
		req.MaxTokens, req.MaxCompletionTokens = 0, prompt.MaxTokens
		if d.mayReason {
			req.MaxCompletionTokens += reasoningRoom
		}
	}
	if !d.noTemperature {
		req.Temperature = new(0.0)
	}
	if !d.mayReason {
		req.ReasoningEffort = "none"
	}
	switch {
	case len(prompt.Schema) == 0 || d.format == byPromptAlone:
	case d.format == byObject:
		req.Format = &responseFormat{Type: "json_object"}
	default:
		req.Format = &responseFormat{"json_schema", &namedSchema{"answer", d.format == bySchema, prompt.Schema}}
	}
	return req
}

// adapt gives up what the server objected to, and reports whether anything
// changed. It only ever gives up, so the changes are bounded.
func (d *dialect) adapt(r *refusal, prompt Prompt) bool {
	// llama.cpp answers 500 to a schema or a role that it cannot use.
	if !r.invalid() && r.status != http.StatusInternalServerError {
		return false
	}
	switch {
	case !d.completionTokens && r.mentions("max_completion_tokens"):
		d.completionTokens = true
	case !d.mayReason && r.mentions("reasoning", "thinking"):
		d.mayReason = true
	case !d.noTemperature && r.mentions("temperature"):
		d.noTemperature = true
	case !d.noSystem && r.mentions("system role", "'system'", "roles must alternate"):
		d.noSystem = true
	case len(prompt.Schema) > 0 && d.format < byPromptAlone && r.mentions("response_format", "schema", "grammar", "json_object"):
		d.format++
	default:
		return false
	}
	return true
}
