package lookout

import (
	"encoding/json"
	"testing"

	"krawl/internal/platform/textutil"
)

func hashesOf(t *testing.T, encodedSpec string) requestHashes {
	t.Helper()
	var spec Spec
	if err := json.Unmarshal([]byte(encodedSpec), &spec); err != nil {
		t.Fatal(err)
	}
	hashes, err := hashRequest(spec)
	if err != nil {
		t.Fatal(err)
	}
	return hashes
}

func TestWhatAnEditChanges(t *testing.T) {
	last := hashesOf(t, `{"query":"a","urls":["x"]}`)
	tests := []struct {
		spec    string
		search  bool
		request bool
	}{
		{spec: `{"query":"a","urls":["x","y"],"schedule":"hourly"}`},
		{spec: `{"query":"a","urls":["x"],"depth":5}`, request: true},
		{spec: `{"query":"a","urls":["x"],"watch":"relevant"}`, request: true},
		{spec: `{"query":"b","urls":["x"]}`, search: true, request: true},
		{spec: `{"query":"a","urls":["x"],"sources":["docs"]}`, search: true, request: true},
		{spec: `{"query":"a"}`, search: true, request: true},
	}
	for _, test := range tests {
		search, request := hashesOf(t, test.spec).changedSince(last)
		if search != test.search || request != test.request {
			t.Errorf("%s: the search changed: %v; the request: %v", test.spec, search, request)
		}
	}
}

// A hash that differs from the stored one would be taken for an edit.
func TestHashesAreThoseOfEarlierReleases(t *testing.T) {
	want := requestHashes{
		RequestHash: textutil.SHA256(`relevant{"query":"a","mode":"deep"}`),
		SearchHash:  textutil.SHA256(`["a",null,null,true]`),
	}
	if got := hashesOf(t, `{"query":"a","mode":"deep"}`); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestStoredFieldsKeepTheirNames(t *testing.T) {
	tests := map[string]any{
		`{"scope":"a","sought":"b","query":"c","everything":true,"queries":["d"],"searched":["e"],` +
			`"down":{"f":1},"structured":{}}`: new(state),
		`{"url":"a","tool":"b","record":true,"partial":true,"html":true,` +
			`"copy":{"address":"c","name":"d","content_type":"e","size":1,"read_at":null},` +
			`"facts":["g"],"unread":1,"missing":1,"shrunk":1,"told":true,"gone":true}`: new(baseline),
	}
	for stored, value := range tests {
		if err := json.Unmarshal([]byte(stored), value); err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(value); string(got) != stored {
			t.Errorf("got %s and %v, want %s", got, err, stored)
		}
	}
}
