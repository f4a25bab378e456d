package generate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"krawl/internal/adapter/llm"
	"krawl/internal/platform/textutil"
)

// MaxQuoteChars bounds the quotes of one claim in all, code aside.
const MaxQuoteChars = 600

const (
	// maxPassages bounds the cost of a call, however wide the window is.
	maxPassages      = 60
	maxHeadingTokens = 30
)

// Passage is text that was read.
type Passage struct {
	// Context is its document's title and the headings above it.
	Context []string
	Text    string
	// Code is the part of Text that is code, if any.
	Code string
	// Rows are the lines of Text that are rows of a table. Each can be quoted alone, as a sentence can.
	Rows []string
}

// ProseChars counts the characters of a quote from the passage, less its lines of code.
func (p Passage) ProseChars(quote string) int {
	chars := 0
	for line := range strings.Lines(quote) {
		if p.Code == "" || !strings.Contains(p.Code, strings.TrimSpace(line)) {
			chars += utf8.RuneCountInString(line)
		}
	}
	return chars
}

func hasText(passage Passage) bool { return strings.TrimSpace(passage.Text) != "" }

func joinTexts(passages []Passage) string {
	texts := make([]string, len(passages))
	for i, passage := range passages {
		texts[i] = passage.Text
	}
	return strings.Join(texts, "\n")
}

// listPassages numbers the first passages, as many as fit the budget, and says how many those are.
// The first is cut short if it does not fit whole.
func listPassages(passages []Passage, budget int) (listing string, shown int) {
	var lines strings.Builder
	for i, passage := range firstN(passages, maxPassages) {
		label := fmt.Sprintf("[%d] %s", i+1, contextLabel(passage.Context))
		text := textutil.Flat(passage.Text)
		if i == 0 {
			text = truncate(text, budget-llm.Tokens(label)-llm.Tokens("\n"))
		}
		line := label + text + "\n"
		budget -= llm.Tokens(line)
		if budget < 0 || text == "" && hasText(passage) {
			break
		}
		lines.WriteString(line)
		shown++
	}
	return lines.String(), shown
}

// contextLabel returns a title and headings as they stand before a text in a prompt.
func contextLabel(context []string) string {
	var parts []string
	for _, part := range context {
		if part != "" {
			parts = append(parts, truncate(part, maxHeadingTokens))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, " > ") + ") "
}
