package lookout

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

func parseSpec(t *testing.T, text string) Spec {
	t.Helper()
	var spec Spec
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func encodeJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := store.JSON(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// invalidField returns the field that an error blames, or "" for no error.
func invalidField(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	apiErr, ok := errors.AsType[*apierr.Error](err)
	if !ok || apiErr.Kind != apierr.KindInvalid {
		t.Fatalf("got %v, want an invalid field", err)
	}
	return apiErr.Field
}

func TestStoredSpecLeavesOutDefaults(t *testing.T) {
	const stored = `{"query":"q","urls":["https://example.com/?a&b"],"metadata":{"z":1,"a":2},"schedule":"hourly"}`
	if got := encodeJSON(t, parseSpec(t, stored)); got != stored {
		t.Errorf("got %s, want %s", got, stored)
	}
}

func TestDefaultsFollowOtherFields(t *testing.T) {
	tests := []struct{ spec, watch, notify string }{
		{spec: `{}`, watch: "relevant", notify: "all"},
		{spec: `{"urls": ["https://example.com"]}`, watch: "everything", notify: "all"},
		{spec: `{"urls": ["https://example.com"], "watch": "relevant"}`, watch: "relevant", notify: "all"},
		{spec: `{"notify": "changes"}`, watch: "relevant", notify: "changes"},
		{spec: `{"notify": "all", "webhook_format": "slack"}`, watch: "relevant", notify: "changes"},
	}
	for _, test := range tests {
		got := parseSpec(t, test.spec).withDefaults()
		if got.Watch != test.watch || got.Notify != test.notify {
			t.Errorf("%s: got watch %s and notify %s", test.spec, got.Watch, got.Notify)
		}
	}
}

func TestResourceHasEveryField(t *testing.T) {
	r := record{id: "1", spec: parseSpec(t, `{"query": "<q>", "depth": 7, "active": false}`), feedToken: "T"}
	const members = `"id":"1","query":"<q>","urls":[],"sources":[],"source_policy":null,"mode":"deep","depth":7,` +
		`"model":null,"webhook_url":null,"metadata":null,"schedule":"daily","timezone":"UTC","webhook_format":"krawl",` +
		`"active":false,"next_run":null,"feed_url":"/lookouts/1/feed?token=T"`
	saved := Saved{Lookout: r.resource(), Binding: delivery.Binding{EndpointID: "2"}}
	for _, encoded := range []string{encodeJSON(t, saved.Lookout), encodeJSON(t, saved)} {
		for member := range strings.SplitSeq(members, ",") {
			if !strings.Contains(encoded, member) {
				t.Errorf("%s lacks %s", encoded, member)
			}
		}
	}
	encoded := encodeJSON(t, saved)
	if !strings.HasSuffix(encoded, `"warnings":[],"webhook_endpoint_id":"2"}`) {
		t.Errorf("%s should end with only those fields of its binding that are set", encoded)
	}

	// A response is stored for its idempotency key, and decoded for a repeat.
	var replayed Saved
	if err := json.Unmarshal([]byte(encoded), &replayed); err != nil {
		t.Fatal(err)
	}
	if got := encodeJSON(t, replayed); got != encoded {
		t.Errorf("replayed as %s, want %s", got, encoded)
	}
}

func TestMayBeNullAgreesWithTheResource(t *testing.T) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(encodeJSON(t, (&record{}).resource())), &members); err != nil {
		t.Fatal(err)
	}
	for _, field := range fields.Of[Spec]() {
		value, ok := members[field.Name]
		if !ok || MayBeNull(field) != (string(value) == "null") {
			t.Errorf("%s is %q, and MayBeNull is %t", field.Name, value, MayBeNull(field))
		}
	}
}

func TestValidateOptions(t *testing.T) {
	const tooOften = `{"schedule": "every 10s"}`
	const chatWithNoURL = `{"webhook_format": "slack"}`
	tests := []struct{ name, before, spec, invalid string }{
		{name: "defaults", spec: `{}`},
		{name: "unknown watch", spec: `{"watch": "all"}`, invalid: "watch"},
		{name: "unknown notify", spec: `{"notify": "none"}`, invalid: "notify"},
		{name: "unknown format", spec: `{"webhook_format": "fax"}`, invalid: "webhook_format"},
		{name: "everything of nothing", spec: `{"watch": "everything"}`, invalid: "watch"},
		{name: "chat with a URL", spec: `{"webhook_format": "slack", "webhook_url": "https://example.com"}`},
		{name: "chat with no URL", spec: chatWithNoURL, invalid: "webhook_url"},
		{name: "chat that never had a URL", before: chatWithNoURL, spec: chatWithNoURL},
		{name: "unreadable schedule", spec: `{"schedule": "often"}`, invalid: "schedule"},
		{name: "unknown time zone", spec: `{"timezone": "Mars/Olympus"}`, invalid: "timezone"},
		{name: "at the limit", spec: `{"schedule": "every 1m"}`},
		{name: "too often", spec: tooOften, invalid: "schedule"},
		{name: "made too often", before: `{}`, spec: tooOften, invalid: "schedule"},
		{name: "too often already", before: tooOften, spec: `{"schedule": "every 10s", "active": false}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var before *Spec
			if test.before != "" {
				before = new(parseSpec(t, test.before))
			}
			err := parseSpec(t, test.spec).validateOptions(before, time.Minute)
			if got := invalidField(t, err); got != test.invalid {
				t.Errorf("got %v, want an error in %q", err, test.invalid)
			}
		})
	}
}

func TestApplyEdit(t *testing.T) {
	const stored = `{"query":"q","urls":["https://a.example"],"depth":7,"schedule":"hourly"}`
	isURLsOrSchedule := func(f fields.Field) bool { return f.Name == "urls" || f.Name == "schedule" }
	some := slices.DeleteFunc(fields.Of[Spec](), func(f fields.Field) bool { return !isURLsOrSchedule(f) })
	fromForm, err := SetFields(parseSpec(t, `{"query": "ignored", "schedule": "weekly"}`), some)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		name          string
		edit          Edit
		want, invalid string
	}{
		{name: "nothing", want: stored},
		{
			name: "null clears",
			edit: Edit{"depth": []byte("null"), "urls": []byte("null")},
			want: `{"query":"q","schedule":"hourly"}`,
		},
		{name: "pause", edit: SetActive(false), want: strings.TrimSuffix(stored, "}") + `,"active":false}`},
		{name: "some fields", edit: fromForm, want: `{"query":"q","depth":7,"schedule":"weekly"}`},
		{name: "wrong type", edit: Edit{"depth": []byte("5.5")}, invalid: "depth"},
		{name: "wrong type of an option", edit: Edit{"active": []byte("1")}, invalid: "active"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			spec, err := test.edit.apply([]byte(stored))
			if got := invalidField(t, err); got != test.invalid {
				t.Fatalf("got %v, want an error in %q", err, test.invalid)
			}
			if got := encodeJSON(t, spec); err == nil && got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSecretsSurviveBeingMaskedAndSentBack(t *testing.T) {
	const stored = `{"query":"Read https://a.example/?token=s3cret0",` +
		`"urls":["https://a.example/?token=s3cret1","https://a.example/?token=s3cret2"],` +
		`"webhook_url":"https://chat.example/s3cret3","webhook_format":"slack"}`
	before := parseSpec(t, stored)
	masked := Lookout{Spec: before, FeedURL: feedURL("1", "s3cret4")}.Masked()
	if shown := encodeJSON(t, masked); strings.Contains(shown, "s3cret") {
		t.Errorf("a secret is in %s", shown)
	}
	edited := masked.Spec
	edited.restoreSecrets(before)
	if got := encodeJSON(t, edited); got != stored {
		t.Errorf("got %s, want %s", got, stored)
	}
}

func TestRestoreSecretsLeavesOtherURLs(t *testing.T) {
	before := parseSpec(t, `{"urls": ["https://ann:pw@a.example/", "https://b.example/?token=abc"]}`)
	for _, url := range []string{"https://a.example/", "https://b.example/?token=new", "https://c.example/?token=***"} {
		edited := parseSpec(t, `{"urls": ["`+url+`"]}`)
		edited.restoreSecrets(before)
		if edited.URLs[0] != url {
			t.Errorf("%s became %s", url, edited.URLs[0])
		}
	}
}
