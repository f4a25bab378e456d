package notify_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/netguard"
	"krawl/webhook"
)

func newSenders(t *testing.T, allow ...netip.Prefix) *notify.Senders {
	senders := notify.NewSenders(notify.Config{Guard: &netguard.Guard{Allow: allow}, Clock: time.Now})
	t.Cleanup(senders.Close)
	return senders
}

func newMessage(format, url string) notify.Message {
	return notify.Message{
		ID:          "event-1",
		To:          notify.Target{URL: url, Format: format},
		Body:        []byte(`{"event":"ping"}`),
		Credentials: notify.Credentials{Secret: notify.NewSecret()},
		Timeout:     time.Minute,
	}
}

// send sends a message to a loopback receiver, whose address replaces HOST in the message's URL.
func send(t *testing.T, message notify.Message, handler http.HandlerFunc) notify.Result {
	receiver := httptest.NewServer(handler)
	defer receiver.Close()
	message.To.URL = strings.Replace(message.To.URL, "HOST", receiver.Listener.Addr().String(), 1)
	return newSenders(t, netip.MustParsePrefix("127.0.0.0/8")).Send(t.Context(), message)
}

// requestOf returns the request that a receiver gets for a message.
func requestOf(t *testing.T, message notify.Message) *http.Request {
	t.Helper()
	requests := make(chan *http.Request, 1)
	result := send(t, message, func(_ http.ResponseWriter, r *http.Request) { requests <- r })
	if !result.Succeeded() {
		t.Fatal(result.Error)
	}
	return <-requests
}

func TestWhatAStatusMeans(t *testing.T) {
	type meaning struct{ succeeded, permanent, gone bool }
	var (
		success   = meaning{succeeded: true}
		temporary = meaning{}
		permanent = meaning{permanent: true}
		gone      = meaning{permanent: true, gone: true}
	)
	for _, c := range []struct {
		code          int
		webhook, chat meaning
	}{
		{200, success, success},
		{204, success, success},
		{302, temporary, temporary},
		{400, temporary, permanent},
		{404, temporary, gone},
		{408, temporary, temporary},
		{410, gone, gone},
		{429, temporary, temporary},
		{503, temporary, temporary},
	} {
		for format, want := range map[string]meaning{"krawl": c.webhook, "slack": c.chat} {
			result := send(t, newMessage(format, "http://HOST/"), func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.code)
			})
			got := meaning{succeeded: result.Succeeded(), permanent: result.Permanent, gone: result.Gone}
			if got != want || result.Code != c.code {
				t.Errorf("%d as %s: got %+v, want %+v", c.code, format, result, want)
			}
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for _, c := range []struct {
		format, header string
		want           time.Duration
		throttled      bool
	}{
		{"krawl", "30", 30 * time.Second, false},
		{"krawl", "86400", time.Hour, false},
		{"discord", "30", 30 * time.Second, true},
		{"discord", "soon", 0, false},
	} {
		got := send(t, newMessage(c.format, "http://HOST/"), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if got.RetryAfter != c.want || got.Throttled != c.throttled {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestEachSecretSigns(t *testing.T) {
	const chosen = "a secret that somebody chose"
	first := notify.NewSecret()
	second := notify.NewSecret()
	for _, c := range []struct {
		name, secret, oldSecret string
		standardSecrets         []string
	}{
		{"one secret", first, "", []string{first}},
		{"a rotation", second, first, []string{second, first}},
		{"a rotation from a chosen secret", second, chosen, []string{second}},
		{"a chosen secret", chosen, "", nil},
		{"a key too short for Standard Webhooks", "whsec_c2hvcnQgc2hvcnQgc2hvcnQh", "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			message := newMessage("krawl", "http://HOST/")
			message.Credentials = notify.Credentials{Secret: c.secret, OldSecret: c.oldSecret}
			header := requestOf(t, message).Header

			var seconds int64
			_, err := fmt.Sscan(header.Get("Webhook-Timestamp"), &seconds)
			must(t, err)
			secrets := []string{c.secret}
			if c.oldSecret != "" {
				secrets = append(secrets, c.oldSecret)
			}
			want := webhook.Sign(message.Body, time.Unix(seconds, 0), secrets...)
			if got := header.Get(webhook.SignatureHeader); got != want {
				t.Errorf("got %s, want %s", got, want)
			}

			if got := strings.Fields(header.Get("Webhook-Signature")); len(got) != len(c.standardSecrets) {
				t.Errorf("the standard signatures are %q", got)
			}
			for _, secret := range c.standardSecrets {
				verifier, err := standard.NewWebhook(secret)
				must(t, err)
				must(t, verifier.Verify(message.Body, header))
			}
		})
	}
}

func TestWhatARequestCarries(t *testing.T) {
	for _, c := range []struct {
		format, url string
		headers     map[string]string
		// wantHeader is the start of a header's line.
		wantQuery, wantHeader string
	}{
		{"krawl", "http://HOST/?b=1&a=2", nil, "b=1&a=2", "Content-Type: application/json"},
		{"krawl", "http://ann:pw@HOST/", nil, "", "Authorization: Basic YW5uOnB3"},
		{"krawl", "http://ann:pw@HOST/", map[string]string{"Authorization": "Bearer x"}, "", "Authorization: Bearer x"},
		{"discord", "http://HOST/?thread_id=1", nil, "thread_id=1&wait=true", "User-Agent: DiscordBot"},
		{"ntfy", "http://HOST/", nil, "", "Content-Type: text/plain"},
	} {
		message := newMessage(c.format, c.url)
		message.Credentials.Headers = c.headers
		request := requestOf(t, message)
		name, value, _ := strings.Cut(c.wantHeader, ": ")
		if request.URL.RawQuery != c.wantQuery || !strings.HasPrefix(request.Header.Get(name), value) {
			t.Errorf("%+v: got %s with %v", c, request.URL, request.Header)
		}
	}
}

func TestAnAnswerIsCutAndHoldsNoSecret(t *testing.T) {
	message := newMessage("ntfy", "http://ann:password1@HOST/private-topic?token=token123")
	message.Credentials.Headers = map[string]string{"X-Key": "header-value"}
	result := send(t, message, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.String())
		w.WriteHeader(http.StatusFound)
		fmt.Fprintln(w, "echo", r.URL, r.Header.Get("Authorization"), r.Header.Get("X-Key"), strings.Repeat("x", 5000))
	})
	if want := "echo /***?token=*** Basic *** *** xxx"; !strings.HasPrefix(result.Response, want) {
		t.Errorf("the response is %.100q, want %q", result.Response, want)
	}
	if len(result.Response) > 1024 {
		t.Errorf("the response has %d bytes", len(result.Response))
	}
	if !strings.HasSuffix(result.Error, "the new location is /***?token=***") {
		t.Errorf("the error is %q", result.Error)
	}
}

func TestAReceiverThatDoesNotAnswerTimesOut(t *testing.T) {
	message := newMessage("krawl", "http://HOST/")
	message.Body = nil // a server notices that its client has left only once it has read the body
	message.Timeout = 10 * time.Millisecond
	result := send(t, message, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if result.Error != "timeout: no answer within 10ms" || result.Code != 0 || result.Permanent {
		t.Errorf("got %+v", result)
	}
}

func TestEveryFormatObeysTheGuard(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a private address was reached")
	}))
	defer receiver.Close()
	senders := newSenders(t)
	for _, format := range notify.NamesOf(notify.WebhookFormats()) {
		message := newMessage(format, receiver.URL)
		if senders.Check(t.Context(), message.To) == nil || senders.Send(t.Context(), message).Succeeded() {
			t.Errorf("%s takes a private address", format)
		}
	}
}
