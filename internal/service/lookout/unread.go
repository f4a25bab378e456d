package lookout

import (
	"context"

	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// IsUnread reports whether the lookout has found a change that its owner has not seen.
func (l Lookout) IsUnread() bool { return l.LastChangeAt > l.SeenAt }

// CountUnread counts an account's unread lookouts.
func (s *Service) CountUnread(ctx context.Context, account string) (int, error) {
	return store.Value[int](s.db.Reader(ctx),
		`SELECT count(*) FROM lookouts WHERE account = $1 AND last_change_at > seen_at`, account)
}

// MarkSeen records that the owner has seen the changes up to a time: of one lookout, or of all if id is "".
// A lookout that has changed since then stays unread.
func (s *Service) MarkSeen(ctx context.Context, account, id string, until timeutil.Time) error {
	query := `UPDATE lookouts SET seen_at = last_change_at
		WHERE account = $1 AND last_change_at > seen_at AND last_change_at <= $2`
	args := []any{account, int64(until)}
	if id != "" {
		query += ` AND id = $3`
		args = append(args, id)
	}
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.Exec(query, args...) })
}
