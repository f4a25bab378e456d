package collection

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
)

const (
	// UploadTimeout is how long one request's files may take to arrive.
	UploadTimeout = time.Hour
	// maxUploadsAtOnce bounds what an account has stored that its limit does not count yet.
	maxUploadsAtOnce = 8
)

var (
	errTooLarge = apierr.New(apierr.KindTooLarge,
		"The file is larger than the limit of %d MiB; split it.", document.MaxFileBytes>>20)
	errCutOff = apierr.New(apierr.KindUnreadable,
		"The file did not arrive whole, and nothing was changed; send it again.")
)

// upload is a file on its way in.
type upload struct {
	account string
	path    string
	body    io.Reader
	size    int64 // as announced, or -1
	// freed is how many of the account's bytes it will replace. It is negative for those that come with it.
	freed int
}

// receive stores a file's chunks, and checks that it can be read. It is in no collection until it is committed.
func (s *Service) receive(ctx context.Context, u upload) (File, error) {
	if err := CheckPath(u.path); err != nil {
		return File{}, err
	}
	if u.size > document.MaxFileBytes {
		return File{}, errTooLarge
	}
	if !document.Supported(u.path) {
		return File{}, unreadable(u.path, fmt.Errorf("its name must end in the extension of a format that Krawl reads: %s",
			strings.Join(document.Extensions(), ", ")))
	}
	room, err := s.roomOf(s.db.Reader(ctx), u.account)
	if err != nil {
		return File{}, err
	}
	if err := room.check(int(max(u.size, 0)) - u.freed); err != nil {
		return File{}, err
	}

	value, _ := s.uploadSlots.LoadOrStore(u.account, semaphore.NewWeighted(maxUploadsAtOnce))
	slots := value.(*semaphore.Weighted)
	if err := slots.Acquire(ctx, 1); err != nil {
		return File{}, err
	}
	defer slots.Release(1)

	file := File{ID: store.NewID(), Path: u.path}
	err = s.writeChunks(ctx, &file, u.body, func() error { return room.check(file.Size - u.freed) })
	if err == nil {
		err = s.checkReadable(ctx, file)
	}
	if err != nil {
		s.discard(ctx, file.ID)
	}
	return file, err
}

func unreadable(path string, cause error) error {
	return apierr.Invalid("file", "%s cannot be read: %s", textutil.Short(path, 200), cause)
}

// checkReadable parses each part of a file. Only a long file may have one that is blank.
func (s *Service) checkReadable(ctx context.Context, file File) error {
	hasText := false
	for part := range document.CountParts(file.Path, int64(file.Size)) {
		var permit document.Permit
		original, err := s.parse(ctx, file, part, index.ReadOptions{Permit: &permit})
		hasText = hasText || err == nil && slices.ContainsFunc(original.Document.Blocks, isText)
		permit.Release()
		if errors.Is(err, document.ErrEmpty) {
			continue
		}
		if errors.As(err, new(*index.UnreadableError)) {
			return unreadable(file.Path, err)
		}
		if err != nil {
			return err
		}
	}
	if !hasText {
		return unreadable(file.Path, errors.New("it is empty, or has no text besides headings"))
	}
	return nil
}

func isText(block document.Block) bool { return block.Kind != document.Heading }
