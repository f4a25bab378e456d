package lookout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/engine/change"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/internal/text/document"
)

// This file looks for evidence that what differs in a source is a fault of the read, and no change.

var (
	errHalfWritten = errors.New("the file seems to be half written; it is believed if the next run finds it the same")
	errOtherCopy   = errors.New("this node's copy of the file differs from another's, though it has not been edited; " +
		"krawl doctor names the nodes")
)

// doubtfulError is an outage that may be a change after all, and is believed if it lasts.
type doubtfulError struct{ error }

func (e doubtfulError) Unwrap() error { return e.error }

// checkIsWhole returns why a page should not be compared with the one before, which may be nil.
func (s *sourceChecker) checkIsWhole(before, page *fetch.Page) error {
	source := s.source
	switch {
	case before == nil || source.TextFromSearch || s.isUpload():
		return nil
	case source.isFile() && s.isOtherCopy(s.fileChangedAt):
		return errOtherCopy
	case source.isFile() && isCutShort(before.Body, page.Body) && source.Doubted != textutil.SHA256(string(page.Body)):
		source.Doubted = textutil.SHA256(string(page.Body))
		return errHalfWritten
	case source.isFile():
		return nil
	}
	if change.Collapsed(before.Document, page.Document) {
		words := fetch.Words(page.Document)
		collapsed := &fetch.BlockedError{Reason: "it has lost nearly all its text", Words: words}
		if fetch.SaysFailure(words) {
			return collapsed
		}
		collapsed.Reason += ", which counts as an outage for three runs"
		return source.unlessItLasted(collapsed)
	}
	for _, frame := range page.MissingFrames {
		if slices.ContainsFunc(before.Hint.Frames, func(f document.Frame) bool { return f.URL == frame.URL }) {
			return source.unlessItLasted(fmt.Errorf("a frame of the page could not be read: %s", frame.Err.Error()))
		}
	}
	return nil
}

func (b *baseline) isFile() bool { return strings.HasPrefix(b.URL, "docs://") }

// isUpload reports whether the source that was just read is an uploaded file. That is whole, and the same on all nodes.
func (s *sourceChecker) isUpload() bool { return s.source.isFile() && s.fileChangedAt.IsZero() }

func (b *baseline) unlessItLasted(outage error) error {
	if b.DoubtfulRuns >= outageRuns {
		return nil
	}
	return doubtfulError{outage}
}

// isCutShort reports whether a file is shorter than it was, and now stops in the middle of a line.
func isCutShort(before, now []byte) bool {
	endsLine := func(text []byte) bool { return bytes.HasSuffix(text, []byte("\n")) }
	return len(now) < len(before) && !endsLine(now) && (endsLine(before) || bytes.HasPrefix(before, now))
}

// isOtherCopy reports whether the snapshot is of another node's copy of a folder, and is
// later than the last edit here. What differs is then not something that happened.
func (s *sourceChecker) isOtherCopy(editedAt time.Time) bool {
	snapshot := s.source.Snapshot
	isOther := snapshot != nil && snapshot.Copy != "" && snapshot.Copy != s.check.copyID
	return isOther && timeutil.At(editedAt) < snapshot.ReadAt
}

// isOldFileOfNewCopy reports whether a file was there at the lookout's last run, on a node that had not run it.
func (s *sourceChecker) isOldFileOfNewCopy() bool {
	last := s.check.last
	isNewCopy := len(last.Copies) > 0 && !slices.Contains(last.Copies, s.check.copyID)
	return s.source.isFile() && !s.isUpload() && isNewCopy && timeutil.At(s.fileChangedAt) < s.check.lastStartedAt
}

// confirm looks at the changes that were found. It returns a failure if they only show that a list did not
// load, or that a file is being written. It sets aside those of lines that are different at every read.
func (s *sourceChecker) confirm(ctx context.Context, before, page *fetch.Page) error {
	source := s.source
	if before == nil || len(source.Changes) == 0 || source.TextFromSearch || s.isUpload() {
		return nil
	}
	if source.isFile() {
		if again := s.readAgain(ctx, fileSettleTime); again != nil && !bytes.Equal(again.Body, page.Body) {
			return errHalfWritten
		}
		return nil
	}
	if notice := failureNotice(source.Changes); notice != "" {
		return &fetch.BlockedError{Reason: "a part of it did not load", Words: notice}
	}
	if !page.Document.Feed && s.check.spec.watch() != exact && page.Weight() <= maxRereadBytes {
		s.setAsideUnstable(ctx, before.Document, page.Document)
	}
	return nil
}

// failureNotice returns the words of an error that stands in place of several lines, if that is all that changed.
func failureNotice(changes []change.Change) (notice string) {
	const minRemoved, maxOthers = 2, 2
	var removed, others int
	for _, c := range changes {
		if c.OldQuote != "" {
			removed++
		}
		switch {
		case c.NewQuote == "":
		case fetch.SaysFailure(c.NewQuote) && !fetch.SaysFailure(c.OldQuote):
			notice = strings.TrimSpace(notice + " " + c.NewQuote)
		case c.Kind == change.Changed && c.IsPriceOrState():
			return ""
		default:
			others++
		}
	}
	if removed < minRemoved || others > maxOthers {
		return ""
	}
	return notice
}

const (
	fileSettleTime = 200 * time.Millisecond
	// tickTime lets a number that counts seconds move on.
	tickTime = 1100 * time.Millisecond
	// A page is read again only if it is small and has few changes, since both versions are held meanwhile.
	maxRereadBytes   = 1 << 20
	maxRereadChanges = 30
)

// setAsideUnstable reads a page again. A line that has then taken a third form changes at every read, in whatever
// language. One that has gone back to its old form may be a change that is still being rolled out, so it is told.
func (s *sourceChecker) setAsideUnstable(ctx context.Context, before, now *document.Document) {
	options := s.check.compareOptions(ctx, s.source.SourceRef)
	mayBeUnstable := func(c change.Change) bool {
		return !c.IsPriceOrState() && !options.IsAlways(c) && !s.check.asksAbout(c)
	}
	changes := s.source.Changes
	cameIn := func(c change.Change) bool { return c.NewQuote != "" && mayBeUnstable(c) }
	wentOut := func(c change.Change) bool { return c.OldQuote != "" && mayBeUnstable(c) }
	isSwap := slices.ContainsFunc(changes, cameIn) && slices.ContainsFunc(changes, wentOut)
	if len(changes) > maxRereadChanges || !isSwap {
		return
	}
	var wait time.Duration
	if slices.ContainsFunc(changes, func(c change.Change) bool { return cameIn(c) && c.MayTick() }) {
		wait = tickTime
	}
	again := s.readAgain(ctx, wait)
	if again == nil || again.Rendered != s.source.Snapshot.Rendered || change.Collapsed(now, again.Document) {
		return
	}
	moving := change.Compare(now, again.Document, change.Options{Exact: true}).Changes
	isThirdForm := func(m change.Change) bool { return m.NewQuote != "" && !isIn(before, m) }
	unstable := map[string]bool{} // the subjects of lines that came, and of those that they replaced
	s.source.SetAsideWhere(change.Unstable, func(c change.Change) bool {
		hasMoved := slices.ContainsFunc(moving, func(m change.Change) bool {
			isSameLine := m.OldQuote == c.NewQuote && (c.Kind != change.Changed || m.Kind != change.Changed || m.Old == c.New)
			isReplaced := m.Kind == change.Removed && slices.ContainsFunc(moving, isThirdForm)
			return isSameLine && (isThirdForm(m) || isReplaced)
		})
		if !cameIn(c) || !hasMoved {
			return false
		}
		unstable[c.Subject] = unstable[c.Subject] || c.Kind == change.New
		return true
	})
	s.source.SetAsideWhere(change.Unstable, func(c change.Change) bool {
		return c.Kind == change.Removed && wentOut(c) && unstable[c.Subject] && isOnlyRemoval(c, s.source.Changes, moving)
	})
}

// isIn reports whether a document has what a line changed to.
func isIn(doc *document.Document, c change.Change) bool {
	if c.OldQuote != c.NewQuote {
		return strings.Contains(doc.Text, c.NewQuote)
	}
	return slices.ContainsFunc(doc.Blocks, func(block document.Block) bool {
		return slices.ContainsFunc(block.Links, func(link document.Link) bool { return link.URL == c.New })
	})
}

// isOnlyRemoval reports whether no more lines went under a subject than go at every read.
func isOnlyRemoval(c change.Change, changes, moving []change.Change) bool {
	count := func(changes []change.Change) (n int) {
		for _, other := range changes {
			if other.Subject == c.Subject && other.OldQuote != "" && !other.IsPriceOrState() {
				n++
			}
		}
		return n
	}
	return count(changes) <= count(moving)
}

// readAgain returns the source as it is after a wait, or nil if it is the same or cannot be read.
func (s *sourceChecker) readAgain(ctx context.Context, wait time.Duration) *fetch.Page {
	s.permit.Release()
	_ = timeutil.Sleep(ctx, wait)
	again, _ := s.fetch(ctx, s.validators)
	// The pages are still held, and are worked on again. Only the end of the run can make this fail.
	_ = s.permit.Acquire(ctx, s.permit.OtherSize)
	return again
}
