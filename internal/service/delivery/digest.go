package delivery

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/webhook"
)

const digestTopic = "digest"

// maxDigestEvents bounds the events that one transaction makes digests of. Any more go in the next.
const maxDigestEvents = 2000

// Hold keeps an event for the next digest to a destination, which goes at dueAt unless one is due sooner.
func (s *Service) Hold(tx *store.Tx, account string, to Target, event webhook.Event, dueAt timeutil.Time) error {
	id := store.NewID()
	event.EventID = id
	event.Timestamp = tx.Now.Std()
	encoded, err := json.Marshal(event)
	if err != nil {
		return fmt.Errorf("encoding an event for a digest: %w", err)
	}
	tx.Signal(digestTopic)
	return tx.Exec(`INSERT INTO digest_events (id, account, destination_sha256, url, format, event, due_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		id, account, destinationDigest(account, to), tx.SealText(id, to.URL), to.Format, encoded, dueAt)
}

func destinationDigest(account string, to Target) []byte {
	a, _ := parseAddress(to.URL) // it has been checked
	return digest(account + "\n" + to.Format + "\n" + a.withQuery().pattern)
}

// SendDigests moves held events to the outbox as they come due, until ctx ends. Each leaves the one
// in the transaction in which it enters the other, so none is lost or repeated.
func (s *Service) SendDigests(ctx context.Context) {
	s.db.RunWhenDue(ctx, digestTopic, `SELECT min(due_at) FROM digest_events`, func(ctx context.Context) error {
		return s.db.Write(ctx, s.emitDueDigest)
	})
}

// heldEvent is a row of digest_events.
type heldEvent struct {
	id, account string
	to          Target
	event       []byte
}

const selectHeld = `SELECT id, account, url, format, event FROM digest_events`

func (h *heldEvent) fields() []any {
	return []any{&h.id, &h.account, store.Sealed(&h.id, &h.to.URL), &h.to.Format, &h.event}
}

func (s *Service) emitDueDigest(tx *store.Tx) error {
	destination, err := store.Value[[]byte](tx,
		`SELECT destination_sha256 FROM digest_events WHERE due_at <= $1 ORDER BY due_at LIMIT 1`, tx.Now)
	if errors.Is(err, sql.ErrNoRows) {
		return nil // another node came first
	}
	if err != nil {
		return err
	}
	held, err := store.All(tx, (*heldEvent).fields,
		selectHeld+` WHERE destination_sha256 = $1 ORDER BY id LIMIT $2`, destination, maxDigestEvents)
	if err != nil {
		return err
	}
	events := make([]webhook.Event, len(held))
	for i, h := range held {
		if err := json.Unmarshal(h.event, &events[i]); err != nil {
			return fmt.Errorf("decoding held event %s: %w", h.id, err)
		}
	}
	last := held[len(held)-1]
	last.to.IsDestination = true
	for _, message := range notify.FormatOf(last.to.Format).Digests(events, s.config.PublicURL) {
		if err := s.Emit(tx, last.account, last.to, message); err != nil {
			return err
		}
	}
	return tx.Exec(`DELETE FROM digest_events WHERE destination_sha256 = $1 AND id <= $2`, destination, last.id)
}

// moveHeld has the held events that are for the endpoint go to its new URL.
func (m Move) moveHeld(tx *store.Tx) error {
	held, err := store.All(tx, (*heldEvent).fields,
		`SELECT id, account, url, format, NULL FROM digest_events WHERE account = $1`, m.Account)
	if err != nil {
		return err
	}
	for _, h := range held {
		moved, err := m.Apply(h.to.URL)
		if err != nil {
			return err
		}
		if moved == h.to.URL {
			continue
		}
		h.to.URL = moved
		err = tx.Exec(`UPDATE digest_events SET url = $2, destination_sha256 = $3 WHERE id = $1`,
			h.id, tx.SealText(h.id, moved), destinationDigest(h.account, h.to))
		if err != nil {
			return err
		}
	}
	return nil
}
