package api

import (
	"context"
	"errors"
	"net/http"

	"krawl/internal/service/account"
	"krawl/internal/service/billing"
)

func (s *server) accountRoutes() {
	route(s, operation{
		id:      "get-account",
		pattern: "GET /account",
		summary: "Get the account's plan, limits and usage",
	}, s.getAccount)

	route(s, operation{
		id:      "stripe-event",
		pattern: "POST " + billingPath,
		summary: "Take an event from Stripe",
	}, s.stripeEvent)
}

func (s *server) getAccount(ctx context.Context, name string, _ *empty) (account.Account, error) {
	described, err := s.Accounts.Get(ctx, name)
	if err != nil {
		return account.Account{}, err
	}
	described.FeedURL, err = s.Lookouts.AccountFeedURL(ctx, name)
	return described, err
}

type stripeEventInput struct {
	Signature string `header:"Stripe-Signature"`
}

type billingReceipt struct {
	Received bool `json:"received"`
}

// stripeEvent takes the body as it came, since that is what Stripe signed.
func (s *server) stripeEvent(ctx context.Context, _ string, in *stripeEventInput) (billingReceipt, error) {
	err := s.Billing.HandleStripeEvent(ctx, infoOf(ctx).body, in.Signature)
	switch {
	case errors.Is(err, billing.ErrForged):
		return billingReceipt{}, &problem{
			status: http.StatusBadRequest,
			Code:   "bad_signature",
			Detail: "The event is refused: " + err.Error() + ".",
		}
	case errors.Is(err, billing.ErrUnreadable):
		return billingReceipt{}, unreadableBody("The body is refused: %s.", err)
	case err != nil:
		return billingReceipt{}, err
	}
	return billingReceipt{Received: true}, nil
}
