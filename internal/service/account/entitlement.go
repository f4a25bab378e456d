package account

import (
	"cmp"
	"slices"

	"krawl/internal/platform/store"
)

// entitlement is a plan that an account has a right to.
type entitlement struct {
	plan         string
	limits       Limits
	subscription *Subscription // nil if the plans file gives it
}

// largest returns the largest of an account's plans, with the highest of each limit among all of them.
// A buyer can name any account at checkout, so a subscription must never take anything away.
func largest(all []entitlement) entitlement {
	// Of plans that are equal or cannot be ranked, the first stays.
	best := all[0]
	highest := best.limits
	for _, other := range all[1:] {
		if other.limits.covers(best.limits) && !best.limits.covers(other.limits) {
			best = other
		}
		highest = highest.raisedTo(other.limits)
	}
	best.limits = highest
	return best
}

// entitlements lists the plans of an account's live subscriptions, oldest first, and then its plan in the plans file.
// The list is never empty.
func (p *Plans) entitlements(account string, subscriptions []Subscription, server Config) []entitlement {
	var bought []entitlement
	for _, sub := range subscriptions {
		for _, plan := range p.boughtWith(sub.Prices) {
			bought = append(bought, entitlement{plan: plan, limits: p.limitsOf(plan, server), subscription: &sub})
		}
	}
	assigned := p.byAccount[account]
	given := entitlement{plan: cmp.Or(assigned, p.defaultPlan)}
	given.limits = p.limitsOf(given.plan, server)
	// A paid plan replaces the default, even if the operator made one of its limits tighter. It does not if it
	// has nothing more to give.
	addsNothing := func(e entitlement) bool { return given.limits.covers(e.limits) }
	replacesDefault := len(bought) > 0 && !slices.ContainsFunc(bought, addsNothing)
	if assigned == "" && replacesDefault {
		return bought
	}
	return append(bought, given)
}

// limitsOf returns a plan's limits with the server's own filled in, so that nil always means no limit.
func (p *Plans) limitsOf(plan string, server Config) Limits {
	limits := p.byName[plan].Limits
	rate := server.RateLimit
	if limits.RateLimit != nil {
		rate = *limits.RateLimit
	}
	limits.RateLimit = store.Nullable(rate)
	limits.Storage = cmp.Or(limits.Storage, store.Nullable(server.StorageLimit))
	return limits
}

// covers reports whether l allows all that other does.
func (l Limits) covers(other Limits) bool {
	return atLeast(l.RateLimit, other.RateLimit) &&
		atLeast(l.RunsPerMonth, other.RunsPerMonth) &&
		atLeast(l.Lookouts, other.Lookouts) &&
		atLeast(l.Storage, other.Storage)
}

func (l Limits) raisedTo(other Limits) Limits {
	return Limits{
		RateLimit:    higher(l.RateLimit, other.RateLimit),
		RunsPerMonth: higher(l.RunsPerMonth, other.RunsPerMonth),
		Lookouts:     higher(l.Lookouts, other.Lookouts),
		Storage:      higher(l.Storage, other.Storage),
	}
}

// atLeast compares two limits, of which nil is the highest.
func atLeast(a, b *int) bool {
	if a == nil {
		return true
	}
	return b != nil && *a >= *b
}

func higher(a, b *int) *int {
	if atLeast(a, b) {
		return a
	}
	return b
}
