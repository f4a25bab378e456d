package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// submit returns what a browser would send from a page's inputs, left as they are.
func submit(t *testing.T, p page) url.Values {
	t.Helper()
	root, err := html.Parse(bytes.NewBufferString(renderPage(t, p)))
	if err != nil {
		t.Fatal(err)
	}
	values := url.Values{}
	for _, input := range cascadia.MustCompile("input[name], textarea[name], select[name]").MatchAll(root) {
		value := attribute(input, "value")
		switch {
		case input.Data == "textarea" && input.FirstChild != nil:
			value = strings.ReplaceAll(input.FirstChild.Data, "\n", "\r\n")
		case input.Data == "select":
			option := cascadia.MustCompile("option[selected]").MatchFirst(input)
			if option == nil {
				option = cascadia.MustCompile("option").MatchFirst(input)
			}
			value = attribute(option, "value")
		}
		values.Set(attribute(input, "name"), value)
	}
	return values
}

// samplesOf returns texts for a field that its form must be able to hold.
func samplesOf(t *testing.T, field fields.Field) []string {
	t.Helper()
	switch {
	case field.Name == "mode":
		return []string{"deep", "quick"}
	case field.Name == "watch":
		// The form gives the default, everything, as no value.
		return field.Choices[1:]
	case len(field.Choices) > 0:
		return field.Choices
	case field.Type == reflect.TypeFor[string]() || field.Type == reflect.TypeFor[[]string]():
		return []string{`<a"&b>`}
	}
	t.Fatalf("%s is no text; give it samples here, or add it to apiOnlyFields", field.Name)
	return nil
}

// checkRoundTrip fails if a form's markup lacks one of T's fields, or does not fill it in.
func checkRoundTrip[T any](t *testing.T, show func(T) page) {
	t.Helper()
	for _, field := range formFields[T]() {
		if slices.Contains(nestedFields, field.Name) {
			continue
		}
		for _, sample := range samplesOf(t, field) {
			var shown T
			// A list gets two items, and anything else is set twice.
			if err := errors.Join(field.Set(&shown, sample), field.Set(&shown, sample)); err != nil {
				t.Fatal(err)
			}
			sent, err := decodeForm[T](submit(t, show(shown)))
			if err != nil {
				t.Fatal(err)
			}
			got := field.Get(&sent)
			want := field.Get(&shown)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s was shown as %v, and came back as %v; give it an input, or add it to apiOnlyFields",
					field.Name, want, got)
			}
		}
	}
}

func TestFormsHoldEveryField(t *testing.T) {
	r, _ := newTestRequest(t, "/")
	checkRoundTrip(t, r.lookoutFormPage)
	checkRoundTrip(t, r.endpointFormPage)
	checkRoundTrip(t, func(form run.Request) page {
		return page{Template: r.templates.home, Data: homeView{Form: form}}
	})
	checkRoundTrip(t, func(form newEndpointForm) page {
		return page{Template: r.templates.endpoints, Data: endpointsView{Form: form}}
	})
}

func TestTheLookoutFormHoldsEveryNestedField(t *testing.T) {
	const stored = `{"read":{"select":["a, b","//c"],"exclude":["<d>"],"headers":{"Cookie":"***","X-A":"b: c"},` +
		`"render":"always","wait_for":"#e","follow":"next","max_pages":7},` +
		`"when":{"kinds":["removed"],"below":1500000.5,"above":0,"moves_percent":5,"appears":"f","disappears":"g"},` +
		`"destinations":[{"url":"mailto:a@b.example","format":"email","digest":"daily"},{"url":"h","format":"teams"}]}`
	var shown lookout.Spec
	if err := json.Unmarshal([]byte(stored), &shown); err != nil {
		t.Fatal(err)
	}
	r, _ := newTestRequest(t, "/")
	sent, err := decodeLookout(submit(t, r.lookoutFormPage(shown)))
	got := []any{sent.Read, sent.When, sent.Destinations}
	if err != nil || !reflect.DeepEqual(got, []any{shown.Read, shown.When, shown.Destinations}) {
		t.Errorf("got %+v, %+v, %+v and %v", sent.Read, sent.When, sent.Destinations, err)
	}
}

func TestDecodeForm(t *testing.T) {
	type form struct {
		lookout.Spec
		Phrases []string `json:"phrases,omitempty"`
	}
	tests := []struct{ name, typed, want string }{
		{name: "query", typed: " Two\r\nlines ", want: `{"query":" Two\nlines "}`},
		{name: "schedule", typed: " weekly ", want: `{"query":"","schedule":"weekly"}`},
		{name: "schedule", typed: " ", want: `{"query":""}`},
		{name: "urls", typed: "a,b\r\n\r\nc d", want: `{"query":"","urls":["a,b","c","d"]}`},
		{name: "sources", typed: "docs, web arxiv,", want: `{"query":"","sources":["docs","web","arxiv"]}`},
		{name: "phrases", typed: "a, b \r\n\r\n c", want: `{"query":"","phrases":["a, b","c"]}`},
		{name: "depth", typed: "7", want: `{"query":""}`},
	}
	for _, test := range tests {
		decoded, err := decodeForm[form](url.Values{test.name: {test.typed}})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(decoded); string(got) != test.want {
			t.Errorf("%s %q: got %s, want %s", test.name, test.typed, got, test.want)
		}
	}
}

func TestDecodeFormKeepsTheRestAfterAnError(t *testing.T) {
	type form struct {
		Count int    `json:"count"`
		Name  string `json:"name"`
	}
	got, err := decodeForm[form](url.Values{"count": {"many"}, "name": {"kept"}})
	apiErr, ok := errors.AsType[*apierr.Error](err)
	if !ok || apiErr.Field != "count" || got.Name != "kept" {
		t.Errorf("got %+v and %v", got, err)
	}
}
