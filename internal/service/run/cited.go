package run

import (
	"crypto/sha256"

	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
)

// Cited is the latest text that an account's results cited of one URL.
type Cited struct {
	URL, Title, SHA256     string
	PublishedAt, FetchedAt timeutil.Time
	// AttachmentID is set for a file that came with a task.
	AttachmentID *string
}

const selectCited = `SELECT url, title, sha256, published_at, fetched_at, attachment_id FROM cited_sources
	WHERE account = $1`

func (c *Cited) fields() []any {
	return []any{&c.URL, &c.Title, &c.SHA256, &c.PublishedAt, &c.FetchedAt, &c.AttachmentID}
}

func urlDigest(url string) []byte {
	digest := sha256.Sum256([]byte(url))
	return digest[:]
}

// citedBy lists the sources that a report's claims cite, one for each URL, less those that it had from memory.
func citedBy(rep *report.Report) (cited []report.Source) {
	seen := map[string]bool{}
	for _, claim := range rep.Claims {
		for _, citation := range claim.Citations {
			source := rep.Sources[citation.Source-1]
			if url := source.URL.String(); !seen[url] && source.Tool != research.ToolMemory {
				seen[url] = true
				cited = append(cited, source)
			}
		}
	}
	return cited
}

func (r *record) saveCited(tx *store.Tx, cited []report.Source) error {
	if len(cited) == 0 {
		return nil
	}
	var args []any
	for _, source := range cited {
		url := source.URL.String()
		args = append(args, r.account, urlDigest(url), url, source.Title, source.SHA256,
			source.PublishedAt, source.FetchedAt, r.attachmentID, r.ResultID)
	}
	return tx.Exec(`INSERT INTO cited_sources
		(account, url_sha256, url, title, sha256, published_at, fetched_at, attachment_id, result_id)
		VALUES `+store.Tuples(1, len(cited), len(args)/len(cited))+`
		ON CONFLICT (account, url_sha256) DO UPDATE SET title = excluded.title, sha256 = excluded.sha256,
		published_at = excluded.published_at, fetched_at = excluded.fetched_at,
		attachment_id = excluded.attachment_id, result_id = excluded.result_id`, args...)
}

// ListCited returns up to limit of them, the latest first.
func ListCited(q store.Querier, account string, limit int) ([]Cited, error) {
	return store.All(q, (*Cited).fields, selectCited+` ORDER BY result_id DESC LIMIT $2`, account, limit)
}

// FindCited returns sql.ErrNoRows for a URL that no result of the account cites.
func FindCited(q store.Querier, account, url string) (Cited, error) {
	return store.One(q, (*Cited).fields, selectCited+` AND url_sha256 = $2`, account, urlDigest(url))
}

// Text returns the stored text, or sql.ErrNoRows if it has been pruned.
func (c Cited) Text(q store.Querier) ([]byte, error) { return readText(q, c.SHA256) }
