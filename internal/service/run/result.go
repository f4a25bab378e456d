package run

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
	"krawl/webhook"
)

// Result is a finished report. It never changes.
type Result struct {
	ID        string        `json:"id"`
	Query     string        `json:"query"`
	CreatedAt timeutil.Time `json:"created_at"`
	TaskID    string        `json:"task_id,omitempty"`
	LookoutID string        `json:"lookout_id,omitempty"`
	RunID     string        `json:"run_id,omitempty"`
	report.Report
	Diff     *webhook.Diff     `json:"diff" doc:"What a lookout's run found changed; null for a task."`
	Changes  []change.Change   `json:"changes" doc:"The same, entry by entry, with quotes."`
	SetAside []change.SetAside `json:"set_aside" doc:"Up to 200 of the differences that were no change, each with its reason."`
}

// storedResult is a result as the database has it.
type storedResult struct {
	Result
	// StoredOutline is nil in a result of the first releases.
	StoredOutline *report.Outline `json:"outline"`
}

// bodyTextNumber is the n in result_sources of a large result's own JSON. Such a result
// has an empty body, and is stored as a text, so that it too stays out of the writer lock.
const bodyTextNumber = 0

// preparedResult is a result that is encoded, and whose texts are in the run's spool.
type preparedResult struct {
	id    string
	body  []byte
	texts []textRef
}

// textRef is a row of result_sources.
type textRef struct {
	n      int
	sha256 string
}

// prepareResult does all the work of storing a result that needs no writer lock.
func (s *Service) prepareResult(ctx context.Context, r record, outcome Outcome) (*preparedResult, error) {
	result := Result{
		ID:        store.NewID(),
		Query:     r.Query,
		CreatedAt: s.db.Now(),
		Report:    *outcome.Report,
		Diff:      outcome.Diff,
		Changes:   append([]change.Change{}, outcome.Changes...),
		SetAside:  append([]change.SetAside{}, outcome.SetAside...),
	}
	if r.lookoutID == nil {
		result.TaskID = r.ID
	} else {
		result.LookoutID = *r.lookoutID
		result.RunID = r.ID
	}
	body, err := json.Marshal(storedResult{Result: result, StoredOutline: &result.Outline})
	if err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}

	prepared := &preparedResult{id: result.ID, body: body}
	for _, source := range result.Sources {
		prepared.texts = append(prepared.texts, textRef{n: source.N, sha256: source.SHA256})
		if err := prepared.addScreenshot(ctx, outcome.spool, source); err != nil {
			return nil, err
		}
		text := source.FullText()
		if text == "" && source.SHA256 != textutil.SHA256("") {
			continue // the run has spooled it already
		}
		if err := outcome.spool.addTexts(ctx, encodeWhole(source.SHA256, []byte(text))); err != nil {
			return nil, err
		}
	}
	if len(body) < largeWrite {
		return prepared, nil
	}
	hash := textutil.SHA256(body)
	prepared.body = []byte{}
	prepared.texts = append(prepared.texts, textRef{n: bodyTextNumber, sha256: hash})
	return prepared, outcome.spool.addTexts(ctx, encodeWhole(hash, body))
}

func (p *preparedResult) insert(tx *store.Tx, account string) error {
	err := tx.Exec(`INSERT INTO results (id, account, body) VALUES ($1, $2, $3)`, p.id, account, p.body)
	if err != nil {
		return err
	}
	for _, text := range p.texts {
		err := tx.Exec(`INSERT INTO result_sources (result_id, n, sha256) VALUES ($1, $2, $3)`, p.id, text.n, text.sha256)
		if err != nil {
			return err
		}
	}
	return nil
}

// Result returns one of an account's results.
func (s *Service) Result(ctx context.Context, account, id string) (Result, error) {
	body, err := store.Value[[]byte](s.db.Reader(ctx),
		`SELECT body FROM results WHERE id = $1 AND account = $2`, id, account)
	if err != nil {
		return Result{}, store.OrNotFound(err, "result")
	}
	if len(body) == 0 {
		body, err = s.resultText(ctx, account, id, bodyTextNumber)
		if err != nil {
			return Result{}, store.OrNotFound(err, "result")
		}
	}
	var stored storedResult
	if err := json.Unmarshal(body, &stored); err != nil {
		return Result{}, fmt.Errorf("decoding result %s: %w", id, err)
	}
	if stored.SetAside == nil {
		stored.SetAside = []change.SetAside{}
	}
	if stored.StoredOutline == nil {
		stored.Outline = stored.LegacyOutline()
	} else {
		stored.Outline = *stored.StoredOutline
	}
	return stored.Result, nil
}

// ReuseReport returns the report of an earlier result, and keeps its texts for the run that is to give it again.
// It returns nil if they have been pruned.
func (s *Service) ReuseReport(ctx context.Context, spool *Spool, account, resultID string) (*report.Report, error) {
	result, err := s.Result(ctx, account, resultID)
	if notFound, ok := errors.AsType[*apierr.Error](err); ok && notFound.Kind == apierr.KindNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, source := range result.Sources {
		texts, err := storedTextAndBases(s.db.Reader(ctx), source.SHA256)
		if err == nil && source.ScreenshotSHA256 != "" {
			var screenshot []storedText
			screenshot, err = storedTextAndBases(s.db.Reader(ctx), source.ScreenshotSHA256)
			texts = append(texts, screenshot...)
		}
		if errors.Is(err, sql.ErrNoRows) {
			return nil, nil
		}
		if err == nil {
			err = spool.addTexts(ctx, texts...)
		}
		if err != nil {
			return nil, fmt.Errorf("keeping a text of result %s: %w", resultID, err)
		}
	}
	return &result.Report, nil
}

// SourceText returns the text of a result's source n, as it was read.
func (s *Service) SourceText(ctx context.Context, account, resultID string, n int) ([]byte, error) {
	if n > bodyTextNumber {
		text, err := s.resultText(ctx, account, resultID, n)
		if !errors.Is(err, sql.ErrNoRows) {
			return text, err
		}
	}
	if _, err := s.Result(ctx, account, resultID); err != nil {
		return nil, err
	}
	return nil, &apierr.Error{
		Kind:    apierr.KindNotFound,
		Message: "This result has no source with that number; its sources list them, from 1.",
	}
}

func (s *Service) resultText(ctx context.Context, account, resultID string, n int) ([]byte, error) {
	return store.Snapshot(ctx, s.db, func(q store.Querier) ([]byte, error) {
		hash, err := store.Value[string](q, `SELECT sha256 FROM results JOIN result_sources ON result_id = id
			WHERE id = $1 AND account = $2 AND n = $3`, resultID, account, n)
		if err != nil {
			return nil, err
		}
		return readText(q, hash)
	})
}
