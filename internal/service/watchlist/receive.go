package watchlist

import (
	"context"
	"io"

	"golang.org/x/sync/semaphore"

	"krawl/internal/platform/apierr"
	"krawl/internal/service/lookout"
)

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = apierr.New(apierr.KindTooLarge,
	"The file is larger than the limit of 50 MiB; take the snapshots out of a backup, or split a list.")

// filesInMemory bounds how many files are held at once.
var filesInMemory = semaphore.NewWeighted(2)

// ImportFrom makes an account's lookouts from a file as it arrives. One that cannot be read changes nothing.
func ImportFrom(
	ctx context.Context, lookouts *lookout.Service, account string, file io.Reader,
) (lookout.Imported, error) {
	if err := filesInMemory.Acquire(ctx, 1); err != nil {
		return lookout.Imported{}, err
	}
	defer filesInMemory.Release(1)
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return lookout.Imported{}, apierr.New(apierr.KindUnreadable, "The file did not arrive whole; send it again.")
	}
	if len(data) > MaxBytes {
		return lookout.Imported{}, ErrTooLarge
	}
	return Import(ctx, lookouts, account, data)
}
