package web

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
)

// apiOnlyFields are the fields of a question or a lookout that no form shows. Saving a form leaves them as they are.
var apiOnlyFields = []string{
	"source_policy", "depth", "breadth", "depth_levels", "model", "output_schema", "metadata", "active",
}

// formFields lists the fields of T that its form has. Each input is named as the field is in JSON.
func formFields[T any]() []fields.Field {
	return slices.DeleteFunc(fields.Of[T](), func(f fields.Field) bool { return slices.Contains(apiOnlyFields, f.Name) })
}

// decodeForm reads a T from a form. An empty input leaves its field unset. After an error T still has all that
// could be read, so that the form can be shown again.
func decodeForm[T any](values url.Values) (T, error) {
	var form T
	var errs []error
	for _, field := range formFields[T]() {
		if slices.Contains(nestedFields, field.Name) {
			continue
		}
		for _, text := range splitInput(field, values.Get(field.Name)) {
			if err := field.Set(&form, text); err != nil {
				errs = append(errs, apierr.Invalid(field.Name, "%s", err))
			}
		}
	}
	return form, errors.Join(errs...)
}

// splitInput returns what was typed into an input: the items of a list, or else at most one value.
func splitInput(field fields.Field, text string) []string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var items []string
	switch {
	case field.Name == "query":
		// It is not trimmed, since a lookout takes any edit of its query for a new question.
		items = []string{text}
	case field.Name == "urls":
		items = strings.Fields(text)
	case field.Name == "sources":
		items = strings.Fields(strings.ReplaceAll(text, ",", " "))
	case field.Name == "tags":
		for tag := range strings.SplitSeq(text, ",") {
			items = append(items, strings.TrimSpace(tag))
		}
	case field.IsList():
		for line := range strings.Lines(text) {
			items = append(items, strings.TrimSpace(line))
		}
	default:
		items = []string{strings.TrimSpace(text)}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// redisplayForm shows a form again, as it was filled in, with the reason why it was rejected.
// An error that is not the user's is returned.
func (r *request) redisplayForm(form page, err error) error {
	apiErr, ok := errors.AsType[*apierr.Error](err)
	if !ok {
		return err
	}
	form.Status = apiErr.Status()
	form.Error = errorSentence(apiErr)
	return r.render(form)
}
