package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"krawl/client"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/collection"
	"krawl/internal/text/document"
)

// uploadsAtOnce hides the time of a round trip, and of the server's wait for its disk.
const uploadsAtOnce = 4

// localFile is a file to upload.
type localFile struct {
	path     string // in the collection
	fullPath string
	size     int64
}

// syncResult is what a sync did.
type syncResult struct {
	Uploaded  []string                 `json:"uploaded"`
	Deleted   []string                 `json:"deleted"`
	Unchanged int                      `json:"unchanged"`
	Skipped   []collection.SkippedFile `json:"skipped"`
}

// syncer brings a collection in line with some files.
type syncer struct {
	resource
	server *client.Client
	name   string

	mu     sync.Mutex
	result syncResult
	// refused counts the files that should be there, and that the server did not take.
	refused int
}

func newSyncer(c resource, name string) *syncer {
	s := &syncer{resource: c, server: c.client(), name: name}
	s.server.HTTP.Timeout = collection.UploadTimeout
	s.server.Retries = 8 // a large folder meets the rate limit
	s.result = syncResult{Uploaded: []string{}, Deleted: []string{}, Skipped: []collection.SkippedFile{}}
	return s
}

func syncCommand(c resource) *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:   "sync NAME FOLDER",
		Short: "Make it hold what a folder does, sending only what changed",
		Long: "Make a collection hold what a folder does. It is made if need be, only new and changed files are sent,\n" +
			"and those that the folder lacks are deleted. It exits with 1 if the server refuses a file.",
		Example: "  krawl collections sync handbook ./handbook",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			s := newSyncer(c, args[0])
			files, err := s.walk(args[1])
			if err != nil {
				return err
			}
			return s.run(cmd.Context(), files, !keep)
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "delete nothing from the collection")
	ignoreAllEnvironment(cmd.Flags())
	return cmd
}

func uploadCommand(c resource) *cobra.Command {
	return &cobra.Command{
		Use:     "upload NAME FILE...",
		Short:   "Add files to it under their own names, or replace them",
		Example: "  krawl collections upload handbook leave.pdf expenses.docx",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var files []localFile
			for _, path := range args[1:] {
				info, err := os.Stat(path)
				if err != nil {
					return err
				}
				if !info.Mode().IsRegular() {
					return fmt.Errorf("%s is not a file; for a folder, use krawl collections sync", path)
				}
				if slices.ContainsFunc(files, func(f localFile) bool { return f.path == info.Name() }) {
					return fmt.Errorf("two files are named %s; to keep their folders, use krawl collections sync", info.Name())
				}
				files = append(files, localFile{path: info.Name(), fullPath: path, size: info.Size()})
			}
			return newSyncer(c, args[0]).run(cmd.Context(), files, false)
		},
	}
}

// walk lists the documents in a folder. It fails if any part cannot be listed, since that would then be deleted.
func (s *syncer) walk(folder string) (files []localFile, err error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder that can be read", folder)
	}
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		isHidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return err
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			s.skip(path, "it is a link or a special file, and those are not followed")
			return nil
		case !document.Supported(path):
			s.skip(path, "its name does not end in the extension of a format that Krawl reads")
			return nil
		}
		info, err := entry.Info()
		if err == nil && info.Size() == 0 {
			s.skip(path, "it is empty")
		} else if err == nil {
			files = append(files, localFile{path: path, fullPath: filepath.Join(folder, path), size: info.Size()})
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no document that Krawl reads, so nothing was changed; "+
			"to empty a collection, delete it", folder)
	}
	return files, err
}

func (s *syncer) skip(path, reason string) {
	s.result.Skipped = append(s.result.Skipped, collection.SkippedFile{Path: path, Reason: reason})
}

func (s *syncer) run(ctx context.Context, files []localFile, deletesOthers bool) error {
	hashes, err := s.storedHashes(ctx)
	if err != nil {
		return explainClientError(err)
	}
	var changed []localFile
	for _, file := range files {
		if stored, ok := hashes[file.path]; ok && hasHash(file.fullPath, stored) {
			s.result.Unchanged++
		} else {
			changed = append(changed, file)
		}
		delete(hashes, file.path)
	}
	// Deleting comes first, so that a file which was renamed needs no room twice.
	if deletesOthers {
		err = s.deleteAll(ctx, slices.Sorted(maps.Keys(hashes)))
	}
	if err == nil {
		err = s.uploadAll(ctx, changed)
	}
	if err := cmp.Or(s.print(), explainClientError(err)); err != nil {
		return err
	}
	if s.refused > 0 {
		return fmt.Errorf("%s could not be uploaded", textutil.Count(s.refused, "file"))
	}
	return nil
}

// storedHashes returns those of the collection's files by path, and makes the collection if there is none.
func (s *syncer) storedHashes(ctx context.Context) (map[string]string, error) {
	stored, err := s.server.Files(ctx, s.name)
	if statusOf(err) == http.StatusNotFound {
		_, err = s.server.CreateCollection(ctx, s.name)
	}
	hashes := map[string]string{}
	for _, file := range stored {
		hashes[file.Path] = file.SHA256
	}
	return hashes, err
}

func statusOf(err error) int {
	if apiErr, ok := errors.AsType[*client.Error](err); ok {
		return apiErr.Status
	}
	return 0
}

// hasHash is false for a file that cannot be read. Uploading it then says why.
func hasHash(path, hash string) bool {
	sum, err := textutil.FileSHA256(path)
	return err == nil && sum == hash
}

func (s *syncer) deleteAll(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if err := s.server.DeleteFile(ctx, s.name, path); err != nil && statusOf(err) != http.StatusNotFound {
			return err
		}
		s.result.Deleted = append(s.result.Deleted, path)
	}
	return nil
}

func (s *syncer) uploadAll(ctx context.Context, files []localFile) error {
	var total int64
	for _, file := range files {
		total += file.size
	}
	bar := progressbar.NewOptions64(max(total, 1),
		progressbar.OptionSetWriter(s.env.Stderr),
		progressbar.OptionSetVisibility(isTerminal(s.env.Stderr) && total > 0),
		progressbar.OptionSetDescription("Uploading "+textutil.Count(len(files), "file")),
		progressbar.OptionShowBytes(true),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)
	defer bar.Close()
	uploads, ctx := errgroup.WithContext(ctx)
	uploads.SetLimit(uploadsAtOnce)
	for _, file := range files {
		uploads.Go(func() error {
			defer bar.Add64(file.size) //nolint:errcheck // it only draws
			return s.upload(ctx, file)
		})
	}
	return uploads.Wait()
}

// upload notes a fault of the file itself. Any other ends the sync.
func (s *syncer) upload(ctx context.Context, file localFile) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	content, err := readUpload(file.fullPath)
	isOwnFault := err != nil
	if err == nil {
		_, err = s.server.PutFile(ctx, s.name, file.path, content)
		isOwnFault = statusOf(err) == http.StatusUnprocessableEntity || statusOf(err) == http.StatusRequestEntityTooLarge
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err == nil:
		s.result.Uploaded = append(s.result.Uploaded, file.path)
	case isOwnFault:
		s.refused++
		_, reason, hasCause := strings.Cut(err.Error(), " cannot be read: ")
		if !hasCause {
			reason = err.Error()
		}
		s.skip(file.path, reason)
	default:
		return err
	}
	return nil
}

func readUpload(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > document.MaxFileBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", document.MaxFileBytes>>20)
	}
	return os.ReadFile(path)
}

func (s *syncer) print() error {
	r := s.result
	slices.Sort(r.Uploaded)
	slices.SortFunc(r.Skipped, func(a, b collection.SkippedFile) int { return strings.Compare(a.Path, b.Path) })
	if s.asJSON {
		return printJSON(s.env.Stdout, r)
	}
	for _, file := range r.Skipped {
		fmt.Fprintln(s.env.Stderr, forTerminal("Skipped "+file.Path+": "+file.Reason))
	}
	for _, path := range r.Deleted {
		fmt.Fprintln(s.env.Stderr, forTerminal("Deleted "+path))
	}
	_, err := fmt.Fprintf(s.env.Stdout, "%d uploaded, %d unchanged, %d deleted, %d skipped.\n",
		len(r.Uploaded), r.Unchanged, len(r.Deleted), len(r.Skipped))
	return err
}
