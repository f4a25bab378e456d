package index

import (
	"context"
	"errors"
	"slices"

	"krawl/internal/adapter/infer"
)

// A search by meaning compares the signs of all vectors, which are a 32nd of their size, and then takes
// the exact cosine of the nearest. sqlite-vec's vec0 table is no quicker at that than its functions are.
const (
	leastRescored    = 1000
	rescoredPerMatch = 10
)

// vectorQuery is a search by meaning among the documents of one family.
type vectorQuery struct {
	family   infer.Family
	embedder string
	vector   []byte
}

// planVectors asks which embedder made each vector, since those of another cannot be compared with it.
func (s *Scope) planVectors(ctx context.Context, vectors [infer.Families][]float32) ([]vectorQuery, error) {
	var queries []vectorQuery
	for _, family := range s.Families() {
		if vectors[family] == nil {
			continue
		}
		embedder, err := s.docs.models.Embedder(ctx, family)
		if errors.Is(err, infer.ErrOff) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := s.docs.families[family].adopt(ctx, s, embedder.ID()); err != nil {
			return nil, err
		}
		vector, err := encodeVector(vectors[family])
		if err != nil {
			return nil, err
		}
		queries = append(queries, vectorQuery{family: family, embedder: embedder.ID(), vector: vector})
	}
	return queries, nil
}

// scoreByMeaning returns the passages that are nearest to a vector, with their cosines.
func (s *folderSearch) scoreByMeaning(query vectorQuery) ([]candidate, error) {
	embedder, err := embedderOf(s.conn, query.family)
	if err != nil || embedder != query.embedder {
		return nil, err
	}
	const noDocument = 0
	count := max(leastRescored, rescoredPerMatch*s.limit)
	candidates, err := s.nearest(query, count, noDocument)
	if err != nil || len(candidates) < count {
		return candidates, err
	}
	document, share := commonestDocument(candidates, func(c candidate) passageKey { return c.key })
	if count-share >= count/4 {
		return candidates, nil
	}
	// One document has crowded out the others.
	others, err := s.nearest(query, count, document)
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.key.document() != document })
	return append(candidates, others...), err
}

// nearest returns so many candidates, none of which is from the excluded document.
func (s *folderSearch) nearest(query vectorQuery, count int, excluded int64) ([]candidate, error) {
	// Ordering by signs too makes the choice independent of the order of indexing. A zero vector has no cosine.
	return all(s.conn, func(c *candidate) []any { return []any{&c.key, &c.score} },
		`SELECT near.key, coalesce(1 - vec_distance_cosine(vectors.vector, ?1), 0)
		 FROM (
			SELECT key, vector FROM embedded
			WHERE family = ?2 AND key >> 34 != ?3
			AND (?4 IS NULL OR key >> 34 NOT IN (SELECT id FROM documents WHERE published < ?4))
			ORDER BY vec_distance_hamming(vec_bit(signs), vec_quantize_binary(?1)), signs
			LIMIT 0 + ?5
		 ) AS near
		 CROSS JOIN vectors ON vectors.id = near.vector`,
		query.vector, query.family, excluded, s.since, count)
}

// embedderOf returns the ID of the embedder that made a family's vectors, or "" if there is none yet.
func embedderOf(c *conn, family infer.Family) (string, error) {
	return value[string](c, `SELECT id FROM embedders WHERE family = ?`, family)
}
