package notify

import (
	"context"
)

// signedJSON is Krawl's own format: the whole event, for a program to read.
var signedJSON = &Format{
	Name:      DefaultFormat,
	Label:     "Signed JSON",
	render:    func(n Notice) ([]byte, error) { return n.MarshalJSON() },
	maxBytes:  63 << 10,
	newSender: func(_ Config, client *httpClient) Sender { return webhookSender{client} },
}

// webhookSender posts to a receiver of the client's own.
type webhookSender struct{ *httpClient }

// Send implements Sender.
func (s webhookSender) Send(ctx context.Context, message Message) Result {
	return s.post(ctx, message, nil)
}
