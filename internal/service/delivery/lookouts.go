package delivery

import (
	"fmt"
	"slices"

	"krawl/internal/platform/store"
)

// Lookouts knows which lookouts send where.
type Lookouts interface {
	// IDsByWebhook lists an account's lookouts whose webhook URL or destination has this among its [URLDigests].
	IDsByWebhook(q store.Querier, account string, digest []byte) ([]string, error)
	// WebhookURLs returns the URLs that each of an account's lookouts sends to, by its id.
	WebhookURLs(q store.Querier, account string) (map[string][]string, error)
	// EndpointDeleted is told of the lookouts that sent to an endpoint which is being deleted.
	EndpointDeleted(tx *store.Tx, lookoutIDs []string) error
}

// SetLookouts must be called before serving.
func (s *Service) SetLookouts(lookouts Lookouts) { s.lookouts = lookouts }

// URLDigest is the same for all URLs that one endpoint matches exactly. It is nil for no URL.
func URLDigest(webhookURL string) []byte {
	if webhookURL == "" {
		return nil
	}
	a, err := parseAddress(webhookURL)
	if err != nil {
		return nil
	}
	return digest(a.pattern)
}

// URLDigests has a URL's [URLDigest], and that of an endpoint that is known by its query too.
func URLDigests(webhookURL string) [][]byte {
	a, err := parseAddress(webhookURL)
	if err != nil {
		return nil
	}
	return [][]byte{digest(a.pattern), digest(a.withQuery().pattern)}
}

// lookoutIDs lists the lookouts that send to each of these endpoints, by its id.
func (s *Service) lookoutIDs(q store.Querier, account string, endpoints []endpoint) (map[string][]string, error) {
	if slices.ContainsFunc(endpoints, func(e endpoint) bool { return isWildcard(e.pattern) }) {
		return s.allLookoutIDs(q, account)
	}
	ids := map[string][]string{}
	for _, e := range endpoints {
		found, err := s.lookouts.IDsByWebhook(q, account, digest(e.pattern))
		if err != nil {
			return nil, fmt.Errorf("listing an endpoint's lookouts: %w", err)
		}
		ids[e.ID] = found
	}
	return ids, nil
}

// allLookoutIDs matches every lookout of an account, since no index finds those below a /*.
func (s *Service) allLookoutIDs(q store.Querier, account string) (map[string][]string, error) {
	urls, err := s.lookouts.WebhookURLs(q, account)
	if err != nil {
		return nil, fmt.Errorf("reading the lookouts' webhook URLs: %w", err)
	}
	ids := map[string][]string{}
	if len(urls) == 0 {
		return ids, nil
	}
	all, err := loadRoutes(q, account)
	if err != nil {
		return nil, err
	}
	for lookoutID, webhookURLs := range urls {
		for _, webhookURL := range webhookURLs {
			a, err := parseAddress(webhookURL)
			if err != nil {
				return nil, err
			}
			endpointID := all.endpointOf(a)
			ids[endpointID] = append(ids[endpointID], lookoutID)
		}
	}
	for endpointID, list := range ids {
		slices.Sort(list)
		ids[endpointID] = slices.Compact(list)
	}
	return ids, nil
}
