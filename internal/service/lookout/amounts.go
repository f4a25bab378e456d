package lookout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

const (
	// maxAmountsPerRun bounds what a run records, since it does so under the writer lock.
	maxAmountsPerRun = 200
	// maxPoints is how many of a lookout's latest values are given.
	maxPoints = 20_000
)

// Series is the values that one amount has had.
type Series struct {
	Subject string  `json:"subject"`
	URL     string  `json:"url"`
	Unit    *string `json:"unit"`
	Points  []Point `json:"points" doc:"Oldest first."`
}

// Point is a value, and when it was read.
type Point struct {
	At     timeutil.Time `json:"at"`
	Number float64       `json:"number"`
}

// move is an amount's change in one run, whether it is told or a condition holds it back.
type move struct {
	series, subject, url, unit string
	from                       *Point
	to                         float64
}

// amountMoves takes prices first, if there are too many.
func (c *check) amountMoves() []move {
	var prices, others []move
	seen := map[string]bool{}
	for _, source := range c.sources {
		for _, changed := range source.Changes {
			if changed.NewNumber == nil || len(prices) == maxAmountsPerRun {
				continue
			}
			m := move{
				subject: textutil.Short(cmp.Or(changed.Subject, changed.Field), maxNameChars),
				url:     secret.Mask(source.Root()).String(),
				unit:    changed.Unit,
				to:      *changed.NewNumber,
			}
			if source.Page == 0 {
				m.url = secret.Mask(source.URL).String()
			}
			m.series = textutil.SHA256(m.subject + "\n" + m.url + "\n" + m.unit)
			if before := c.baselines.byKey[source.key()]; changed.OldNumber != nil {
				m.from = &Point{At: before.changedAt(), Number: *changed.OldNumber}
			}
			switch {
			case seen[m.series]:
			case changed.IsPrice():
				prices = append(prices, m)
			case len(others) < maxAmountsPerRun:
				others = append(others, m)
			}
			seen[m.series] = true
		}
	}
	all := slices.Concat(prices, others)
	return all[:min(len(all), maxAmountsPerRun)]
}

func saveMoves(tx *store.Tx, lookoutID string, moves []move) error {
	for _, m := range moves {
		points := []Point{{At: tx.Now, Number: m.to}}
		last, err := store.Values[float64](tx,
			`SELECT number FROM amounts WHERE lookout_id = $1 AND series = $2 ORDER BY id DESC LIMIT 1`, lookoutID, m.series)
		if err != nil {
			return err
		}
		if m.from != nil && !slices.Contains(last, m.from.Number) {
			points = slices.Insert(points, 0, *m.from)
		}
		for _, p := range points {
			err := tx.Exec(`INSERT INTO amounts (id, lookout_id, series, subject, url, unit, at, number)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
				store.NewID(), lookoutID, m.series, m.subject, m.url, m.unit, p.At, p.Number)
			if err != nil {
				return fmt.Errorf("storing an amount: %w", err)
			}
		}
	}
	return nil
}

// Values lists each of a lookout's amounts that has changed.
func (s *Service) Values(ctx context.Context, account, id string) ([]Series, error) {
	q := s.db.Reader(ctx)
	if _, err := s.load(q, account, id); err != nil {
		return nil, err
	}
	type row struct {
		Series
		Point
		key string
	}
	fields := func(r *row) []any { return []any{&r.key, &r.Subject, &r.URL, &r.Unit, &r.At, &r.Number} }
	rows, err := store.All(q, fields, `SELECT series, subject, url, nullif(unit, ''), at, number FROM amounts
		WHERE lookout_id = $1 ORDER BY id DESC LIMIT $2`, id, maxPoints)
	if err != nil {
		return nil, fmt.Errorf("reading a lookout's amounts: %w", err)
	}
	all := []Series{}
	positions := map[string]int{}
	for _, r := range slices.Backward(rows) {
		if _, isKnown := positions[r.key]; !isKnown {
			positions[r.key] = len(all)
			all = append(all, r.Series)
		}
		series := &all[positions[r.key]]
		series.Points = append(series.Points, r.Point)
	}
	return all, nil
}
