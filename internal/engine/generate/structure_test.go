package generate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"krawl/internal/engine/generate"
	"krawl/internal/engine/verify"
)

func TestCheckSchema(t *testing.T) {
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	doubling := `"d30":{}`
	for i := range 30 {
		doubling += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1)
	}
	for schema, want := range map[string]string{
		`{"$ref":"#/$defs/a","$defs":{"a":{"type":"string"}}}`:                  "",
		`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object"}`: "",
		`[]`:                 "not a JSON object",
		`{"type":"text"}`:    "not valid",
		`{"maximum":1e9999}`: "out of range",
		`{"$ref":"#"}`:       "itself",
		`{"$ref":"file://` + filepath.ToSlash(file) + `"}`:             "outside",
		`{"$ref":"#/$defs/d0","$defs":{` + doubling + `}}`:             "too large",
		`{"title":"` + strings.Repeat("a", 17<<10) + `"}`:              "16 KiB",
		strings.Repeat(`{"not":`, 40) + `{}` + strings.Repeat(`}`, 40): "nested",
	} {
		err := generate.CheckSchema([]byte(schema))
		if want == "" && err != nil {
			t.Errorf("%.60s: %v", schema, err)
		}
		if want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.60s: got %v, want an error with %q", schema, err, want)
		}
	}
}

func TestStructureInventsNothing(t *testing.T) {
	schema := []byte(`{"type":"object","required":["metres"],"properties":{
		"metres":{"type":"integer"},
		"by":{"type":"string"},
		"kind":{"enum":["span","tunnel"]}}}`)
	claims := []verify.Quote{{Text: "The bridge is 1,149 metres long."}, {Text: "John Bradfield designed the arch."}}
	const good = `{"by":"John Bradfield","kind":"span","metres":1149}`
	for _, bad := range []string{
		`{"metres":"long"}`,
		`{"metres":1150}`,
		`{"metres":1149,"by":"John Smith"}`,
		`{"metres":1149,"by":"John Bradfield did not design the arch."}`,
		`{"metres":1149,"by":"bridge.is/long"}`,
		`{"metres":1149,"by":"John\u001bBradfield"}`,
		`{"metres":1149,"Smith":true}`,
		`{"wrapped":{"metres":1149}`,
	} {
		got, err := answering(bad, "Here: "+good).Structure(t.Context(), byWords(), "How long?", claims, schema)
		if err != nil || string(got.Value) != good {
			t.Errorf("%s, then a good answer: %s, %v", bad, got.Value, err)
		}
		got, err = answering(bad, bad).Structure(t.Context(), byWords(), "How long?", claims, schema)
		if !gaveUp(err) || got.Value != nil {
			t.Errorf("%s twice: %s, %v", bad, got.Value, err)
		}
	}
}

func TestStructureRetryNamesTheFault(t *testing.T) {
	model := &fakeModel{answers: []string{`"long"`, "```json\n1149\n```"}}
	claims := []verify.Quote{{Text: "It is 1,149 metres long."}}
	got, err := model.author().Structure(t.Context(), byWords(), "How long?", claims, []byte(`{"type":"integer"}`))
	if err != nil || string(got.Value) != "1149" {
		t.Fatalf("got %s, %v", got.Value, err)
	}
	if retry := model.prompts[1].User; !strings.Contains(retry, "want integer") {
		t.Errorf("the second prompt does not name the fault: %s", retry)
	}
}

func TestSentencesInAStructureAreCheckedAsClaimsAre(t *testing.T) {
	claims := []verify.Quote{{Context: []string{"Harbour Bridge"}, Text: "John Bradfield designed its arch."}}
	const reworded = `"The arch of the Harbour Bridge is by John Bradfield."`
	tests := []struct {
		checker *verify.Checker
		answer  string
		want    bool
	}{
		{byModel(), reworded, true},
		{byModel("painted"), reworded, false},
		{byModel(), `"The arch of the Harbour Bridge is by John Smith."`, false},
		{byWords(), reworded, false},
		{byWords(), `"John Bradfield designed its arch."`, true},
		{byWords(), `"Harbour Bridge"`, true},
	}
	for _, test := range tests {
		author := answering(test.answer, test.answer)
		_, err := author.Structure(t.Context(), test.checker, "Who?", claims, []byte(`{"type":"string"}`))
		if (err == nil) != test.want {
			t.Errorf("%s: got %v", test.answer, err)
		}
	}
}

func TestEachFieldNamesItsClaims(t *testing.T) {
	schema := []byte(`{"properties":{"a/b":{},"by":{},"open":{},"note":{},"kind":{"enum":["span","tunnel"]}}}`)
	claims := []verify.Quote{{Text: "The bridge is 1,149 metres long."}, {Text: "John Bradfield designed the arch."}}
	const answer = `{"a/b":1149,"by":["John Bradfield"],"kind":"span","note":null,"open":true}`
	got, err := answering(answer).Structure(t.Context(), byWords(), "What is it?", claims, schema)
	const want = "[{/a~1b [0] true} {/by/0 [1] true} {/kind [0 1] false} {/open [0 1] false}]"
	if err != nil || fmt.Sprint(got.Basis) != want {
		t.Errorf("got %v, %v", got.Basis, err)
	}
}
