// Package report holds the outcome of research: claims, the sources that they quote, and an
// outline that arranges them. Markdown and HTML are drawn from those.
package report

import (
	"encoding/json"

	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// Report is the outcome of research: claims, and the sources that they quote.
type Report struct {
	Markdown   string          `json:"markdown" doc:"The report. It cites as [n] and asserts nothing outside claims."`
	Confidence Confidence      `json:"confidence" doc:"high: the first claim answers. low: only the closest passages."`
	Claims     []Claim         `json:"claims" doc:"Most relevant first."`
	Sources    []Source        `json:"sources"`
	Failures   []Failure       `json:"failures" doc:"What could not be searched or read."`
	Usage      Usage           `json:"usage"`
	Structured json.RawMessage `json:"structured" doc:"A value that satisfies the request's output_schema, or null."`
	Basis      []Basis         `json:"structured_basis,omitempty" doc:"Given with structured: the claims that each of its fields rests on."`
	// Outline is stored with a result, and is no part of the API.
	Outline Outline `json:"-"`
}

// Basis ties a field of a report's Structured to its claims.
type Basis struct {
	Path     string `json:"path" doc:"A JSON Pointer into structured, such as /plans/0/price."`
	Claims   []int  `json:"claims" doc:"Indexes into claims, from 0."`
	IsStated bool   `json:"stated" doc:"Those claims state the value. If not, it is a boolean or a choice that the LLM made from them."`
}

// Source is a document as it was read.
type Source struct {
	N                int           `json:"n"`
	URL              secret.URL    `json:"url"`
	Title            string        `json:"title"`
	Tool             string        `json:"tool" doc:"What found it: url for one that the request named, else the name of a source such as docs."`
	FetchedAt        timeutil.Time `json:"fetched_at"`
	PublishedAt      timeutil.Time `json:"published_at"`
	SHA256           string        `json:"sha256" doc:"Of the stored text, in lower-case hex."`
	ScreenshotSHA256 string        `json:"screenshot_sha256,omitempty" doc:"Given for a page that was read in a browser, and has a screenshot."`
	// Screenshot is empty if it was stored beforehand.
	Screenshot []byte `json:"-"`
	// Text is empty if it is long, or was stored beforehand. See FullText.
	Text       string `json:"-"`
	compressed textutil.Compressed
}

// SetScreenshot gives the source a PNG, which may be nil.
func (s *Source) SetScreenshot(png []byte) {
	if png != nil {
		s.Screenshot = png
		s.ScreenshotSHA256 = textutil.SHA256(png)
	}
}

// Failure is a search or a read that did not work.
type Failure struct {
	Tool  string     `json:"tool"`
	URL   secret.URL `json:"url,omitzero"`
	Error string     `json:"error"`
}

// Usage is what a run cost.
type Usage struct {
	Steps        int   `json:"steps"`
	SourcesRead  int   `json:"sources_read"`
	InputTokens  int   `json:"input_tokens"`
	OutputTokens int   `json:"output_tokens"`
	DurationMS   int64 `json:"duration_ms"`
}
