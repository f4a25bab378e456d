package lookout

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"krawl/internal/adapter/fetch"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/run"
)

// The values of Lookout.Health.
const (
	healthOK      = "ok"
	healthWarning = "warning"
	healthFailing = "failing"
)

// maxWarnings bounds those that a lookout keeps of its sources.
const maxWarnings = 20

// warningsOf says what the lookout cannot see of a page that it has read. Each goes after the page's URL.
func (s *sourceChecker) warningsOf(ctx context.Context, page *fetch.Page, facts []string) (warnings []string) {
	if !s.source.IsRequestedURL() {
		return nil
	}
	if page.RenderError != nil {
		warnings = append(warnings, "has a part that its scripts draw, which is not watched: "+page.RenderError.Error())
	} else if page.Document.NeedsScripts && !page.Rendered {
		warnings = append(warnings, "has a part that its scripts draw, which is not watched")
	}
	// Of a site's many pages, each may well have only some of the parts.
	if len(page.Document.Unmatched) > 0 && s.source.Via == "" {
		warnings = append(warnings, "has nothing that matches "+strings.Join(page.Document.Unmatched, " or "))
	}
	if len(page.MissingFrames) > 0 {
		warnings = append(warnings, "has a frame that is not watched, since "+page.MissingFrames[0].Err.Error())
	}
	if !s.check.watchesAll(s.source.SourceRef) && len(facts) == 0 && !s.watchesAnything(ctx, page.Document) {
		warnings = append(warnings, "has nothing that bears on the query, so nothing on it is watched; "+
			"reword the query, or set watch to everything")
	}
	return warnings
}

// warnings lists what is wrong with a run's sources, in sentences. failedSearches are the names of services.
func (c *check) warnings(failedSearches []string) []string {
	warnings := []string{}
	for _, source := range c.sources {
		url := textutil.Short(secret.Mask(source.URL).String(), 200)
		switch {
		case source.dropped || !source.isWatched():
		case source.Failure != "":
			warnings = append(warnings, url+" is not being checked: "+strings.TrimSuffix(source.Failure, ".")+".")
		default:
			for _, warning := range source.Warnings {
				warnings = append(warnings, url+" "+warning+".")
			}
		}
	}
	for _, name := range failedSearches {
		warnings = append(warnings, name+" could not be searched.")
	}
	if more := len(warnings) - maxWarnings; more > 0 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("There are %d more like these.", more))
	}
	return warnings
}

func saveWarnings(tx *store.Tx, lookoutID string, warnings []string) error {
	encoded, err := json.Marshal(warnings)
	if err != nil {
		return fmt.Errorf("encoding the lookout's warnings: %w", err)
	}
	return tx.Exec(`UPDATE lookouts SET warnings = $2 WHERE id = $1`, lookoutID, string(encoded))
}

// describer makes an account's lookouts into resources. It asks about each webhook once.
type describer struct {
	service  *Service
	q        store.Querier
	troubles map[string]string // by webhook URL
}

func (s *Service) newDescriber(q store.Querier) *describer {
	return &describer{service: s, q: q, troubles: map[string]string{}}
}

func (d *describer) describe(r record) (Lookout, error) {
	l := r.resource()
	for _, url := range r.spec.sendsTo() {
		trouble, isKnown := d.troubles[url]
		if !isKnown {
			var err error
			trouble, err = d.service.deliveries.Trouble(d.q, r.account, url)
			if err != nil {
				return Lookout{}, fmt.Errorf("looking at the endpoint of lookout %s: %w", r.id, err)
			}
			d.troubles[url] = trouble
		}
		if trouble != "" {
			l.Warnings = append(l.Warnings, "Its alerts are not arriving. "+trouble)
		}
	}
	switch {
	case l.LastError != nil && !run.IsCancelled(*l.LastError):
		l.Health = healthFailing
	case len(l.Warnings) > 0:
		l.Health = healthWarning
	default:
		l.Health = healthOK
	}
	return l, nil
}
