package web

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
)

// This file turns a form's text into the struct that declares it, and back. An input is named as its field is in
// JSON, and that of a nested struct as in read.select.

// apiOnlyFields are the fields of a question or a lookout that no form shows. Saving a form leaves them as they are.
var apiOnlyFields = []string{"source_policy", "depth", "breadth", "depth_levels", "model", "metadata", "active"}

func formFields[T any]() []fields.Field {
	return slices.DeleteFunc(fields.Of[T](), func(f fields.Field) bool { return slices.Contains(apiOnlyFields, f.Name) })
}

// isNested reports whether a field needs more than one value's text: a struct, a map or a list of structs.
func isNested(field fields.Field) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Map
}

// decodeForm reads T's plain fields from the inputs that have a prefix. An empty input leaves its field unset.
func decodeForm[T any](f *form, prefix string) (T, error) {
	var decoded T
	var errs []error
	for _, field := range slices.DeleteFunc(formFields[T](), isNested) {
		name := prefix + field.Name
		for _, text := range splitInput(field, f.Value(name)) {
			if field.Set(&decoded, text) == nil {
				continue
			}
			if field.Type == reflect.TypeFor[json.RawMessage]() {
				errs = append(errs, apierr.Invalid(name, "it is not valid JSON"))
			} else {
				errs = append(errs, apierr.Invalid(name, "it must be a plain number, such as 50"))
			}
		}
	}
	return decoded, errors.Join(errs...)
}

// encode is the reverse of decodeForm.
func encode[T any](values url.Values, prefix string, from T) {
	for _, field := range slices.DeleteFunc(formFields[T](), isNested) {
		if !field.IsSet(&from) {
			continue
		}
		name := prefix + field.Name
		value := field.Get(&from)
		list, isList := value.([]string)
		switch {
		case field.Name == "tags":
			values.Set(name, strings.Join(list, ", "))
		case isList:
			values[name] = slices.Clone(list)
		case field.Type.Kind() == reflect.String:
			values.Set(name, reflect.ValueOf(value).String())
		default:
			text, _ := json.Marshal(value) // it was decoded from JSON
			values.Set(name, string(text))
		}
	}
}

// splitInput returns what was typed into an input: the items of a list, or else at most one value.
func splitInput(field fields.Field, text string) []string {
	var items []string
	switch {
	case field.Name == "query":
		// It is not trimmed, since a lookout takes any edit of its query for a new question.
		return slices.DeleteFunc([]string{text}, isEmpty)
	case field.Name == "urls":
		items = splitURLs(text)
	case field.Name == "sources", field.Name == "tags":
		items = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' })
	case field.Type == reflect.TypeFor[[]string]():
		items = strings.Split(text, "\n")
	default:
		items = []string{text}
	}
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, isEmpty)
}

func isEmpty(text string) bool { return text == "" }

var (
	// urlSeparator captures the start of the next URL, where nothing but a comma comes before it.
	urlSeparator = regexp.MustCompile(`[,;](https?://)`)
	bareAddress  = regexp.MustCompile(`^[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}(:\d+)?(/|\?|$)`)
)

// splitURLs reads addresses as people list them: with commas between them, or with no https://.
func splitURLs(text string) []string {
	var urls []string
	for word := range strings.FieldsSeq(text) {
		// A query may itself list addresses.
		path, query, hasQuery := strings.Cut(strings.TrimRight(word, ",;"), "?")
		urls = append(urls, strings.Fields(urlSeparator.ReplaceAllString(path, " $1"))...)
		if hasQuery && path != "" {
			urls[len(urls)-1] += "?" + query
		}
	}
	for i, url := range urls {
		if bareAddress.MatchString(url) {
			urls[i] = "https://" + url
		}
	}
	return urls
}

func orNil[T any](value T) *T {
	if reflect.ValueOf(value).IsZero() {
		return nil
	}
	return &value
}

// decodeHeaders reads lines such as "Cookie: id=1". It returns nil for none.
func decodeHeaders(f *form, name string) (map[string]string, error) {
	var read research.Reading
	for line := range strings.Lines(f.Value(name)) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := read.AddHeader(line); err != nil {
			return nil, apierr.Invalid(name, "%s", err)
		}
	}
	return read.Headers, nil
}

// decodeReading reads the inputs of the template "reading", and the parts that were picked on a page.
func decodeReading(f *form) (*research.Reading, error) {
	read, err := decodeForm[research.Reading](f, "read.")
	for _, picked := range f.Values["pick"] {
		if !slices.Contains(read.Select, picked) {
			read.Select = append(read.Select, picked)
		}
	}
	headers, headersErr := decodeHeaders(f, "read.headers")
	read.Headers = headers
	return orNil(read), errors.Join(err, headersErr)
}

func encodeReading(values url.Values, read research.Reading) {
	encode(values, "read.", read)
	for _, name := range slices.Sorted(maps.Keys(read.Headers)) {
		values.Add("read.headers", name+": "+read.Headers[name])
	}
}
