package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestOpenAPIExamplesFitTheirSchemas(t *testing.T) {
	t.Parallel()
	startServer(t)
	document := openAPI.Load()
	mustMatch(t, document.Version, `^3\.1\.`)
	assertEqual(t, "kinds of event", len(document.Webhooks), 8)

	sections := map[string]map[string]pathItem{"paths": document.Paths, "webhooks": document.Webhooks}
	for section, items := range sections {
		for path, methods := range items {
			if path == "/billing/webhook" {
				continue // its body is Stripe's to describe
			}
			for method, op := range methods {
				if body, ok := op.RequestBody.Content["application/json"]; ok {
					document.checkBody(t, string(body.Example), section, path, method, "requestBody")
				}
			}
		}
	}
}

// Generated clients name their classes after the schemas, so a released name must stay.
func TestOpenAPIKeepsItsSchemaNames(t *testing.T) {
	t.Parallel()
	startServer(t)
	want := strings.Fields(`
		AcceptedBatch AcceptedTask Account AccountLimits AccountUsage Attempt
		Batch BatchCounts BatchRequest BillingReceipt
		Change ChangedValue Citation Claim Collection CollectionPage
		CompareRequest Comparison ComparisonCitation Conflict ConflictValue
		Delivery DeliveryPage DeliveryReplayRequest Diff
		Endpoint EndpointHealth EndpointPage EndpointPatch EndpointRequest EndpointSecret
		Failure FieldError Lookout LookoutPage LookoutRequest Ping Problem
		RegisteredEndpoint ReplayCount ReplayRequest ResearchRequest Result RetryCount RotationRequest Run RunPage
		SavedLookout ServerStatus SetAside SkippedFile Source SourcePolicy StartedRun Statement Subscription
		Task TaskPage Usage
		AccountFeed Destination Event Export ExportedLookout Imported Point Preview PreviewedPage Reading Series
		ValueList When`)
	slices.Sort(want)
	assertList(t, "schemas", slices.Sorted(maps.Keys(openAPI.Load().Components.Schemas)), want...)
}
