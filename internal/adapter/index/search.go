package index

import (
	"context"
	"database/sql"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/passage"
)

// Query is one search.
type Query struct {
	Text string
	// Vectors has the text's vector for each family. Where it is nil, that family is not searched by meaning.
	Vectors [infer.Families][]float32
	Limit   int       // of each list
	Since   time.Time // leaves out what is known to be older
}

// Results are what a search found, best first. Ties go by URL and number. In ByWords and
// ByMeaning, a document has at most half of the limit, unless too few others match.
type Results struct {
	ByWords   []Match                 // by BM25
	ByMeaning [infer.Families][]Match // by cosine
	// Named has the first passage of each document that the text mentions, longest names first.
	Named []Match
}

// Match is a passage that a search found.
type Match struct {
	Doc     *passage.Info
	Passage passage.Passage
	Vector  []float32 // nil until it is embedded
}

// Search finds passages by their words, by their meaning and by their documents' names.
func (s *Scope) Search(ctx context.Context, q Query) (Results, error) {
	var results Results
	err := s.whenReady(ctx, func() (err error) {
		if q.Limit > 0 {
			results, err = s.search(ctx, q)
		}
		return err
	})
	return results, err
}

func (s *Scope) search(ctx context.Context, q Query) (Results, error) {
	plan := searchPlan{limit: q.Limit, since: unixTime(q.Since)}
	var err error
	plan.words, err = s.planWords(ctx, q.Text)
	if err != nil {
		return Results{}, err
	}
	plan.mentions, err = s.findMentions(ctx, q.Text)
	if err != nil {
		return Results{}, err
	}
	plan.vectors, err = s.planVectors(ctx, q.Vectors)
	if err != nil {
		return Results{}, err
	}

	var found hitLists
	err = s.readEach(ctx, func(c *conn) error {
		search := folderSearch{searchPlan: plan, conn: c, documents: map[int64]*passage.Info{}}
		return search.addTo(&found)
	})
	if err != nil {
		return Results{}, err
	}
	results := Results{
		ByWords: matchesOf(shareOut(found.byWords, q.Limit)),
		Named:   matchesOf(shareOut(found.named, q.Limit)),
	}
	for family, hits := range found.byMeaning {
		results.ByMeaning[family] = matchesOf(shareOut(hits, q.Limit))
	}
	return results, nil
}

// searchPlan is what the searches of all folders share, so that their scores can be compared.
type searchPlan struct {
	limit    int
	since    sql.NullInt64
	words    wordQuery
	mentions []mention
	vectors  []vectorQuery
}

// hitLists gathers the hits of several folders.
type hitLists struct {
	byWords   []hit
	byMeaning [infer.Families][]hit
	named     []hit
}

// folderSearch is the search of one folder, in one transaction.
type folderSearch struct {
	searchPlan
	conn      *conn
	documents map[int64]*passage.Info // those read so far
}

func (s *folderSearch) addTo(found *hitLists) error {
	candidates, err := s.scoreByWords()
	if err != nil {
		return err
	}
	found.byWords, err = s.appendBest(found.byWords, candidates)
	if err != nil {
		return err
	}
	for _, query := range s.vectors {
		candidates, err = s.scoreByMeaning(query)
		if err != nil {
			return err
		}
		found.byMeaning[query.family], err = s.appendBest(found.byMeaning[query.family], candidates)
		if err != nil {
			return err
		}
	}
	candidates, err = s.scoreByName()
	if err != nil {
		return err
	}
	found.named, err = s.appendBest(found.named, candidates)
	return err
}

// appendBest chooses among candidates, and appends those to hits with their passages.
func (s *folderSearch) appendBest(hits []hit, candidates []candidate) ([]hit, error) {
	chosen, err := s.choose(candidates)
	if err != nil {
		return nil, err
	}
	for _, h := range chosen {
		stored, err := readPassage(s.conn, h.key)
		if err != nil {
			return nil, err
		}
		h.match.Passage = stored.Passage
		h.match.Vector = stored.Vector
		hits = append(hits, h)
	}
	return hits, nil
}

// readPassage returns a Match with no Doc.
func readPassage(c *conn, key passageKey) (Match, error) {
	const query = `SELECT body, vectors.vector FROM passages
		LEFT JOIN embedded USING (key) LEFT JOIN vectors ON vectors.id = embedded.vector WHERE key = ?`
	return remember(c, query, key, func(query string) (match Match, bytes int, err error) {
		var body, vector []byte
		if _, err := c.row([]any{&body, &vector}, query, key); err != nil {
			return match, 0, err
		}
		match.Passage, err = decodePassage(body)
		if err != nil {
			return match, 0, err
		}
		match.Vector, err = decodeVector(vector)
		return match, len(body) + len(vector), err
	})
}

func (s *folderSearch) document(id int64) (*passage.Info, error) {
	if info := s.documents[id]; info != nil {
		return info, nil
	}
	info, err := remember(
		s.conn,
		`SELECT info FROM documents WHERE id = ?`,
		id,
		func(query string) (*passage.Info, int, error) {
			infoJSON, err := value[[]byte](s.conn, query, id)
			if err != nil {
				return nil, 0, err
			}
			info, err := decodeInfo(infoJSON)
			return info, len(infoJSON), err
		},
	)
	s.documents[id] = info
	return info, err
}

func matchesOf(hits []hit) []Match {
	var matches []Match
	for _, h := range hits {
		matches = append(matches, h.match)
	}
	return matches
}
