package migrations

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"krawl/internal/platform/secret"
)

// fillLookoutSearch sets the columns that lookouts are found by. Those of format 1 have no name or tags.
func fillLookoutSearch(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE lookouts SET lost_endpoint = TRUE
		WHERE webhook_sha256 IS NOT NULL AND NOT EXISTS
		(SELECT 1 FROM endpoints WHERE account = lookouts.account AND pattern_sha256 = lookouts.webhook_sha256)`)
	if err != nil {
		return err
	}
	return column{table: "lookouts", owner: "id", name: "spec"}.each(ctx, tx, func(r row) error {
		var spec struct {
			Query string   `json:"query"`
			URLs  []string `json:"urls"`
		}
		_ = json.Unmarshal(r.value, &spec) // a damaged lookout has no words
		words := secret.MaskText(spec.Query + " " + strings.Join(spec.URLs, " "))
		words = strings.ReplaceAll(strings.ToLower(words), "\x00", "")
		_, err := tx.ExecContext(ctx, `UPDATE lookouts SET words = $2 WHERE id = $1`, r.id, words)
		return err
	})
}
