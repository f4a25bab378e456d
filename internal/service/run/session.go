package run

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
)

const (
	// maxLookBack is how many earlier tasks a follow-up is read with.
	maxLookBack = 12
	// maxSessionPages is how many of the pages that the last answer cited are read again.
	maxSessionPages = 5
)

// inSession is the condition on the tasks of session $1.
const inSession = `(id = $1 OR session_id = $1)`

// sessionOf returns the session of an account's task. The id of a first task that was pruned still names its session.
func sessionOf(q store.Querier, account, id string) (string, error) {
	return store.Value[string](q, `SELECT coalesce(session_id, id) FROM runs
		WHERE `+inSession+` AND account = $2 AND lookout_id IS NULL LIMIT 1`, strings.ToLower(id), account)
}

// joinSession gives a request its session's own id and, unless it names its own, the sources of the latest task there.
func joinSession(q store.Querier, account string, req *TaskRequest) (err error) {
	req.SessionID, err = sessionOf(q, account, req.SessionID)
	if errors.Is(err, sql.ErrNoRows) {
		return apierr.New(apierr.KindNotFound,
			"There is no task with the id in session_id; check it and the API key, or leave it out.")
	}
	if err != nil || len(req.URLs) > 0 || len(req.Sources) > 0 || req.Files != nil {
		return err
	}
	latest, err := store.One(q, (*record).fields,
		selectRun+` WHERE `+inSession+` ORDER BY id DESC LIMIT 1`, req.SessionID)
	if err != nil {
		return err
	}
	earlier, err := latest.decodeRequest()
	if err != nil {
		return err
	}
	req.inherits = true
	req.URLs = earlier.URLs
	req.Sources = earlier.Sources
	req.Attachment = earlier.Attachment
	req.Read = cmp.Or(req.Read, earlier.Read)
	req.SourcePolicy = cmp.Or(req.SourcePolicy, earlier.SourcePolicy)
	return nil
}

func (r *record) decodeRequest() (storedRequest, error) {
	var request storedRequest
	if err := json.Unmarshal(r.request, &request); err != nil {
		return request, fmt.Errorf("decoding the request of task %s: %w", r.ID, err)
	}
	if r.attachmentID != nil {
		request.Attachment = *r.attachmentID
	}
	return request, nil
}

// loadSession returns what went before a follow-up. It has the pages of an earlier answer only if it inherits those.
func (s *Service) loadSession(ctx context.Context, r record, inherits bool) (session research.Session, err error) {
	earlier, err := store.All(s.db.Reader(ctx), (*record).fields,
		selectRun+` WHERE `+inSession+` AND id < $2 ORDER BY id DESC LIMIT $3`, r.SessionID, r.ID, maxLookBack)
	if err != nil {
		return session, err
	}
	hasSubject := false
	for _, task := range earlier {
		if hasSubject && !inherits {
			break
		}
		request, err := task.decodeRequest()
		if err != nil {
			return session, err
		}
		// A question that has no answer, or none yet, leaves the subject as it was.
		changedSubject := false
		if task.ResultID != nil {
			result, err := s.Result(ctx, r.account, *task.ResultID)
			if err != nil {
				return session, err
			}
			changedSubject = !result.Outline.IsFollowUp
			if inherits {
				session.Pages = citedPages(result)
			}
		}
		if !hasSubject {
			session.Subject = slices.Insert(session.Subject, 0, task.Query)
		}
		hasSubject = hasSubject || changedSubject
		inherits = inherits && request.Inherits && task.ResultID == nil
	}
	return session, nil
}

// citedPages lists a result's first sources that can be read again on the web.
func citedPages(result Result) (urls []string) {
	for _, source := range result.Sources {
		url := source.URL.String()
		isPage := strings.HasPrefix(url, "http") && source.Tool != research.ToolMemory && !secret.IsMasked(url)
		if isPage && len(urls) < maxSessionPages {
			urls = append(urls, url)
		}
	}
	return urls
}

// Request returns what one of an account's tasks asked, without the values of its headers.
func (s *Service) Request(ctx context.Context, account, id string) (research.Request, error) {
	r, err := store.One(s.db.Reader(ctx), (*record).fields,
		selectRun+` WHERE id = $1 AND account = $2 AND lookout_id IS NULL`, id, account)
	if err != nil {
		return research.Request{}, store.OrNotFound(err, "task")
	}
	request, err := r.decodeRequest()
	for name := range request.Reading().Headers {
		request.Read.Headers[name] = secret.Placeholder
	}
	return request.Request, err
}

// AttachmentUse says whether any task, and whether an unfinished one, reads an Attachment.
func AttachmentUse(q store.Querier, id string) (isUsed, isBusy bool, err error) {
	statuses, err := store.Values[Status](q, `SELECT DISTINCT status FROM runs WHERE attachment_id = $1`, id)
	return len(statuses) > 0, slices.Contains(statuses, Queued) || slices.Contains(statuses, Running), err
}
