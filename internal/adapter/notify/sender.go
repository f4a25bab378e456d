package notify

import (
	"context"
	"time"

	"krawl/internal/platform/netguard"
)

// Sender is a channel that messages go out by. It is safe for concurrent use.
type Sender interface {
	// Check refuses an address that messages may not be sent to. The error is shown to
	// the client, and never repeats the address, which may hold a secret.
	Check(ctx context.Context, to Target) error
	// Send makes one attempt, and returns within the message's Timeout. Retries are the caller's.
	Send(ctx context.Context, message Message) Result
}

// Message is an event, ready to be sent.
type Message struct {
	// ID is the event's. It is the same in every attempt.
	ID          string
	To          Target
	Body        []byte
	Credentials Credentials
	// Timeout is how long the receiver has to answer.
	Timeout time.Duration
}

// Credentials are what a receiver knows Krawl by.
type Credentials struct {
	Secret string
	// OldSecret is set during a rotation, when both secrets sign.
	OldSecret string
	// Headers have passed CheckHeaders.
	Headers map[string]string
}

// Result is what came of one attempt. Its texts hold none of the message's secrets.
type Result struct {
	// Code is the status that the receiver answered with, or 0 if it did not answer.
	Code int
	// Status is the Code of a failure in words, such as "410 Gone".
	Status string
	// Response is the start of the answer's body.
	Response string
	// Error is empty for a success. It may quote the receiver.
	Error string
	// Cause is why there was no answer, if that can be said without quoting the receiver.
	Cause string

	// Permanent says that another attempt would get the same answer.
	Permanent bool
	// Gone says that the address no longer exists. Such a failure is also Permanent.
	Gone bool
	// RetryAfter is how long the receiver asked Krawl to wait.
	RetryAfter time.Duration
	// Throttled says that RetryAfter is for all messages to the address, and not only this one.
	Throttled bool
}

// Succeeded reports whether the receiver accepted the message.
func (r Result) Succeeded() bool { return r.Error == "" }

// Config is what the senders need.
type Config struct {
	// Guard decides which addresses may be reached.
	Guard *netguard.Guard
	// IdleConnections is how many connections to one host are kept for reuse.
	IdleConnections int
	Clock           func() time.Time
	Mail            MailConfig
}

// Senders is the Sender for every format. It passes each call to the sender of the target's format.
type Senders struct {
	client   *httpClient
	byFormat map[*Format]Sender
}

// NewSenders returns the senders, which share one pool of HTTP connections.
func NewSenders(config Config) *Senders {
	s := &Senders{client: newHTTPClient(config), byFormat: map[*Format]Sender{}}
	for _, format := range formats {
		s.byFormat[format] = format.newSender(config, s.client)
	}
	return s
}

// Check implements Sender.
func (s *Senders) Check(ctx context.Context, to Target) error {
	return s.byFormat[FormatOf(to.Format)].Check(ctx, to)
}

// Send implements Sender.
func (s *Senders) Send(ctx context.Context, message Message) Result {
	return s.byFormat[FormatOf(message.To.Format)].Send(ctx, message)
}

// Close drops the connections that are kept for reuse.
func (s *Senders) Close() { s.client.transport.CloseIdleConnections() }
