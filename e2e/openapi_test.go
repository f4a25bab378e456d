package e2e

import (
	"flag"
	"regexp"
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
	want := strings.FieldsSeq(`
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
		ValueList When LookoutPatch StreamEvent WebhookEvent UploadRequest UploadedFile FieldBasis`)
	for name := range want {
		assertTrue(t, "there is a schema "+name, openAPI.Load().Components.Schemas[name] != nil)
	}
}

var updateOpenAPI = flag.Bool("update-openapi", false, "write the server's document to clients/openapi.json")

func TestCommittedOpenAPIIsTheServers(t *testing.T) {
	t.Parallel()
	const path = "../clients/openapi.json"
	served := startServer(t).get("/openapi.json").body
	if *updateOpenAPI {
		writeFile(t, path, served)
	}
	if readFile(t, path) != served {
		t.Error("clients/openapi.json is not the server's; run clients/generate")
	}
}

func TestOpenAPIGivesGeneratorsOneTypeForEachAnswer(t *testing.T) {
	t.Parallel()
	startServer(t)
	document := openAPI.Load()
	for path, methods := range document.Paths {
		for _, op := range methods {
			assertTrue(t, path+" has one type of answer", len(op.Responses["200"].Content) <= 1)
		}
	}
	document.checkBody(t, `{"name":null,"read":null,"watch":null,"urls":null,"mode":null,"metadata":null}`,
		"paths", "/lookouts/{id}", "patch", "requestBody")
	for _, body := range []string{`{"query":"a","mode":"slow"}`, `{"query":"a","metadata":7}`} {
		err := document.validate(body, []string{"paths", "/research/async", "post", "requestBody"})
		assertTrue(t, body+" does not fit", err != nil)
	}
}

func TestReferenceNeedsNoKeyAndNoOtherSite(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--api-key", "a-long-enough-secret-key")
	page := s.get("/docs")
	assertContains(t, page.header.Get("Content-Security-Policy"), "default-src 'none'")
	assertNotContains(t, page.body, "<script", `src="`, `href="http`)
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page.body, -1) {
		assertTrue(t, link[1]+" is on the page", strings.Contains(page.body, `id="`+link[1]+`"`))
	}
	text := s.get("/llms.txt").body
	for path, methods := range openAPI.Load().Paths {
		for method := range methods {
			assertContains(t, text, strings.ToUpper(method)+" "+path+"]")
		}
	}
}
