package e2e

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"krawl/client"
)

const ann = "mailto:ann@example.com"

func telling(url string, destinations ...client.Destination) lookoutRequest {
	return lookoutRequest{Name: "Pricing", URLs: []string{url}, Destinations: destinations}
}

func TestEmailGoesOverSTARTTLSAndSurvivesACrash(t *testing.T) {
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})
	t.Setenv("SSL_CERT_FILE", writeTempFile(t, "roots.pem", string(certificate)))
	relay := newMailServer(t, certified.TLS)
	flags := append(relay.flags(), "--lookout-min-interval", "0", "--webhook-retries", "200ms,1s,1s,1s,1s,1s,5s")
	p := startProcess(t, newDatabase(t), newDocs(t), flags...)
	page := newSite(t, pricingPage("$20"))
	l := p.createLookout(telling(page.URL, client.Destination{URL: ann}))

	relay.refusal.Store(451)
	page.serve(pricingPage("$25") + "<p>Bcc: eve@example.net &lt;img src=x&gt; =?utf-8?q?a=0D=0Ab?= is new.")
	outcome, r := l.run()
	assertContains(t, outcome, "$20→$25")
	waitUntil(t, "an attempt has failed", func() bool { return strings.Contains(l.warnings(), "451") })
	p.killAndRestart()
	relay.refusal.Store(0)

	received := relay.next()
	assertTrue(t, "it came over TLS", received.overTLS)
	assertList(t, "recipients", received.to, "ann@example.com")
	assertEqual(t, "Bcc", received.header.Get("Bcc"), "")
	assertContains(t, received.subject, "$20 → $25", "<img src=x>", "a=0D=0Ab")
	assertContains(t, received.text, "$20 → $25", page.URL, "https://krawl.example.org/ui/results/"+r.ID)
	assertContains(t, received.html, `>$20</td><td dir="auto"><b>$25</b>`, "&lt;img src=x&gt;")
	assertNotContains(t, p.get("/webhooks/deliveries").body, mailPassword)
}

func TestEmailDomainsHoldAtEverySend(t *testing.T) {
	t.Parallel()
	relay := newMailServer(t, nil)
	s := startServer(t, append(relay.flags(), "--email-domains", "example.com", "--api-key", "a key")...)
	acme := s.clientFor("acme")
	url := newSite(t, fact).URL
	for _, bad := range []string{
		"mailto:eve@example.net", "mailto:eve@example.com.example.net", ann + "?cc=eve@example.net",
		ann + ",eve@example.net", "mailto:eve%25example.net@example.com", ann + "%0D%0ABcc:eve@example.net",
	} {
		acme.request("POST /lookouts", telling(url, client.Destination{URL: bad})).wantInvalid("destinations[0].url")
	}
	acme.createLookout(telling(url, client.Destination{URL: ann}))
	e := decodeBody[itemPage[endpoint]](acme.get("/webhooks/endpoints")).Items[0]
	acme.request("PATCH "+e.path(), jsonObject("url", "mailto:eve@example.net")).wantInvalid("--email-domains")
	acme.request("POST "+e.path()+"/test", nil)
	assertContains(t, relay.next().subject, "Krawl can reach")

	s.flags = append(relay.flags(), "--api-key", "a key")
	s.restart()
	acme.request("POST "+e.path()+"/test", nil)
	waitUntil(t, "the test has failed", func() bool {
		return strings.Contains(acme.get("/webhooks/deliveries?status=failed").body, "--email-domains")
	})
	assertEqual(t, "later emails", len(relay.received), 0)
}

func TestADigestHasEachChangeOnceAcrossARestart(t *testing.T) {
	t.Parallel()
	relay := newMailServer(t, nil)
	hook := newReceiver(t)
	s := startServer(t, relay.flags()...)
	destinations := []client.Destination{{URL: ann, Digest: "weekly"}, {URL: hook.URL, Digest: "weekly"}}
	first, second := newSite(t, pricingPage("$20")), newSite(t, pricingPage("$70"))
	a := s.createLookout(telling(first.URL, destinations...))
	b := s.createLookout(telling(second.URL, destinations...))
	first.serve(pricingPage("$25"))
	a.runExpecting("$20→$25")
	s.restart()
	second.serve(pricingPage("$75"))
	b.runExpecting("$70→$75")

	// What waits follows its endpoint.
	e := decodeBody[itemPage[endpoint]](s.get("/webhooks/endpoints")).Items[1]
	assertList(t, "the endpoint's lookouts", e.LookoutIDs, a.ID, b.ID)
	s.updateEndpoint(e.ID, "url", "mailto:bo@example.com")
	assertEqual(t, "emails before the digest", len(relay.received), 0)

	const week = 7 * 24 * time.Hour
	s.clock.advance(week)
	received := relay.next()
	assertList(t, "recipients", received.to, "bo@example.com")
	assertContains(t, received.text, "$20 → $25", "$70 → $75")
	assertContains(t, received.subject, "$20 → $25", "1 more update")
	assertEqual(t, "events in the webhook's digest", len(hook.next().Events), 2)

	s.waitForDeliveries()
	s.restart()
	s.clock.advance(week)
	first.serve(pricingPage("$30"))
	waitUntil(t, "the change is told", func() bool { return strings.Contains(a.current().LastChange, "$30") })
	s.clock.advance(week)
	assertNotContains(t, relay.next().text, "$20", "$70")
}

func TestChatsAreKnownByTheirWholeURLs(t *testing.T) {
	t.Parallel()
	const token = "123456:AAH-secret-of-the-bot"
	bodies := make(chan string, 10)
	service := newMockServer(t, func(*http.Request) {})
	service.handle(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Query().Get("chat_id") == "gone" {
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, r.URL.Path)
			return
		}
		bodies <- string(body)
	})
	bot := service.URL + "/bot" + token + "/sendMessage?chat_id="
	dead := newReceiver(t)
	dead.respondWith(http.StatusBadGateway)
	s := startServer(t)
	page := newSite(t, pricingPage("$20"))
	l := s.createLookout(telling(page.URL,
		client.Destination{URL: dead.URL},
		client.Destination{URL: bot + "gone", Format: "telegram"},
		client.Destination{URL: bot + "-100", Format: "telegram"},
		client.Destination{URL: service.URL + "/workflows/1?sig=abc", Format: "teams"}))
	assertEqual(t, "endpoints", countRows(t, s.db, "endpoints"), 4)

	page.serve(pricingPage("$25") + "<p>Ask @everyone about [the offer](x) today.")
	l.run()
	var received []string
	waitUntil(t, "both chats have their message", func() bool {
		if len(bodies) > 0 {
			received = append(received, <-bodies)
		}
		return len(received) == 2
	})
	received = sorted(received)
	assertContains(t, received[0], `"chat_id":"-100"`, "Lookout: Pricing", "$20 → $25")
	assertNotContains(t, received[0], "parse_mode", "@everyone")
	assertContains(t, received[1], "application/vnd.microsoft.card.adaptive", `"TextRun"`, "$20 → $25")
	waitUntil(t, "only the chat that is gone is disabled", func() bool { return s.metric("endpoints_disabled") == 1 })

	listed := s.get("/lookouts").body
	logged := s.get("/webhooks/endpoints").body + s.get("/webhooks/deliveries").body
	assertNotContains(t, listed+logged, "AAH-secret", "abc\"")
	// What a list shows can be sent back.
	masked := decodeJSON[itemPage[client.Lookout]](t, listed).Items[0].Destinations
	l.update("destinations", masked)
	assertContains(t, s.get(l.path()).body, bot+"gone", bot+"-100")
}

func TestTheAccountsFeedHasAllItsLookouts(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--api-key", "a key", "--public-url", "https://krawl.example.org")
	acme, other := s.clientFor("acme"), s.clientFor("other")
	for i, tag := range []string{"shop", "jobs"} {
		page := newSite(t, pricingPage("$20"))
		l := acme.createLookout(lookoutRequest{Name: "My " + tag, Tags: []string{tag}, URLs: []string{page.URL}})
		page.serve(pricingPage(fmt.Sprint("$3", i)))
		l.run()
	}
	type account struct {
		FeedURL string `json:"feed_url"`
	}
	feedURL := decodeBody[account](acme.get("/account")).FeedURL
	assertContains(t, s.get(feedURL).body, "My shop", "My jobs", "https://krawl.example.org/ui/results/")
	assertNotContains(t, s.get(feedURL+"&tag=jobs").body, "My shop")
	assertNotContains(t, other.get("/feed").body, "<entry>")
	s.request("GET /feed", nil).wantStatus(http.StatusUnauthorized)
	s.request("GET /lookouts?"+strings.TrimPrefix(feedURL, "/feed?"), nil).wantStatus(http.StatusUnauthorized)

	rotated := decodeBody[account](acme.request("POST /feed/rotate", nil)).FeedURL
	s.request("GET "+feedURL, nil).wantStatus(http.StatusUnauthorized)
	assertContains(t, s.get(rotated).body, "My shop")
}
