package index

import (
	"context"
	"time"
)

// vectorGrace is how long a vector outlives its last passage, in case that returns, as with a mount or a branch.
const vectorGrace = 24 * time.Hour

// onlyLogNeedsScrub is the value of upkeep.needs_scrub while deleted text is left only in the write-ahead log.
const onlyLogNeedsScrub = 2

// scrubIfDue wipes what is left of deleted documents. That rewrites all the words
// of an index, so a large folder that keeps changing is scrubbed only now and then.
func (f *folder) scrubIfDue(ctx context.Context) error {
	start := time.Now()
	if !f.scrubs.due(start) {
		return nil
	}
	expired := start.Add(-vectorGrace).Unix()
	var isNeeded bool
	err := f.storage.read(ctx, func(c *conn) (err error) {
		isNeeded, err = value[bool](c,
			`SELECT needs_scrub OR EXISTS (SELECT 1 FROM released_vectors WHERE since < ?) FROM upkeep`, expired)
		return err
	})
	if err != nil || !isNeeded {
		return err
	}
	defer func() { f.scrubs.record(start, time.Since(start)) }()

	err = f.storage.write(ctx, func(c *conn) error {
		err := c.execEach([]string{
			`DELETE FROM vectors WHERE id IN (
				SELECT vector FROM released_vectors WHERE since < ? AND vector NOT IN (SELECT vector FROM embedded))`,
			`DELETE FROM released_vectors WHERE since < ?`,
		}, expired)
		if err != nil {
			return err
		}
		// FTS5 only marks a deleted row, and keeps its words until it merges them.
		if err := c.script(`INSERT INTO words (words) VALUES ('optimize')`); err != nil {
			return err
		}
		return c.exec(`UPDATE upkeep SET needs_scrub = ?`, onlyLogNeedsScrub)
	})
	if err != nil {
		return err
	}
	return f.emptyLog(ctx)
}

// emptyLog ends a scrub. If a reader still needs the write-ahead log, that is left for the next one.
func (f *folder) emptyLog(ctx context.Context) error {
	var isBusy bool
	err := f.storage.withWriter(ctx, func(c *conn) error {
		_, err := c.row([]any{&isBusy, new(int), new(int)}, `PRAGMA wal_checkpoint(TRUNCATE)`)
		return err
	})
	if err != nil || isBusy {
		return err
	}
	return f.storage.write(ctx, func(c *conn) error {
		return c.exec(`UPDATE upkeep SET needs_scrub = 0 WHERE needs_scrub = ?`, onlyLogNeedsScrub)
	})
}
