package collection

import (
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"path"
	"slices"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
)

const (
	// MaxAttachedFiles is how many files may come with one task.
	MaxAttachedFiles = 20
	maxFieldBytes    = 1 << 20
	maxFields        = 200
)

// Attachment is the files that come with a task, and that it alone reads. They are kept for its follow-ups,
// until its session is pruned or the account needs their room.
type Attachment struct {
	service *Service
	account string
	files   []File
}

// NewAttachment returns an empty one. The caller calls Close when the task has been accepted or refused.
func (s *Service) NewAttachment(account string) *Attachment {
	return &Attachment{service: s, account: account}
}

// Files lists those that have been added.
func (a *Attachment) Files() []File { return a.files }

// Add receives a file. Of two with one name, the second gets a number.
func (a *Attachment) Add(ctx context.Context, name string, body io.Reader) error {
	if len(a.files) == MaxAttachedFiles {
		return apierr.Invalid("files", "there are more than %d; put them in a collection", MaxAttachedFiles)
	}
	u := upload{account: a.account, path: name, body: body, size: -1}
	for n := 2; slices.ContainsFunc(a.files, func(f File) bool { return f.Path == u.path }); n++ {
		u.path = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, path.Ext(name)), n, path.Ext(name))
	}
	for _, earlier := range a.files {
		u.freed -= earlier.Size
	}
	file, err := a.service.receive(ctx, u)
	if err == nil {
		a.files = append(a.files, file)
	}
	return err
}

// Commit keeps the files, in the transaction that accepts their task, and returns their id.
func (a *Attachment) Commit(tx *store.Tx) (id string, err error) {
	r := record{id: store.NewID()}
	if err := insertCollection(tx, r.id, a.account, nil); err != nil {
		return "", err
	}
	for _, file := range a.files {
		if _, err := a.service.commit(tx, a.account, r, &file); err != nil {
			return "", err
		}
	}
	return r.id, nil
}

// Close deletes the files, unless they were committed.
func (a *Attachment) Close(ctx context.Context) {
	for _, file := range a.files {
		a.service.discard(ctx, file.ID)
	}
}

// ReadForm reads a multipart form as it arrives. It calls add for each file, and returns the other fields.
func ReadForm(form *multipart.Reader, add func(name string, body io.Reader) error) (url.Values, error) {
	values := url.Values{}
	left := int64(maxFieldBytes)
	for fields := 0; fields < maxFields && left > 0; {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a body that is cut off gives an error that wraps it
			return values, nil
		}
		if err != nil {
			return values, errCutOff
		}
		if name := part.FileName(); name != "" {
			// Some clients send the whole path of a file on Windows.
			if err := add(name[strings.LastIndex(name, `\`)+1:], part); err != nil {
				return values, err
			}
			continue
		}
		text, err := io.ReadAll(io.LimitReader(part, left))
		if err != nil {
			return values, errCutOff
		}
		left -= int64(len(text))
		fields++
		values.Add(part.FormName(), string(text))
	}
	return values, apierr.New(apierr.KindTooLarge, "The form has more than %d fields, or 1 MiB of them.", maxFields)
}

// PruneAttachments deletes those that no task reads any more.
func (s *Service) PruneAttachments(ctx context.Context) error {
	ids, err := store.Values[string](s.db.Reader(ctx), `SELECT id FROM collections WHERE name IS NULL`)
	if err != nil {
		return err
	}
	for _, id := range ids {
		// A follow-up takes its Attachment from a task that exists, so one that is unused stays so.
		isUsed, _, err := s.attachmentUse(s.db.Reader(ctx), id)
		if err == nil && !isUsed {
			err = s.db.Write(ctx, func(tx *store.Tx) error { return deleteCollection(tx, id) })
		}
		if err != nil {
			return fmt.Errorf("pruning the files of a task: %w", err)
		}
	}
	return nil
}

// AttachmentIDs lists those that an account still has.
func AttachmentIDs(q store.Querier, account string) ([]string, error) {
	return store.Values[string](q, `SELECT id FROM collections WHERE account = $1 AND name IS NULL`, account)
}
