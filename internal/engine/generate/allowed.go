package generate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/engine/report"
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

// pointerEscaper writes a key as a JSON Pointer has it.
var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// trace finds the claims that each field of a decoded value at a path rests on.
// It stops at the first string, number or key that is not allowed, and returns that.
func (a allowedValues) trace(ctx context.Context, value any, path string) (basis []report.Basis, invented string) {
	var keys []string
	var children []any
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !a.keys[key] && key != "" && len(a.claimsStating(ctx, key)) == 0 {
				return nil, key
			}
			keys = append(keys, pointerEscaper.Replace(key))
			children = append(children, v[key])
		}
	case []any:
		for i := range v {
			keys = append(keys, strconv.Itoa(i))
		}
		children = v
	default:
		return a.traceField(ctx, v, path)
	}
	for i, child := range children {
		below, invented := a.trace(ctx, child, path+"/"+keys[i])
		if invented != "" {
			return nil, invented
		}
		basis = append(basis, below...)
	}
	return basis, ""
}

// traceField is trace for a string, a number or a boolean.
func (a allowedValues) traceField(ctx context.Context, value any, path string) (_ []report.Basis, invented string) {
	text := fmt.Sprint(value)
	if text == "" {
		return nil, ""
	}
	var claims []int
	_, isBoolean := value.(bool)
	if !isBoolean {
		claims = a.claimsStating(ctx, text)
	}
	if len(claims) > 0 {
		return []report.Basis{{Path: path, Claims: claims, IsStated: true}}, ""
	}
	if !isBoolean && !a.choices[text] {
		return nil, text
	}
	// It is the LLM's judgement, and any claim may have led to it.
	for i := range a.claims {
		claims = append(claims, i)
	}
	return []report.Basis{{Path: path, Claims: claims}}, ""
}

// claimsStating returns the indexes of the claims that mention a name or a value, or that together
// support each sentence of any other text.
func (a allowedValues) claimsStating(ctx context.Context, text string) (found []int) {
	quotes := make([]Quote, len(a.claims))
	for i, claim := range a.claims {
		quotes[i].Text = claim.Text
	}
	words := strings.Fields(text)
	// Cleaning changes more than white space if the text has a link, markup or a control character.
	if len(words) == 0 || cleanClaim(text, quotes) != strings.Join(words, " ") {
		return nil
	}
	isName := slices.Contains(lang.Names(text, lang.English), text)
	if isName || len(words) <= maxValueWords && len(text) <= maxValueBytes {
		for i, claim := range a.claims {
			if verify.Mentions(claim.Text, text) || isName && slices.Contains(claim.Context, text) {
				found = append(found, i)
			}
		}
		return found
	}
	for _, sentence := range lang.Sentences(text) {
		supports := func(claim verify.Quote) bool { return a.checker.Supports(ctx, []verify.Quote{claim}, sentence) }
		at := slices.IndexFunc(a.claims, supports)
		if at < 0 {
			return nil
		}
		found = append(found, at)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
