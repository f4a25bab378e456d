package delivery

import (
	"fmt"
	"maps"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

// moveBatch is how many deliveries a move has in memory at once.
const moveBatch = 500

// Move is an endpoint's change of URL, for the work that still sends to it.
type Move struct {
	Account string
	// LookoutIDs are the lookouts whose events go to the endpoint.
	LookoutIDs []string

	from endpoint
	// to has only the credentials and parameters that are new.
	to address
	// before and after are the account's endpoints on either side of the move.
	before, after routes
}

// newMove plans the move of e, whose URL was typed as typed, among the routes of its account.
func newMove(account string, e endpoint, typed, to address, before routes) Move {
	after := maps.Clone(before)
	after.remove(e.pattern)
	after.add(to.pattern, e.ID)
	return Move{
		Account: account,
		from:    e,
		// Credentials that stay the same must not replace those of other URLs under the endpoint.
		to:     to.withoutSameAs(typed),
		before: before,
		after:  after,
	}
}

// Apply returns where the events for a webhook URL go after the move. A URL of
// another endpoint stays as it is.
func (m Move) Apply(webhookURL string) (string, error) {
	if webhookURL == "" {
		return "", nil
	}
	old, err := parseAddress(webhookURL)
	if err != nil {
		return "", err
	}
	if m.before.endpointOf(old) != m.from.ID {
		return webhookURL, nil
	}
	movedURL, err := m.relocate(old, old.subpath(m.from.pattern))
	if err != nil {
		return "", err
	}
	moved, err := parseAddress(movedURL)
	if err != nil {
		return "", err
	}
	if other := m.after.endpointOf(moved); other != m.from.ID {
		return "", apierr.Plainly("Another endpoint lies below that URL. Delete it first, or choose another URL.",
			apierr.Conflict("Some of this endpoint's work would then go to endpoint %s, "+
				"whose URL is below the new one; delete that one first, or choose another URL.", other))
	}
	return movedURL, nil
}

func (m Move) relocate(a address, subpath string) (string, error) {
	if hasQuery(m.from.pattern) {
		return m.to.full, nil
	}
	if subpath != "" && !isWildcard(m.to.pattern) {
		return "", apierr.Invalid("url", "events go to paths below this endpoint's /*, so its new URL must end in /* too")
	}
	return a.movedTo(m.to, subpath), nil
}

// OnMove has handler called in the transaction of every move. Call it before serving.
func (s *Service) OnMove(handler func(*store.Tx, Move) error) {
	s.moveHandlers = append(s.moveHandlers, handler)
}

// move gives an endpoint another URL, and takes along all that is still to be sent to it.
func (s *Service) move(tx *store.Tx, account string, e endpoint, to address) error {
	if hasQuery(e.pattern) {
		to = to.withQuery()
	}
	m, err := s.planMove(tx, account, e, to)
	if err != nil {
		return err
	}
	for _, handler := range s.moveHandlers {
		if err := handler(tx, m); err != nil {
			return err
		}
	}
	if err := m.moveHeld(tx); err != nil {
		return fmt.Errorf("moving the events that wait for a digest: %w", err)
	}
	if err := m.moveDeliveries(tx); err != nil {
		return fmt.Errorf("moving the deliveries: %w", err)
	}
	return tx.Exec(`UPDATE endpoints SET url = $2, pattern = $3, pattern_sha256 = $4,
		confirmed = FALSE, failures = 0, failing_since = NULL WHERE id = $1`,
		e.ID, tx.SealText(e.ID, to.base), tx.SealText(e.ID, to.pattern), digest(to.pattern))
}

func (s *Service) planMove(tx *store.Tx, account string, e endpoint, to address) (Move, error) {
	otherID, err := endpointIDByPattern(tx, account, to.pattern)
	if err != nil {
		return Move{}, err
	}
	if otherID != "" && otherID != e.ID {
		return Move{}, apierr.Plainly("Another endpoint has that URL. Delete it first.",
			apierr.Conflict(
				"This URL is endpoint %s already; delete that one first, or replay the deliveries to it.", otherID))
	}
	typed, err := s.typedAddress(e)
	if err != nil {
		return Move{}, err
	}
	before, err := loadRoutes(tx, account)
	if err != nil {
		return Move{}, err
	}
	lookoutIDs, err := s.lookoutIDs(tx, account, []endpoint{e})
	if err != nil {
		return Move{}, err
	}
	m := newMove(account, e, typed, to, before)
	m.LookoutIDs = lookoutIDs[e.ID]
	return m, nil
}

// moveDeliveries changes the URL of the endpoint's pending and failed deliveries.
func (m Move) moveDeliveries(tx *store.Tx) error {
	after := ""
	for {
		batch, err := store.All(tx, (*destination).fields, `SELECT id, url, subpath_bytes FROM deliveries
			WHERE endpoint_id = $1 AND id > $2 AND status IN ('pending', 'failed') ORDER BY id LIMIT $3`,
			m.from.ID, after, moveBatch)
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, d := range batch {
			if err := m.moveDelivery(tx, d); err != nil {
				return err
			}
		}
		after = batch[len(batch)-1].id
	}
}

func (m Move) moveDelivery(tx *store.Tx, d destination) error {
	a, subpath, err := d.parse()
	if err != nil {
		return err
	}
	moved, err := m.relocate(a, subpath)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE deliveries SET url = $2 WHERE id = $1`, d.id, tx.SealText(d.id, moved))
}

// destination is where one delivery goes.
type destination struct {
	id, url string
	// subpathBytes is how much of the URL's path lay below its endpoint's /*.
	subpathBytes int
}

func (d *destination) fields() []any {
	return []any{&d.id, store.Sealed(&d.id, &d.url), &d.subpathBytes}
}

func (d *destination) parse() (a address, subpath string, err error) {
	a, err = parseAddress(d.url)
	if err != nil {
		return address{}, "", err
	}
	start := max(len(a.pattern)-d.subpathBytes, 0)
	return a, a.pattern[start:], nil
}
