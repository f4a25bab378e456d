package web

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"krawl/internal/platform/apierr"
)

// form is the state of a page's inputs: what they hold, as it was typed, and what is wrong with them.
type form struct {
	Values url.Values
	// Once is a token that each of the page's forms sends. See request.once.
	Once     string
	problems []problem
	status   int
}

// problem is a sentence about an input or a button.
type problem struct {
	control, text string
	isShown       bool
}

// listIndex is the end of a field such as urls[2], which is a line of one input.
var listIndex = regexp.MustCompile(`\[\d+\]$`)

// refuse records why a form was refused. It returns false for an error that is not about the form.
func (f *form) refuse(control string, err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !f.refuse(control, err) })
	}
	apiErr, ok := errors.AsType[*apierr.Error](err)
	if !ok || apiErr.Kind == apierr.KindNotFound {
		return false
	}
	name := listIndex.ReplaceAllString(apiErr.Field, "")
	f.problems = append(f.problems, problem{control: cmp.Or(name, control), text: refusalSentence(apiErr)})
	f.status = apiErr.Status()
	return true
}

// Problem returns what is wrong with some controls, for the caller to show.
func (f *form) Problem(controls ...string) string {
	var texts []string
	for i, p := range f.problems {
		if slices.Contains(controls, p.control) && !p.isShown {
			f.problems[i].isShown = true
			texts = append(texts, p.text)
		}
	}
	return strings.Join(texts, " ")
}

func (f *form) unshownProblems() (texts []string) {
	for _, p := range f.problems {
		if !p.isShown {
			texts = append(texts, p.text)
		}
	}
	return texts
}

// InUse reports whether any of some inputs has a value or a problem. A name that ends in a dot is a prefix.
func (f *form) InUse(names ...string) bool {
	isMeant := func(input string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return input == name || strings.HasSuffix(name, ".") && strings.HasPrefix(input, name)
		})
	}
	for input := range f.Values {
		if isMeant(input) && f.Value(input) != "" {
			return true
		}
	}
	return slices.ContainsFunc(f.problems, func(p problem) bool { return isMeant(p.control) })
}

// Value returns an input's text. Several values are lines.
func (f *form) Value(name string) string {
	return strings.ReplaceAll(strings.Join(f.Values[name], "\n"), "\r\n", "\n")
}

// IsTicked reports whether a checkbox is.
func (f *form) IsTicked(name, value string) bool { return slices.Contains(f.Values[name], value) }

// Field returns an input, for one of the templates in parts/fields.html.
func (f *form) Field(name, label string) field {
	return field{Name: name, Label: label, Value: f.Value(name), Problem: f.Problem(name), Kind: "text"}
}

// field is an input with its label. A template adds to it in a pipeline, as in `| hint "In bytes"`.
type field struct {
	Name, Label, Value, Problem string
	Hint, Example               string
	// Kind is an input's type.
	Kind       string
	IsRequired bool
	Choices    []choice
}

type choice struct{ Value, Label string }

func withHint(hint string, f field) field {
	f.Hint = hint
	return f
}

func withExample(example string, f field) field {
	f.Example = example
	return f
}

func withKind(kind string, f field) field {
	f.Kind = kind
	return f
}

func withChoice(value, label string, f field) field {
	f.Choices = append(slices.Clip(f.Choices), choice{Value: value, Label: label})
	return f
}

func required(f field) field {
	f.IsRequired = true
	return f
}
