package collection

import (
	"time"

	"github.com/dustin/go-humanize"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

// room is an account's limit, and the bytes that count against it and cannot be made way for.
type room struct{ limit, used int }

// check refuses so many more bytes if they do not fit. A file that shrinks always does.
func (r room) check(more int) error {
	if more <= 0 || more <= r.limit-r.used {
		return nil
	}
	// Waiting does not help, but a 429 must name a time.
	return apierr.Limited(apierr.KindStorageLimit, time.Hour,
		"The account's storage limit is %s, of which %s is used, so this file does not fit; "+
			"delete some files, or ask for a larger plan or --storage-limit.",
		humanize.IBytes(uint64(r.limit)), humanize.IBytes(uint64(r.used)))
}

// roomOf leaves out all Attachments, of which most would make way.
func (s *Service) roomOf(q store.Querier, account string) (r room, err error) {
	r.limit, err = s.accounts.StorageLimit(q, account)
	if err != nil {
		return r, err
	}
	r.used, err = store.Value[int](q, `SELECT CAST(coalesce(sum(bytes), 0) AS BIGINT) FROM collections
		WHERE account = $1 AND name IS NOT NULL`, account)
	return r, err
}

// makeRoom deletes the Attachments of finished tasks, oldest first, until so many more bytes fit.
func (s *Service) makeRoom(tx *store.Tx, account string, more int) error {
	limit, err := s.accounts.StorageLimit(tx, account)
	if err != nil {
		return err
	}
	used, err := CountStorage(tx, account)
	r := room{limit: limit, used: used}
	if err != nil || r.check(more) == nil {
		return err
	}
	attachments, err := store.All(tx, (*record).fields,
		selectCollection+` WHERE account = $1 AND name IS NULL ORDER BY id`, account)
	if err != nil {
		return err
	}
	for _, attachment := range attachments {
		isUsed, isBusy, err := s.attachmentUse(tx, attachment.id)
		if err != nil || r.check(more) == nil {
			return err
		}
		// One that is not used is being committed, or is about to be swept.
		if !isUsed || isBusy {
			continue
		}
		if err := deleteCollection(tx, attachment.id); err != nil {
			return err
		}
		r.used -= attachment.bytes
	}
	return r.check(more)
}
