package index

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/passage"
)

const (
	// batchPerCore is a second or two of work, and enough for the embedder to group texts by length.
	batchPerCore = 64
	maxBatch     = 1024
	// saveGrace is how long a batch's vectors wait for the index after their caller has left, since they are costly.
	saveGrace = 2 * time.Second
)

// embeddingPass goes once through the pending passages of one folder and family.
type embeddingPass struct {
	docs     *Docs
	job      *embeddingJob
	folder   *folder
	family   infer.Family
	embedder infer.Embedder

	after  passageKey // the last key so far
	isDone bool
}

// pendingPassage is a passage that has no vector yet.
type pendingPassage struct {
	key  passageKey
	hash []byte
	body []byte
	// hasTwin says that a like passage has been embedded since this one was indexed.
	hasTwin bool
}

// embedBatch gives the next passages their vectors, but for those that another node is making.
func (p *embeddingPass) embedBatch(ctx context.Context) error {
	var batch []pendingPassage
	var texts map[passage.ID]string
	err := p.folder.read(ctx, func(c *conn) (err error) {
		batch, err = p.next(c)
		if err != nil {
			return err
		}
		texts, err = textsToEmbed(batch)
		return err
	})
	if err != nil {
		return err
	}
	if len(batch) == 0 {
		p.isDone = true
		return nil
	}
	vectors, err := p.vectorsOf(ctx, texts)
	if err != nil {
		return err
	}
	first, last := batch[0].key, batch[len(batch)-1].key
	p.after = last
	p.job.budget -= len(vectors)

	saveCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(saveGrace, cancel) })
	defer stop()
	return p.folder.storage.write(saveCtx, func(c *conn) error { return p.save(c, vectors, first, last) })
}

func (p *embeddingPass) next(c *conn) ([]pendingPassage, error) {
	size := min(batchPerCore*runtime.GOMAXPROCS(0), maxBatch, p.job.budget)
	return all(c, func(p *pendingPassage) []any { return []any{&p.key, &p.hash, &p.body, &p.hasTwin} },
		`SELECT key, hash, body, EXISTS (SELECT 1 FROM vectors WHERE family = ?1 AND vectors.hash = passages.hash)
		 FROM pending CROSS JOIN passages USING (key)
		 WHERE family = ?1 AND key > ?2 ORDER BY key LIMIT 0 + ?3`, p.family, p.after, size)
}

func textsToEmbed(batch []pendingPassage) (map[passage.ID]string, error) {
	texts := map[passage.ID]string{}
	for _, pending := range batch {
		if pending.hasTwin {
			continue
		}
		decoded, err := decodePassage(pending.body)
		if err != nil {
			return nil, err
		}
		id := decoded.ID()
		if !slices.Equal(id[:], pending.hash) {
			return nil, fmt.Errorf("%w: a passage does not match its hash", errDamaged)
		}
		texts[id] = decoded.WithContext()
	}
	return texts, nil
}

// vectorsOf takes the vectors that are stored elsewhere, and makes those that no other node is making.
func (p *embeddingPass) vectorsOf(ctx context.Context, texts map[passage.ID]string) (Vectors, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	vectors := Vectors{}
	embedder := p.embedder.ID()
	ids := slices.Collect(maps.Keys(texts))
	for _, other := range p.docs.folders {
		if other == p.folder || p.folder.stored != nil {
			continue
		}
		if err := other.copyVectors(ctx, p.family, embedder, ids, vectors); err != nil {
			return nil, err
		}
	}
	missing := slices.DeleteFunc(ids, func(id passage.ID) bool { return vectors[id] != nil })
	found, err := p.docs.shared.getOrMake(
		ctx,
		p.folder.sharedName(embedder),
		missing,
		func(ids []passage.ID) (Vectors, error) {
			return p.embed(ctx, ids, texts)
		},
	)
	maps.Copy(vectors, found)
	return vectors, err
}

// copyVectors adds to vectors those that this folder has for these passages.
func (f *folder) copyVectors(
	ctx context.Context, family infer.Family, embedder string, ids []passage.ID, vectors Vectors,
) error {
	return f.read(ctx, func(c *conn) error {
		if current, err := embedderOf(c, family); err != nil || current != embedder {
			return err
		}
		for _, id := range ids {
			vector, err := value[[]byte](c, `SELECT vector FROM vectors WHERE family = ? AND hash = ?`, family, id[:])
			if err != nil {
				return err
			}
			if vector != nil {
				vectors[id] = vector
			}
		}
		return nil
	})
}

func (p *embeddingPass) embed(ctx context.Context, ids []passage.ID, texts map[passage.ID]string) (Vectors, error) {
	inputs := make([]string, len(ids))
	for i, id := range ids {
		inputs[i] = texts[id]
	}
	outputs, err := p.embedder.Embed(ctx, inputs)
	if err != nil {
		return nil, err
	}
	vectors := Vectors{}
	for i, id := range ids {
		vectors[id], err = encodeVector(outputs[i])
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// save stores the vectors of the passages in a range of keys.
func (p *embeddingPass) save(c *conn, vectors Vectors, first, last passageKey) error {
	// Another process may have changed the embedder, and a new index has none.
	if err := setEmbedder(c, p.family, p.embedder.ID()); err != nil {
		return err
	}
	newest, err := value[int64](c, `SELECT coalesce(max(id), 0) FROM vectors`)
	if err != nil {
		return err
	}
	for id, vector := range vectors {
		err := c.exec(`INSERT OR IGNORE INTO vectors (family, hash, vector) VALUES (?, ?, ?)`, p.family, id[:], vector)
		if err != nil {
			return err
		}
	}
	if err := linkVectors(c, p.family, first, last); err != nil {
		return err
	}
	// A passage may have been deleted while it was embedded.
	return c.exec(`INSERT OR REPLACE INTO released_vectors
		SELECT id, ? FROM vectors WHERE id > ? AND id NOT IN (SELECT vector FROM embedded WHERE key BETWEEN ? AND ?)`,
		time.Now().Unix(), newest, first, last)
}
