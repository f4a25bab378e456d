package account

import (
	"cmp"
	"slices"
	"strings"

	"krawl/internal/store"
)

// Subscription is a Stripe subscription as its account sees it.
type Subscription struct {
	Status        string `json:"status" example:"active"`
	PaymentFailed bool   `json:"payment_failed" doc:"Its latest payment failed, and Stripe is trying again."`
}

// subscription is all that Stripe's events have said of one. They come in any
// order, so each part has the time of the event that set it, in Stripe's seconds.
type subscription struct {
	Subscription
	id, account             string
	prices                  string // separated by spaces
	began, statusAt, paidAt int64
}

const selectSubscription = `SELECT id, account, status, prices, payment_failed, began, status_at, paid_at FROM subscriptions`

func (s *subscription) fields() []any {
	return []any{&s.id, &s.account, &s.Status, &s.prices, &s.PaymentFailed, &s.began, &s.statusAt, &s.paidAt}
}

// live includes past_due: an account keeps its plan while Stripe retries a payment.
func (s *subscription) live() bool {
	return slices.Contains([]string{"active", "trialing", "past_due"}, s.Status)
}

// over reports a status that Stripe never leaves.
func (s *subscription) over() bool { return s.Status == "canceled" || s.Status == "incomplete_expired" }

// planOf returns the plan of an account's newest live subscription with a known
// price. Without one it is the plan that the file gives the account, or the default.
func (s *Service) planOf(q store.Querier, account string) (string, *Subscription, error) {
	plans := s.config.Plans
	all, err := store.All(q, (*subscription).fields, selectSubscription+` WHERE account = $1 ORDER BY began DESC, status_at DESC, id DESC`, account)
	for _, sub := range all {
		for price := range strings.FieldsSeq(sub.prices) {
			if plan, ok := plans.byPrice[price]; ok && sub.live() {
				return plan, &sub.Subscription, nil
			}
		}
	}
	return cmp.Or(plans.byAccount[account], plans.fallback), nil, err
}

// amend changes a subscription, which is made if this is the first word of it.
func amend(tx *store.Tx, id string, change func(*subscription)) error {
	found, err := store.All(tx, (*subscription).fields, selectSubscription+` WHERE id = $1`, id)
	if err != nil || id == "" {
		return err
	}
	s := append(found, subscription{id: id})[0]
	change(&s)
	return tx.Exec(`INSERT INTO subscriptions (id, account, status, prices, payment_failed, began, status_at, paid_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE SET account = $2, status = $3,
		prices = $4, payment_failed = $5, began = $6, status_at = $7, paid_at = $8`,
		s.id, s.account, s.Status, s.prices, s.PaymentFailed, s.began, s.statusAt, s.paidAt)
}
