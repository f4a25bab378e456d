package collection

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
)

// PublishCopies records what this node's folders hold, if that has changed, so that nodes can be compared.
// It is not safe for concurrent use.
func (s *Service) PublishCopies(ctx context.Context) error {
	if !s.docs.Ready() {
		return nil
	}
	copies, err := s.docs.Copies(ctx)
	if err != nil || slices.Equal(copies, s.published) {
		return err
	}
	host, _ := os.Hostname() // without one, the node's id still names it
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		err := tx.Exec(`DELETE FROM folder_copies WHERE node = $1 OR node NOT IN (SELECT id FROM nodes)`, s.db.Node())
		for i := 0; i < len(copies) && err == nil; i++ {
			err = tx.Exec(`INSERT INTO folder_copies (node, folder, host, documents, sha256) VALUES ($1, $2, $3, $4, $5)`,
				s.db.Node(), copies[i].Folder, host, copies[i].Documents, copies[i].SHA256)
		}
		return err
	})
	if err == nil {
		s.published = copies
	}
	return err
}

// DifferingCopies says, for each folder of which the live nodes hold different copies, what each node holds.
func DifferingCopies(q store.Querier) ([]string, error) {
	type row struct {
		index.Copy
		node, host string
	}
	rows, err := store.All(q, func(r *row) []any { return []any{&r.Folder, &r.node, &r.host, &r.Documents, &r.SHA256} },
		`SELECT folder, node, host, documents, sha256 FROM folder_copies JOIN nodes ON nodes.id = node
		 WHERE folder IN (SELECT folder FROM folder_copies JOIN nodes ON nodes.id = node
		                  GROUP BY folder HAVING count(DISTINCT sha256) > 1)
		 ORDER BY folder, sha256, node`)
	if err != nil {
		return nil, fmt.Errorf("comparing the nodes' folders: %w", err)
	}
	var findings []string
	for len(rows) > 0 {
		folder := rows[0].Folder
		var nodes []string
		for ; len(rows) > 0 && rows[0].Folder == folder; rows = rows[1:] {
			r := rows[0]
			nodes = append(nodes, fmt.Sprintf("node %s on %s has %s with the hash %.8s",
				r.node, r.host, textutil.Count(r.Documents, "document"), r.SHA256))
		}
		findings = append(findings, "the nodes' copies of "+folder+" differ: "+strings.Join(nodes, "; "))
	}
	return findings, nil
}
