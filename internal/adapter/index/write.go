package index

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
)

// batchBytes is the size of the records that share a transaction.
const batchBytes = 2 << 20

// batch gathers the records of one refresh, and writes them in groups. It is safe for concurrent use.
type batch struct {
	storage *storage

	mu         sync.Mutex
	records    []*record
	size       int
	hasWritten bool
}

func (b *batch) add(ctx context.Context, r *record) error {
	b.mu.Lock()
	b.records = append(b.records, r)
	b.size += r.size()
	isFull := b.size >= batchBytes
	b.mu.Unlock()
	if !isFull {
		return nil
	}
	return b.flush(ctx)
}

// flush writes the records that have gathered. More may be added meanwhile.
func (b *batch) flush(ctx context.Context) error {
	b.mu.Lock()
	records := b.records
	b.records = nil
	b.size = 0
	b.hasWritten = b.hasWritten || len(records) > 0
	b.mu.Unlock()
	if len(records) == 0 {
		return nil
	}
	return b.storage.write(ctx, func(c *conn) error { return writeRecords(c, records) })
}

func writeRecords(c *conn, records []*record) error {
	for _, r := range records {
		if err := deleteFile(c, r.file); err != nil {
			return err
		}
	}
	ids := make([]int64, len(records))
	for i, r := range records {
		if r.isGone {
			continue
		}
		var err error
		ids[i], err = insertFile(c, r)
		if err != nil {
			return err
		}
	}
	// The words go last and together, because other statements make FTS5 write out what it has buffered.
	for i, r := range records {
		if r.doc == nil {
			continue
		}
		for number, p := range r.doc.passages {
			err := c.exec(`INSERT INTO words (rowid, tokens) VALUES (?, ?)`, newKey(ids[i], number, p.terms), p.tokens)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// deleteFile removes all that is held of a file, but for its vectors, which a scrub removes later.
func deleteFile(c *conn, f file) error {
	var id int64
	var family sql.Null[infer.Family]
	directory, name := f.key()
	found, err := c.row([]any{&id, &family},
		`SELECT id, family FROM files LEFT JOIN documents USING (id) WHERE directory = ? AND name = ?`,
		directory, name)
	if err != nil || !found {
		return err
	}
	if family.Valid {
		if err := deletePassages(c, id, family.V); err != nil {
			return err
		}
	}
	return c.execEach([]string{
		`DELETE FROM names WHERE document = ?`,
		`DELETE FROM texts WHERE document = ?`,
		`DELETE FROM documents WHERE id = ?`,
		`DELETE FROM files WHERE id = ?`,
	}, id)
}

func deletePassages(c *conn, document int64, family infer.Family) error {
	first, last := keyRange(document)
	return c.execEach([]string{
		`INSERT OR REPLACE INTO released_vectors SELECT vector, ?4 FROM embedded WHERE key BETWEEN ?1 AND ?2`,
		`DELETE FROM embedded WHERE key BETWEEN ?1 AND ?2`,
		`DELETE FROM pending WHERE family = ?3 AND key BETWEEN ?1 AND ?2`,
		`DELETE FROM words WHERE rowid IN (SELECT key FROM passages WHERE key BETWEEN ?1 AND ?2)`,
		`DELETE FROM passages WHERE key BETWEEN ?1 AND ?2`,
	}, first, last, family, time.Now().Unix())
}

func insertFile(c *conn, r *record) (id int64, err error) {
	version := r.state.version
	directory, name := r.file.key()
	result, err := c.execResult(
		`INSERT INTO files (directory, name, size, modified, changed, skip_reason) VALUES (?, ?, ?, ?, ?, ?)`,
		directory, name, version.size, version.modified, version.changed, r.state.skipReason)
	if err != nil {
		return 0, err
	}
	id, err = result.LastInsertId()
	if err != nil || r.doc == nil {
		return id, err
	}
	// Each edit takes a new id, so a large folder that is often replaced whole uses them up.
	if id > maxDocumentID {
		return 0, fmt.Errorf("%w: it has run out of ids", errDamaged)
	}
	if err := insertDocument(c, id, r.doc); err != nil {
		return 0, err
	}
	return id, insertPassages(c, id, r.doc)
}

func insertDocument(c *conn, id int64, doc *encodedDocument) error {
	info := &doc.info
	published := unixTime(info.Published)
	err := c.exec(`INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		id, info.URL, info.Language, familyOf(info), len(doc.passages), doc.terms, published, doc.infoJSON)
	if err != nil {
		return err
	}
	if err := c.exec(`INSERT INTO texts VALUES (?, ?, ?)`, id, doc.isCompressed, doc.text); err != nil {
		return err
	}
	for _, name := range info.Subjects {
		phrase := phraseOf(lang.Terms(name, info.Language), info.Language)
		if err := c.exec(`INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)`, phrase, name, info.URL, id); err != nil {
			return err
		}
	}
	return nil
}

func insertPassages(c *conn, document int64, doc *encodedDocument) error {
	for number, p := range doc.passages {
		err := c.exec(`INSERT INTO passages VALUES (?, ?, ?)`, newKey(document, number, p.terms), p.hash[:], p.body)
		if err != nil {
			return err
		}
	}
	first, last := keyRange(document)
	family := familyOf(&doc.info)
	err := c.exec(`INSERT INTO pending SELECT ?, key FROM passages WHERE key BETWEEN ? AND ?`, family, first, last)
	if err != nil {
		return err
	}
	return linkVectors(c, family, first, last)
}

// linkVectors gives the pending passages in a range of keys their vectors, where the index has those.
func linkVectors(c *conn, family infer.Family, first, last passageKey) error {
	return c.execEach([]string{
		`INSERT INTO embedded
		 SELECT pending.key, ?1, vectors.id, vec_quantize_binary(vectors.vector)
		 FROM pending
		 CROSS JOIN passages ON passages.key = pending.key
		 CROSS JOIN vectors ON vectors.family = ?1 AND vectors.hash = passages.hash
		 WHERE pending.family = ?1 AND pending.key BETWEEN ?2 AND ?3`,
		`DELETE FROM pending WHERE family = ?1 AND key IN (SELECT key FROM embedded WHERE key BETWEEN ?2 AND ?3)`,
	}, family, first, last)
}
