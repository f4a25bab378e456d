package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// A released migration is never edited: stored data must open in every later release.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings Krawl's tables and River's up to date. Each step is a
// transaction, so a crash in between leaves a database that opens.
func (db *DB) migrate(ctx context.Context) error {
	tables, err := Values[string](db, `SELECT name FROM sqlite_master WHERE type = 'table'`)
	if err != nil {
		return explainOpen(err)
	}
	if len(tables) > 0 && !slices.Contains(tables, goose.DefaultTablename) {
		return errors.New("it holds another program's tables; name another file with --db")
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	ours, err := goose.NewProvider(goose.DialectSQLite3, db.writer, files)
	if err != nil {
		return err
	}
	stored, known, err := ours.GetVersions(ctx)
	if err != nil {
		return explainOpen(err)
	}
	if stored > known {
		return fmt.Errorf("a newer release of Krawl wrote it, in format %d, and this one reads up to format %d; upgrade Krawl", stored, known)
	}
	if !db.lock.Locked() {
		if stored < known {
			return errors.New("a server of an older release is using it, or one is just starting; restart that server first")
		}
		return nil
	}
	if _, err := ours.Up(ctx); err != nil {
		return explainOpen(err)
	}
	rivers, err := rivermigrate.New(db.driver.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = rivers.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return explainOpen(err)
}
