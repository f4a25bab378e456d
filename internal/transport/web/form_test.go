package web

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/fields"
	"krawl/internal/service/lookout"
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
func submit(t *testing.T, page string) *form {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	values := url.Values{}
	const sent = "input[name]:not([type=checkbox]), input[checked], textarea[name], select[name]"
	for _, input := range cascadia.MustCompile(sent).MatchAll(root) {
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
		values.Add(attribute(input, "name"), value)
	}
	return &form{Values: values}
}

func assertAllSet[T any](t *testing.T, value T, all []fields.Field) {
	t.Helper()
	for _, field := range all {
		if !field.IsSet(&value) {
			t.Errorf("give %s a value in this test and an input in the form, or add it to apiOnlyFields", field.Name)
		}
	}
}

func TestTheLookoutFormHoldsEveryField(t *testing.T) {
	const stored = `{"query":"\n<a\"&b> ","urls":["https://a.example/?b=1,2","http://c.example"],"mode":"quick",
		"sources":["docs:My notes","web"],"output_schema":{"type":"object"},"name":"<n>","tags":["a b","c"],
		"schedule":"weekly","timezone":"Europe/Oslo","watch":"exact","ignore":["a, b","/c/"],"always":["d"],
		"notify":"all","webhook_url":"https://chat.example/","webhook_format":"slack",
		"read":{"select":["a, b","//c"],"exclude":["<d>"],"headers":{"Cookie":"***","X-A":"b: c"},
			"render":"always","wait_for":"#e","follow":"next","max_pages":7},
		"when":{"kinds":["new","removed"],"below":1500000.5,"above":0,"moves_percent":5,"appears":"f","disappears":"g"},
		"destinations":[{"url":"mailto:a@b.example","format":"email","digest":"daily"},{"url":"h","format":"teams"}]}`
	var shown lookout.Spec
	if err := json.Unmarshal([]byte(stored), &shown); err != nil {
		t.Fatal(err)
	}
	assertAllSet(t, shown, formFields[lookout.Spec]())
	assertAllSet(t, *shown.Read, fields.Of[research.Reading]())
	assertAllSet(t, *shown.When, fields.Of[condition.When]())

	f := &form{Values: encodeLookout(shown)}
	sources := sourcesView{Form: f, Choices: []choice{{Value: "docs:My notes"}, {Value: "docs:other"}}}
	page, err := testViews.lookoutForm.render(lookoutFormView{Form: f, Sources: sources})
	if err != nil {
		t.Fatal(err)
	}
	sent, err := decodeLookout(submit(t, string(page)))
	if err != nil || !reflect.DeepEqual(sent, shown) {
		got, _ := json.Marshal(sent)
		t.Errorf("got %s and %v", got, err)
	}
}

func TestWhatPeopleTypeIsUnderstood(t *testing.T) {
	const slack = "https://hooks.slack.com/services/T/B/x"
	for _, test := range []struct{ name, typed, want string }{
		{"query", " Two\r\nlines ", `"query":" Two\nlines "`},
		{"schedule", " weekly ", `"schedule":"weekly"`},
		{"urls", "https://a.example/x, https://b.example", `["https://a.example/x","https://b.example"]`},
		{"urls", "https://a.example,http://b.example;\r\nc.example/p",
			`["https://a.example","http://b.example","https://c.example/p"]`},
		{"urls", "https://a.example/?ids=1,2", `["https://a.example/?ids=1,2"]`},
		{"urls", "https://a.example/?u=http://b.example,http://c.example",
			`["https://a.example/?u=http://b.example,http://c.example"]`},
		{"sources", "docs:My notes, web,", `["docs:My notes","web"]`},
		{"webhook_url", slack, `"webhook_format":"slack"`},
		{"destinations[0].url", slack, `"format":"slack"`},
		{"destinations[0].url", "Ann <ann@example.com>", `{"url":"mailto:ann@example.com","format":"email"}`},
		{"depth", "7", `{"query":""}`},
	} {
		decoded, err := decodeLookout(&form{Values: url.Values{test.name: {test.typed}}})
		if got, _ := json.Marshal(decoded); err != nil || !strings.Contains(string(got), test.want) {
			t.Errorf("%s %q: got %s and %v, want %s", test.name, test.typed, got, err, test.want)
		}
	}
}

func TestEachBadInputHasItsOwnProblem(t *testing.T) {
	f := &form{Values: url.Values{"when.below": {"cheap"}, "read.max_pages": {"all"}, "output_schema": {"{"}}}
	_, err := decodeLookout(f)
	if !f.refuse("save", err) {
		t.Fatal(err)
	}
	field := f.Field("when.below", "")
	if field.Value != "cheap" || field.Problem != "It must be a plain number, such as 50." {
		t.Errorf("got %+v", field)
	}
	want := []string{"It is not valid JSON.", "It must be a plain number, such as 50."}
	if got := f.unshownProblems(); !slices.Equal(got, want) {
		t.Errorf("left for the top of the page: %q", got)
	}
}
