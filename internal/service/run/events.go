package run

import (
	"slices"

	"krawl/internal/engine/change"
	"krawl/internal/platform/store"
	"krawl/webhook"
)

const (
	// stepsPerProgressEvent is how many steps lie between two progress events.
	stepsPerProgressEvent = 5
	previewChars          = 500
)

// News is what is known of a run's final event, besides its fields.
type News struct {
	Notable bool
	URLs    []string
}

// emit puts one of r's events in the outbox, adding the fields that name r.
func (s *Service) emit(tx *store.Tx, r *record, event webhook.Event) error {
	return s.emitNews(tx, r, event, News{})
}

// emitNews is emit for any event of a lookout's run, which also goes to the lookout's destinations.
func (s *Service) emitNews(tx *store.Tx, r *record, event webhook.Event, news News) error {
	if r.webhook.URL == "" && !r.hasDestinations {
		return nil
	}
	if string(r.Metadata) != "{}" {
		event.Metadata = r.Metadata
	}
	if r.BatchID != nil {
		event.BatchID = *r.BatchID
	}
	if r.lookoutID == nil {
		event.TaskID = r.ID
	} else {
		event.LookoutID = *r.lookoutID
		event.RunID = r.ID
		event.RunNumber = r.number
		event.Query = r.Query
	}
	if r.webhook.URL != "" && (!r.onlyChanges || news.Notable) {
		if err := s.deliveries.Emit(tx, r.account, r.webhook, truncateEvent(event)); err != nil {
			return err
		}
	}
	if !r.hasDestinations {
		return nil
	}
	event.URLs = news.URLs
	return s.lookouts.Tell(tx, r.account, truncateEvent(event), news.Notable)
}

// changedURLs lists the first few pages that have changes, as far as they fit an event.
func changedURLs(changes []change.Change) (urls []string) {
	const maxURLs, maxURLBytes = 10, 500
	for _, c := range changes {
		url := c.URL.String()
		if len(urls) < maxURLs && len(url) < maxURLBytes && !slices.Contains(urls, url) {
			urls = append(urls, url)
		}
	}
	return urls
}

// finalEvent returns the event for a run that has ended.
func finalEvent(r *record, outcome Outcome) webhook.Event {
	if r.Status != Completed {
		return webhook.Event{
			Type:           webhook.Error,
			Error:          outcome.Code,
			Detail:         outcome.Detail,
			StepsCompleted: r.StepsCompleted,
		}
	}
	event := webhook.Event{Type: webhook.Completed, Query: r.Query, ResultID: *r.ResultID}
	if r.lookoutID == nil {
		event.Confidence = string(r.Confidence)
	}
	if outcome.Diff != nil {
		event.HasChanges = outcome.Diff.HasChanges
		event.Diff = outcome.Diff
		event.ResultPreview = firstChars(outcome.Report.Markdown, previewChars)
	}
	return event
}

// emitsProgress reports whether r emits more than its final event.
func (r *record) emitsProgress() bool {
	return r.lookoutID != nil && (!r.onlyChanges || r.hasDestinations)
}

// countStep adds one to r's count of steps, and emits progress if that is due.
func (s *Service) countStep(tx *store.Tx, r *record) error {
	r.StepsCompleted++
	if !r.emitsProgress() || r.StepsCompleted%stepsPerProgressEvent != 0 {
		return nil
	}
	return s.emit(tx, r, webhook.Event{Type: webhook.Progress, StepsCompleted: r.StepsCompleted})
}
