package migrations

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const format2Schema = `
-- The most runs of each kind that have waited since none did. They set a new run's priority.
ALTER TABLE accounts ADD COLUMN peak_tasks BIGINT NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN peak_lookouts BIGINT NOT NULL DEFAULT 0;
-- When a worker last started one of the account's runs.
ALTER TABLE accounts ADD COLUMN run_started_at BIGINT;
UPDATE accounts SET peak_tasks = waiting_tasks, peak_lookouts = waiting_lookouts;

-- The one job that may work on the run. NULL admits any.
ALTER TABLE runs ADD COLUMN job BIGINT;
-- An attempt has begun, and has not been released.
ALTER TABLE runs ADD COLUMN claimed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
-- That of the run's result, so that a list need not read results.
ALTER TABLE runs ADD COLUMN confidence TEXT;
ALTER TABLE runs ADD COLUMN has_destinations BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;
-- Retention passes the run over: it found changes, and its lookout exists.
ALTER TABLE runs ADD COLUMN kept BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE runs SET kept = TRUE WHERE has_changes AND EXISTS (SELECT 1 FROM lookouts WHERE id = runs.lookout_id);
CREATE INDEX runs_prunable ON runs (id, created_at) WHERE NOT kept;
CREATE INDEX runs_running ON runs (id) WHERE status = 'running';

-- The pattern_sha256 that an endpoint of exactly its webhook_url has.
ALTER TABLE lookouts ADD COLUMN webhook_sha256 BYTEA;
ALTER TABLE lookouts ADD COLUMN start_failed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE lookouts ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]'; -- JSON: those of its last run
ALTER TABLE lookouts ADD COLUMN last_change_at BIGINT;
ALTER TABLE lookouts ADD COLUMN last_change TEXT;
UPDATE lookouts SET (last_change_at, last_change) =
    (SELECT finished_at, summary FROM runs WHERE lookout_id = lookouts.id AND has_changes ORDER BY id DESC LIMIT 1);
CREATE INDEX lookouts_by_webhook ON lookouts (account, webhook_sha256, id) WHERE webhook_sha256 IS NOT NULL;
CREATE INDEX lookouts_failing_to_start ON lookouts (id) WHERE start_failed;

-- The bytes of a source as they were read, compressed with gzip. A run stores them
-- as it goes, and those that no baseline names at its end are deleted.
CREATE TABLE snapshots (
    id         TEXT PRIMARY KEY,
    lookout_id TEXT NOT NULL REFERENCES lookouts (id) ON DELETE CASCADE,
    body       BYTEA NOT NULL
);
CREATE INDEX snapshots_by_lookout ON snapshots (lookout_id, id);
INSERT INTO snapshots (id, lookout_id, body)
    SELECT lookout_id || url_sha256, lookout_id, original FROM baselines WHERE original IS NOT NULL;
ALTER TABLE baselines ADD COLUMN snapshot_id TEXT;
UPDATE baselines SET snapshot_id = lookout_id || url_sha256, original = NULL WHERE original IS NOT NULL;
ALTER TABLE baselines DROP COLUMN original;

-- A compressed body is Zstandard. With a base, it has that text as its dictionary.
ALTER TABLE texts ADD COLUMN compressed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE texts ADD COLUMN base TEXT REFERENCES texts (sha256);
-- The size of this body and of those before it that have the same base.
ALTER TABLE texts ADD COLUMN series_bytes BIGINT NOT NULL DEFAULT 0;
CREATE INDEX texts_by_base ON texts (base) WHERE base IS NOT NULL;

-- The texts that an unfinished run has stored, or is about to, and may cite.
CREATE TABLE run_texts (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (run_id, sha256)
);
CREATE INDEX run_texts_by_text ON run_texts (sha256);

ALTER TABLE endpoints ADD COLUMN name TEXT;
-- An attempt has succeeded since the endpoint was last enabled or moved.
ALTER TABLE endpoints ADD COLUMN confirmed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE endpoints SET confirmed = TRUE WHERE last_success_at > coalesce(last_failure_at, 0);
CREATE INDEX endpoints_disabled ON endpoints (id) WHERE disabled_reason IS NOT NULL;

-- How many bytes at the end of the URL's path lie below its endpoint's /*.
ALTER TABLE deliveries ADD COLUMN subpath_bytes INTEGER NOT NULL DEFAULT 0;

-- The vector that an embedder gives a passage, by the passage's hash. Until it is made, a row is a node's claim.
CREATE TABLE vectors (
    embedder   TEXT NOT NULL,
    passage    BYTEA NOT NULL,
    claimed_by TEXT,
    used_at    BIGINT NOT NULL,
    vector     BYTEA,
    PRIMARY KEY (embedder, passage)
);
CREATE INDEX vectors_by_use ON vectors (used_at);

-- What each node's copy of a --docs folder holds.
CREATE TABLE folder_copies (
    node      TEXT NOT NULL,
    folder    TEXT NOT NULL,
    host      TEXT NOT NULL,
    documents INTEGER NOT NULL,
    sha256    TEXT NOT NULL,
    PRIMARY KEY (node, folder)
);

-- When its intervals are counted from, if that is not its creation.
ALTER TABLE lookouts ADD COLUMN starts_at BIGINT;
-- What it watched when it was imported, so that it is not imported again after an edit.
ALTER TABLE lookouts ADD COLUMN import_sha256 TEXT;
CREATE UNIQUE INDEX lookouts_by_import ON lookouts (account, import_sha256) WHERE import_sha256 IS NOT NULL;
CREATE INDEX runs_with_changes_by_account ON runs (account, id) WHERE has_changes;

-- As lookouts.webhook_sha256, for each of its destinations.
CREATE TABLE lookout_destinations (
    lookout_id     TEXT NOT NULL REFERENCES lookouts (id) ON DELETE CASCADE,
    account        TEXT NOT NULL,
    pattern_sha256 BYTEA NOT NULL,
    PRIMARY KEY (lookout_id, pattern_sha256)
);
CREATE INDEX lookout_destinations_by_pattern ON lookout_destinations (account, pattern_sha256, lookout_id);

-- The values that a lookout's amounts have had. series is a hash of the three columns after it.
CREATE TABLE amounts (
    id         TEXT PRIMARY KEY,
    lookout_id TEXT NOT NULL REFERENCES lookouts (id) ON DELETE CASCADE,
    series     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    url        TEXT NOT NULL,
    unit       TEXT NOT NULL,
    at         BIGINT NOT NULL,
    number     DOUBLE PRECISION NOT NULL
);
CREATE INDEX amounts_by_series ON amounts (lookout_id, series, id);

-- The events that wait for a digest.
CREATE TABLE digest_events (
    id                 TEXT PRIMARY KEY,
    account            TEXT NOT NULL,
    destination_sha256 BYTEA NOT NULL,
    url                TEXT NOT NULL,
    format             TEXT NOT NULL,
    event              BYTEA NOT NULL,
    due_at             BIGINT NOT NULL
);
CREATE INDEX digest_events_by_destination ON digest_events (destination_sha256, id);
CREATE INDEX digest_events_by_time ON digest_events (due_at);

-- The token of the feed of all an account's lookouts.
CREATE TABLE account_feeds (
    account      TEXT PRIMARY KEY,
    token        TEXT NOT NULL,
    token_sha256 TEXT NOT NULL UNIQUE
);

-- An account's uploads. One with no name has the files that came with a task.
CREATE TABLE collections (
    id         TEXT PRIMARY KEY,
    account    TEXT NOT NULL,
    name       TEXT,
    version    BIGINT NOT NULL DEFAULT 1, -- rises with each change of its files
    files      INTEGER NOT NULL DEFAULT 0,
    bytes      BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    UNIQUE (account, name)
);
-- A file that is replaced gets a new id, and keeps created_at.
CREATE TABLE files (
    id            TEXT PRIMARY KEY,
    collection_id TEXT NOT NULL REFERENCES collections (id),
    path          TEXT NOT NULL,
    size          BIGINT NOT NULL,
    sha256        TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    uploaded_at   BIGINT NOT NULL,
    UNIQUE (collection_id, path)
);
CREATE INDEX files_by_collection ON files (collection_id, id);
CREATE TABLE file_chunks (
    file_id TEXT NOT NULL,
    n       INTEGER NOT NULL,
    body    BYTEA NOT NULL,
    PRIMARY KEY (file_id, n)
);
-- The ids whose chunks are in no collection: those still arriving, and those of deleted files.
CREATE TABLE loose_files (
    id        TEXT PRIMARY KEY,
    delete_at BIGINT NOT NULL
);

-- The first task of its session. NULL in that task itself.
ALTER TABLE runs ADD COLUMN session_id TEXT;
CREATE INDEX runs_by_session ON runs (session_id, id) WHERE session_id IS NOT NULL;
-- The collection of the files that it reads in place of any source.
ALTER TABLE runs ADD COLUMN attachment_id TEXT;
CREATE INDEX runs_by_attachment ON runs (attachment_id) WHERE attachment_id IS NOT NULL;

-- The latest text that an account's results cited of each URL.
CREATE TABLE cited_sources (
    account       TEXT NOT NULL,
    url_sha256    BYTEA NOT NULL,
    url           TEXT NOT NULL,
    title         TEXT NOT NULL,
    sha256        TEXT NOT NULL,
    published_at  BIGINT,
    fetched_at    BIGINT,
    attachment_id TEXT,
    result_id     TEXT NOT NULL,
    PRIMARY KEY (account, url_sha256)
);
CREATE INDEX cited_sources_by_result ON cited_sources (result_id);

-- A search of tasks reads only this index, unless a query is longer.
DROP INDEX tasks_by_account;
CREATE INDEX tasks_by_account ON runs (account, id, lower(substr(query, 1, 500))) WHERE lookout_id IS NULL;

-- What a lookout is found by, in lower case and without secrets: its title first, and its tags between line ends.
ALTER TABLE lookouts ADD COLUMN words TEXT NOT NULL DEFAULT '';
ALTER TABLE lookouts ADD COLUMN tags TEXT NOT NULL DEFAULT '';
-- The time of the last change that its owner has seen.
ALTER TABLE lookouts ADD COLUMN seen_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX lookouts_unread ON lookouts (account, last_change_at) WHERE last_change_at > seen_at;
-- An endpoint that it sends to may have been deleted.
ALTER TABLE lookouts ADD COLUMN lost_endpoint BOOLEAN NOT NULL DEFAULT FALSE;
`

func toFormat2(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, format2Schema); err != nil {
		return fmt.Errorf("changing the tables: %w", err)
	}
	if err := fillWebhookDigests(ctx, tx); err != nil {
		return err
	}
	if err := fillLookoutSearch(ctx, tx); err != nil {
		return err
	}
	if err := fillSubpaths(ctx, tx); err != nil {
		return err
	}
	if err := restartWikipediaBaselines(ctx, tx); err != nil {
		return err
	}
	if err := maskStoredURLs(ctx, tx); err != nil {
		return err
	}
	return fillCitedSources(ctx, tx)
}

// endpointPattern spells a webhook URL as endpoints.pattern does.
func endpointPattern(raw string) string {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	host := strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
	return u.Scheme + "://" + host + "/" + strings.TrimPrefix(u.ResolveReference(u).EscapedPath(), "/")
}

func fillWebhookDigests(ctx context.Context, tx *sql.Tx) error {
	return column{table: "lookouts", owner: "id", name: "spec"}.each(ctx, tx, func(r row) error {
		var spec struct {
			WebhookURL string `json:"webhook_url"`
		}
		// A damaged lookout must not keep the database from opening.
		if json.Unmarshal(r.value, &spec) != nil || spec.WebhookURL == "" {
			return nil
		}
		digest := sha256.Sum256([]byte(endpointPattern(spec.WebhookURL)))
		_, err := tx.ExecContext(ctx, `UPDATE lookouts SET webhook_sha256 = $2 WHERE id = $1`, r.id, digest[:])
		return err
	})
}

func fillSubpaths(ctx context.Context, tx *sql.Tx) error {
	return column{table: "endpoints", owner: "id", name: "pattern"}.each(ctx, tx, func(endpoint row) error {
		if !strings.HasSuffix(string(endpoint.value), "/*") {
			return nil
		}
		prefix := len(endpoint.value) - len("*")
		for after := ""; ; {
			deliveries, err := queryRows(ctx, tx,
				`SELECT id, url FROM deliveries WHERE endpoint_id = $1 AND id > $2 ORDER BY id LIMIT 1000`,
				endpoint.id, after)
			if err != nil || len(deliveries) == 0 {
				return err
			}
			for _, d := range deliveries {
				subpath := max(len(endpointPattern(string(d.value)))-prefix, 0)
				_, err := tx.ExecContext(ctx, `UPDATE deliveries SET subpath_bytes = $2 WHERE id = $1`, d.id, subpath)
				if err != nil {
					return err
				}
				after = d.id
			}
		}
	})
}

// restartWikipediaBaselines makes each lookout's next search of Wikipedia a baseline.
// It is asked in another way from this format on, so what it newly finds is no news.
func restartWikipediaBaselines(ctx context.Context, tx *sql.Tx) error {
	memories := column{table: "lookouts", owner: "id", name: "memory"}
	return memories.each(ctx, tx, func(r row) error {
		var memory map[string]json.RawMessage
		var searched []string
		if json.Unmarshal(r.value, &memory) != nil || json.Unmarshal(memory["searched"], &searched) != nil {
			return nil // it has not searched yet
		}
		at := slices.Index(searched, "wikipedia")
		if at < 0 {
			return nil
		}
		memory["searched"] = encode(slices.Delete(searched, at, at+1))
		return memories.replace(ctx, tx, r, encode(memory))
	})
}
