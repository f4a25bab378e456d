package migrations

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"strings"
	"time"
)

func fillCitedSources(ctx context.Context, tx *sql.Tx) error {
	return column{table: "results", owner: "id", name: "body"}.each(ctx, tx, func(r row) error {
		var result struct {
			Claims []struct {
				Citations []struct{ Source int }
			}
			Sources []struct {
				N                  int
				URL, Title, SHA256 string
				FetchedAt          *time.Time `json:"fetched_at"`
				PublishedAt        *time.Time `json:"published_at"`
			}
		}
		if json.Unmarshal(r.value, &result) != nil {
			return nil // a damaged result must not keep the database from opening
		}
		isCited := map[int]bool{}
		for _, claim := range result.Claims {
			for _, citation := range claim.Citations {
				isCited[citation.Source] = true
			}
		}
		for _, source := range result.Sources {
			if !isCited[source.N] {
				continue
			}
			digest := sha256.Sum256([]byte(source.URL))
			_, err := tx.ExecContext(ctx, `INSERT INTO cited_sources
				(account, url_sha256, url, title, sha256, published_at, fetched_at, result_id)
				VALUES ((SELECT account FROM results WHERE id = $1), $2, $3, $4, $5, $6, $7, $1)
				ON CONFLICT (account, url_sha256) DO UPDATE SET title = excluded.title, sha256 = excluded.sha256,
				published_at = excluded.published_at, fetched_at = excluded.fetched_at, result_id = excluded.result_id`,
				r.id, digest[:], withoutNUL(source.URL), withoutNUL(source.Title), source.SHA256,
				milliseconds(source.PublishedAt), milliseconds(source.FetchedAt))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "") }

func milliseconds(at *time.Time) *int64 {
	if at == nil {
		return nil
	}
	return new(at.UnixMilli())
}
