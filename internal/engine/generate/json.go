package generate

import (
	"encoding/json"
	"strings"
)

// jsonValues returns the JSON objects and arrays in an LLM's answer, ignoring any prose or code fences
// around them. It never looks inside one, even a broken one, since a part of an answer is not the answer.
func jsonValues(answer string) []json.RawMessage {
	// Some LLMs quote their whole answer as a JSON string.
	var unquoted string
	if json.Unmarshal([]byte(answer), &unquoted) == nil {
		return scanJSON(unquoted)
	}
	values := scanJSON(answer)
	// Others double each quotation mark, as CSV does.
	if strings.Contains(answer, `""`) {
		values = append(values, scanJSON(strings.ReplaceAll(answer, `""`, `"`))...)
	}
	return values
}

func scanJSON(text string) []json.RawMessage {
	var values []json.RawMessage
	for {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			return values
		}
		text = text[start:]
		var value json.RawMessage
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&value); err != nil {
			text = skipBrackets(text)
			continue
		}
		values = append(values, value)
		text = text[len(value):]
	}
}

// skipBrackets returns the text after its first bracket is closed, or "" if it never is.
func skipBrackets(text string) string {
	depth := 0
	for i, r := range text {
		switch r {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return text[i+1:]
			}
		}
	}
	return ""
}

// findList returns the first list in an answer that has items of type T. The list is under a key of
// an object, or bare. An empty list counts as found only under the key.
func findList[T any](answer, key string) (items []T, found bool) {
	for _, value := range jsonValues(answer) {
		var object map[string]json.RawMessage
		isObject := json.Unmarshal(value, &object) == nil
		if isObject {
			value = object[key]
		}
		var elements []json.RawMessage
		if json.Unmarshal(value, &elements) != nil {
			continue
		}
		items = decodeValid[T](elements)
		if len(items) > 0 {
			return items, true
		}
		if isObject && len(elements) == 0 {
			found = true
		}
	}
	return nil, found
}

// decodeValid skips the elements that are not a T.
func decodeValid[T any](elements []json.RawMessage) []T {
	var items []T
	for _, element := range elements {
		var item T
		if json.Unmarshal(element, &item) == nil {
			items = append(items, item)
		}
	}
	return items
}
