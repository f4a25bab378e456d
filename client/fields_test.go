package client_test

import (
	"slices"
	"testing"

	"krawl/client"
	"krawl/internal/platform/fields"
	"krawl/internal/service/collection"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func namesOf[T any]() []string { return fields.Names(fields.Of[T]()) }

// The client uses the standard library only, so its structs are copies of the server's.
func TestRequestsHaveTheServersFields(t *testing.T) {
	// A lookout is made active, and only its resource has the field.
	// It cannot have the session_id that it shares with a task.
	withActive := append(namesOf[client.LookoutRequest](), "active")
	tests := []struct {
		name           string
		client, server []string
	}{
		{name: "Request", client: namesOf[client.Request](), server: namesOf[run.TaskRequest]()},
		{name: "LookoutRequest", client: withActive, server: append(namesOf[lookout.Spec](), "session_id")},
	}
	for _, test := range tests {
		slices.Sort(test.client)
		slices.Sort(test.server)
		if !slices.Equal(test.client, test.server) {
			t.Errorf("client.%s has\n%v, and the server\n%v", test.name, test.client, test.server)
		}
	}
}

func TestResponsesHaveOnlyTheServersFields(t *testing.T) {
	tests := []struct {
		name           string
		client, server []fields.Field
	}{
		{name: "Lookout", client: fields.Of[client.Lookout](), server: fields.Of[lookout.Saved]()},
		{name: "Collection", client: fields.Of[client.Collection](), server: fields.Of[collection.Collection]()},
		{name: "Task", client: fields.Of[client.Task](), server: fields.Of[run.Accepted]()},
		{name: "Result", client: fields.Of[client.Result](), server: fields.Of[run.Result]()},
	}
	for _, test := range tests {
		for _, name := range fields.Names(test.client) {
			if !slices.Contains(fields.Names(test.server), name) && name != "session_id" {
				t.Errorf("client.%s has %s, which the server does not send", test.name, name)
			}
		}
	}
}
