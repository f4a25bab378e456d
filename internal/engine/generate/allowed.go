package generate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"krawl/internal/engine/verify"
	"krawl/internal/text/lang"
)

// A string within both of these limits is taken for a name or a value. A longer one is taken for sentences.
const (
	maxValueWords = 4
	maxValueBytes = 48
)

// allowedValues is what a structured output may be made of.
type allowedValues struct {
	checker *verify.Checker
	claims  []verify.Quote
	choices map[string]bool // the values of the schema's enum and const
	keys    map[string]bool // the names of the schema's properties
}

func newAllowedValues(checker *verify.Checker, claims []verify.Quote, schema any) allowedValues {
	allowed := allowedValues{checker: checker, claims: claims, choices: map[string]bool{}, keys: map[string]bool{}}
	allowed.addSchema(schema, false)
	return allowed
}

// addSchema collects the keys and choices in a part of a decoded schema. inChoice is set below an enum or const.
func (a allowedValues) addSchema(part any, inChoice bool) {
	switch v := part.(type) {
	case map[string]any:
		for key, child := range v {
			a.keys[key] = true
			a.addSchema(child, inChoice || key == "enum" || key == "const")
		}
	case []any:
		for _, child := range v {
			a.addSchema(child, inChoice)
			if name, ok := child.(string); ok { // "required" may name what "properties" does not
				a.keys[name] = true
			}
		}
	default:
		if inChoice {
			a.choices[fmt.Sprint(v)] = true
		}
	}
}

// findInvented returns the first string, number or key in a decoded value that is not allowed, or "".
func (a allowedValues) findInvented(ctx context.Context, value any) string {
	var children []any
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !a.keys[key] {
				children = append(children, key)
			}
			children = append(children, v[key])
		}
	case []any:
		children = v
	case string, json.Number:
		text := fmt.Sprint(v)
		if text != "" && !a.choices[text] && !a.isStated(ctx, text) {
			return text
		}
	}
	for _, child := range children {
		if invented := a.findInvented(ctx, child); invented != "" {
			return invented
		}
	}
	return ""
}

// isStated reports whether a claim mentions a name or a value, or supports each sentence of any other text.
func (a allowedValues) isStated(ctx context.Context, text string) bool {
	quotes := make([]Quote, len(a.claims))
	for i, claim := range a.claims {
		quotes[i].Text = claim.Text
	}
	words := strings.Fields(text)
	// Cleaning changes more than white space if the text has a link, markup or a control character.
	if len(words) == 0 || cleanClaim(text, quotes) != strings.Join(words, " ") {
		return false
	}
	isName := slices.Contains(lang.Names(text, lang.English), text)
	if isName || len(words) <= maxValueWords && len(text) <= maxValueBytes {
		return slices.ContainsFunc(a.claims, func(claim verify.Quote) bool {
			return verify.Mentions(claim.Text, text) || isName && slices.Contains(claim.Context, text)
		})
	}
	for _, sentence := range lang.Sentences(text) {
		supports := func(claim verify.Quote) bool { return a.checker.Supports(ctx, []verify.Quote{claim}, sentence) }
		if !slices.ContainsFunc(a.claims, supports) {
			return false
		}
	}
	return true
}
