package notify_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/mail"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/netguard"
	"krawl/webhook"
)

// refusingSession counts the messages that are offered to it, and refuses their recipients.
type refusingSession struct {
	smtp.Session
	offers *atomic.Int64
}

func (s refusingSession) Reset()        {}
func (s refusingSession) Logout() error { return nil }

func (s refusingSession) Mail(string, *smtp.MailOptions) error {
	s.offers.Add(1)
	return nil
}

func (s refusingSession) Rcpt(string, *smtp.RcptOptions) error {
	return &smtp.SMTPError{Code: 550, Message: "no such user"}
}

func TestEmailNeedsSTARTTLSBeyondLoopbackAndStopsAt5xx(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var offers atomic.Int64
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return refusingSession{offers: &offers}, nil
	}))
	go server.Serve(listener) //nolint:errcheck // it ends by Close
	defer server.Close()
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, listener.Addr().String())
	}
	sendBy := func(host string) notify.Result {
		senders := notify.NewSenders(notify.Config{
			Guard: &netguard.Guard{Network: netguard.Network{Dial: dial}},
			Clock: time.Now,
			Mail: notify.MailConfig{
				Server: &notify.MailServer{Host: host, Port: 587},
				From:   &mail.Address{Address: "k@a.example"},
			},
		})
		to := notify.Target{URL: "mailto:ann@example.com", Format: "email"}
		return senders.Send(t.Context(), notify.Message{ID: "1", To: to, Body: []byte("{}"), Timeout: time.Minute})
	}

	if got := sendBy("mail.example.org"); got.Permanent || !strings.Contains(got.Error, "STARTTLS") || offers.Load() > 0 {
		t.Errorf("with no STARTTLS, got %+v", got)
	}
	if got := sendBy("127.0.0.1"); !got.Permanent || got.Code != 550 {
		t.Errorf("for an unknown recipient, got %+v", got)
	}
}

func TestADigestLosesNoRunInAnyFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var events []webhook.Event
	for i := range 300 {
		diff := &webhook.Diff{Summary: fmt.Sprintf("x%dx %s", i, strings.Repeat("é&", random.IntN(300)))}
		events = append(events, webhook.Event{Type: webhook.Completed, Query: "Prices", Diff: diff})
	}
	for _, format := range notify.Formats() {
		var all strings.Builder
		for _, digest := range format.Digests(events, "") {
			body, err := format.Render(notify.Notice{Event: digest})
			if err != nil {
				t.Fatal(err)
			}
			all.Write(body)
		}
		for i := range events {
			if !strings.Contains(all.String(), fmt.Sprintf("x%dx", i)) {
				t.Fatalf("%s lost run %d", format.Name, i)
			}
		}
	}
}
