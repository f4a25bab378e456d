package lookout

import (
	"fmt"
	"slices"

	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
)

// IDsByWebhook implements delivery.Lookouts.
func (s *Service) IDsByWebhook(q store.Querier, account string, digest []byte) ([]string, error) {
	ids, err := store.Values[string](q,
		`SELECT id FROM lookouts WHERE account = $1 AND webhook_sha256 = $2
		UNION SELECT lookout_id FROM lookout_destinations WHERE account = $1 AND pattern_sha256 = $2`, account, digest)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return ids, nil
}

// WebhookURLs implements delivery.Lookouts.
func (s *Service) WebhookURLs(q store.Querier, account string) (map[string][]string, error) {
	records, err := store.All(q, (*record).fields,
		selectLookout+` WHERE account = $1 AND (webhook_sha256 IS NOT NULL
		OR id IN (SELECT lookout_id FROM lookout_destinations WHERE account = $1))`, account)
	if err != nil {
		return nil, err
	}
	urls := map[string][]string{}
	for _, r := range records {
		r.decode(s.db)
		if r.decodeErr == nil {
			urls[r.id] = r.spec.sendsTo()
		}
	}
	return urls, nil
}

// EndpointDeleted implements delivery.Lookouts.
func (s *Service) EndpointDeleted(tx *store.Tx, lookoutIDs []string) error {
	for _, id := range lookoutIDs {
		if err := tx.Exec(`UPDATE lookouts SET lost_endpoint = TRUE WHERE id = $1`, id); err != nil {
			return err
		}
	}
	return nil
}

// followMove has the lookouts that send to an endpoint send to its new URL.
func (s *Service) followMove(tx *store.Tx, move delivery.Move) error {
	for _, id := range move.LookoutIDs {
		r, err := s.load(tx, move.Account, id)
		if err != nil {
			return err
		}
		if r.decodeErr != nil {
			continue
		}
		r.spec.WebhookURL, err = move.Apply(r.spec.WebhookURL)
		if err != nil {
			return err
		}
		for i, d := range r.spec.Destinations {
			r.spec.Destinations[i].URL, err = move.Apply(d.URL)
			if err != nil {
				return err
			}
		}
		if err := r.saveSpec(tx); err != nil {
			return fmt.Errorf("moving the webhook of lookout %s: %w", id, err)
		}
	}
	return nil
}
