package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"krawl/internal/text/passage"
)

const (
	// maxUnused is how long an index is kept after its last use.
	maxUnused = 30 * 24 * time.Hour
	// maxUnusedWithoutFolder is the same if its folder is gone, or perhaps only not mounted.
	maxUnusedWithoutFolder = time.Hour
	// cacheLockTimeout bounds the wait for another process that is opening or removing an index.
	cacheLockTimeout = 10 * time.Second
	// encodingVersion rises when a column's contents change, and schema.sql does not.
	encodingVersion = 1
)

// The extensions of an index's files, besides those that SQLite adds.
const (
	databaseExtension = ".db"
	lockExtension     = ".lock"   // every process that has the index open holds a shared lock on it
	folderExtension   = ".folder" // holds the folder's path, and was modified at the index's last use
)

var errNoCacheDir = errors.New("this user has no cache folder; set HOME or XDG_CACHE_HOME")

// cacheDir is the folder that holds the indexes, or "" if there is none.
type cacheDir string

// cacheFile is the path of an index's files, less their extensions.
type cacheFile string

// file names an index for its folder and its format, so releases that differ never share one.
func (dir cacheDir) file(folderPath string) cacheFile {
	format := fmt.Sprintln(passage.Version, encodingVersion, schema)
	return cacheFile(filepath.Join(string(dir), shortHash(folderPath)+"-"+shortHash(format)))
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// locked calls fn while no other process opens or removes an index.
func (dir cacheDir) locked(fn func() error) error {
	if dir == "" {
		return errNoCacheDir
	}
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), cacheLockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(string(dir), "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", dir, err)
	}
	return errors.Join(fn(), lock.Unlock())
}

// open opens a folder's index, and returns the lock that keeps other processes from removing it.
func (dir cacheDir) open(folderPath string) (db *database, inUse *flock.Flock, err error) {
	file := dir.file(folderPath)
	inUse = flock.New(file.with(lockExtension))
	err = dir.locked(func() error {
		if err := inUse.RLock(); err != nil {
			return err
		}
		if err := file.create(folderPath); err != nil {
			return err
		}
		if !isStoredKey(folderPath) { // there may be thousands of those, each opened again and again
			dir.removeUnwanted()
		}
		db, err = openFileDatabase(file.with(databaseExtension))
		return err
	})
	if err != nil {
		return nil, nil, errors.Join(err, inUse.Unlock())
	}
	return db, inUse, nil
}

// removeUnwanted removes the indexes that nobody is likely to open again. The caller holds the folder's lock.
func (dir cacheDir) removeUnwanted() {
	entries, _ := os.ReadDir(string(dir)) // what is missed now is removed another time
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), folderExtension)
		file := cacheFile(filepath.Join(string(dir), name))
		if ok && dir.isUnwanted(file) {
			_ = file.remove() // it fails for an index that is in use
		}
	}
}

// folderPaths lists what the indexes are of.
func (dir cacheDir) folderPaths() (paths []string) {
	entries, _ := os.ReadDir(string(dir)) // without the folder there are none
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), folderExtension) {
			continue
		}
		if path, err := os.ReadFile(filepath.Join(string(dir), entry.Name())); err == nil {
			paths = append(paths, string(path))
		}
	}
	return paths
}

func (dir cacheDir) isUnwanted(file cacheFile) bool {
	info, statErr := os.Stat(file.with(folderExtension))
	folderPath, readErr := os.ReadFile(file.with(folderExtension))
	if statErr != nil || readErr != nil {
		return false
	}
	unused := time.Since(info.ModTime())
	isOtherFormat := file != dir.file(string(folderPath))
	if isOtherFormat || unused > maxUnused {
		return true
	}
	if unused < maxUnusedWithoutFolder || isStoredKey(string(folderPath)) {
		return false
	}
	_, err := os.Stat(string(folderPath))
	return errors.Is(err, fs.ErrNotExist)
}

func (file cacheFile) with(extension string) string { return string(file) + extension }

// create makes the files that are missing. SQLite gives its own files the permissions of the database.
func (file cacheFile) create(folderPath string) error {
	if err := os.WriteFile(file.with(folderExtension), []byte(folderPath), 0o600); err != nil {
		return err
	}
	// Closing a handle on a database would drop the locks that this process's connections have on it.
	handle, err := os.OpenFile(file.with(databaseExtension), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return handle.Close()
}

// markUsed puts off the index's removal.
func (file cacheFile) markUsed() {
	_ = os.Chtimes(file.with(folderExtension), time.Time{}, time.Now()) // at worst the index is made again
}

// remove deletes an index that no process has open. The caller holds the folder's lock.
func (file cacheFile) remove() error {
	lock := flock.New(file.with(lockExtension))
	isIdle, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !isIdle {
		return errors.New("another process has it open")
	}
	if err := lock.Unlock(); err != nil {
		return err
	}
	extensions := []string{
		databaseExtension + "-wal", databaseExtension + "-shm", databaseExtension + "-journal",
		databaseExtension, lockExtension, folderExtension,
	}
	for _, extension := range extensions {
		if err := os.Remove(file.with(extension)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
