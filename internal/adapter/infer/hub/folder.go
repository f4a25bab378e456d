package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
)

// State is how far a model is from use.
type State string

// The states. Only a Provider knows the last two.
const (
	Ready       State = "ready"
	Missing     State = "missing"
	Partial     State = "partial"
	Damaged     State = "damaged"
	Downloading State = "downloading"
	Failed      State = "failed"
)

const (
	partSuffix = ".part"
	lockName   = ".lock"
	lockPoll   = 100 * time.Millisecond
	// spareSpace is left free by a download, since the database is often on the same disk.
	spareSpace = 64 << 20
)

// Folder is a models folder. It is safe for concurrent use, also by several processes.
type Folder struct {
	config   Config
	client   *client
	checker  *checker
	progress *progress
}

// OpenFolder returns the folder that config names. It fails only if config names none and the user has no cache folder.
func OpenFolder(config Config) (*Folder, error) {
	config = config.withDefaults()
	if config.Dir == "" {
		dir, err := DefaultDir()
		if err != nil {
			return nil, err
		}
		config.Dir = dir
	}
	return &Folder{
		config:   config,
		client:   newClient(config),
		checker:  &checker{},
		progress: &progress{log: config.Log, terminal: config.Terminal},
	}, nil
}

// Close closes the connections to the hub.
func (f *Folder) Close() { f.client.http.CloseIdleConnections() }

// Dir returns the folder's path.
func (f *Folder) Dir() string { return f.config.Dir }

// Models returns the catalogue.
func (f *Folder) Models() []Model { return f.config.Catalogue }

// State checks a model's files. It reads only those that have changed since they were last checked.
func (f *Folder) State(model Model) State { return f.state(model, f.checker.isIntact) }

// quickState is State that reads no file: one of the right size counts as intact unless it is known not to be.
func (f *Folder) quickState(model Model) State { return f.state(model, f.checker.seemsIntact) }

func (f *Folder) state(model Model, isIntact func(string, File) bool) State {
	state := Ready
	for _, file := range model.Files {
		path := f.path(model, file)
		if isIntact(path, file) {
			continue
		}
		if _, err := os.Stat(path); err == nil {
			return Damaged
		}
		state = Missing
	}
	if state == Missing && f.bytesKept(model) > 0 {
		return Partial
	}
	return state
}

func (f *Folder) path(model Model, file File) string {
	return filepath.Join(model.Dir(f.config.Dir), file.Name)
}

// bytesKept returns how much of a model need not be downloaded.
func (f *Folder) bytesKept(model Model) int64 {
	var kept int64
	for _, file := range model.Files {
		path := f.path(model, file)
		if f.checker.seemsIntact(path, file) {
			kept += file.Size
		} else if part, err := os.Stat(path + partSuffix); err == nil {
			kept += min(part.Size(), file.Size)
		}
	}
	return kept
}

// Pull downloads a model's missing and damaged files. If another process is doing so, it waits for that one.
func (f *Folder) Pull(ctx context.Context, model Model) error {
	if f.State(model) == Ready {
		return nil
	}
	if f.config.URL == nil {
		return &failure{cause: errNoHub}
	}
	lock, err := f.lock(ctx, model)
	if err != nil {
		return err
	}
	defer lock.Close()
	if f.State(model) == Ready {
		return nil
	}
	if err := f.checkSpace(f.config.Dir, model); err != nil {
		return err
	}

	meter := f.progress.newMeter(model)
	defer meter.stop()
	for _, file := range model.Files {
		if err := f.pullFile(ctx, model, file, meter); err != nil {
			return err
		}
		meter.finishFile(file)
	}
	meter.finish()
	return nil
}

func (f *Folder) lock(ctx context.Context, model Model) (*flock.Flock, error) {
	dir := model.Dir(f.config.Dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, diskFailure(err)
	}
	lock := flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o644))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		f.config.Log.Info("waiting for another process that is downloading a model", "model", model.Name())
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	if ctx.Err() != nil {
		return nil, errors.Join(ctx.Err(), lock.Close())
	}
	if err != nil {
		return nil, diskFailure(err)
	}
	return lock, nil
}

func (f *Folder) checkSpace(dir string, model Model) error {
	needed := uint64(model.Size()-f.bytesKept(model)) + spareSpace
	free, known := freeSpace(dir)
	if known && free < needed {
		detail := fmt.Errorf("%s has %s free, and needs %s", dir, humanize.Bytes(free), humanize.Bytes(needed))
		return &failure{cause: errDiskFull, detail: detail}
	}
	return nil
}

// pullFile gives a file its name only once it has been checked, so a crash leaves at most a partial file.
func (f *Folder) pullFile(ctx context.Context, model Model, file File, meter *meter) error {
	path := f.path(model, file)
	if f.checker.isIntact(path, file) {
		return nil
	}
	if _, err := os.Stat(path); err == nil {
		f.config.Log.Warn("a model's file is damaged, so it is downloaded again", "file", path)
		if err := os.Remove(path); err != nil {
			return diskFailure(err)
		}
	}
	transfer := &transfer{client: f.client, model: model, file: file, path: path + partSuffix, meter: meter}
	if err := transfer.run(ctx); err != nil {
		return err
	}
	if err := f.checker.install(transfer.path, path, file); err != nil {
		return diskFailure(err)
	}
	return nil
}

// Probe reports why a model could not be downloaded now, if it could not.
// It leaves nothing on the disk, and asks the hub only for headers.
func (f *Folder) Probe(ctx context.Context, model Model) error {
	if f.config.URL == nil {
		return &failure{cause: errNoHub}
	}
	dir := nearestExisting(model.Dir(f.config.Dir))
	trial, err := os.MkdirTemp(dir, ".probe")
	if err != nil {
		return diskFailure(err)
	}
	if err := os.Remove(trial); err != nil {
		return diskFailure(err)
	}
	if err := f.checkSpace(dir, model); err != nil {
		return err
	}
	return f.client.head(ctx, model, model.Files[len(model.Files)-1])
}

// nearestExisting returns path, or else the closest of its parents that exists.
func nearestExisting(path string) string {
	for path != filepath.Dir(path) {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}
