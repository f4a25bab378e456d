package lookout

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/platform/timeutil"
)

// validate rejects a bad spec, and puts a good one in its stored form. before is nil for a new lookout.
// What an edit leaves as it was is not validated again, so that a lookout can always be paused.
func (s *Service) validate(ctx context.Context, account string, spec, before *Spec) error {
	// One that has been searching the server's defaults goes on with those.
	if before == nil || len(before.Sources)+len(before.URLs) > 0 {
		if err := s.engine.FixSources(ctx, account, &spec.Request.Request); err != nil {
			return err
		}
	}
	if at := slices.Index(spec.Sources, research.ToolMemory); at >= 0 {
		return apierr.Invalid(fmt.Sprintf("sources[%d]", at), "a lookout cannot watch memory, which its own runs fill")
	}
	if before == nil || !reflect.DeepEqual(spec.Request, before.Request) {
		if err := s.checkRequest(ctx, account, spec); err != nil {
			return err
		}
	}
	if err := spec.validateOptions(before, s.config.MinInterval); err != nil {
		return err
	}
	return s.validateDestinations(ctx, account, spec, before)
}

// checkRequest lets a lookout that only reads its urls do without a query.
func (s *Service) checkRequest(ctx context.Context, account string, spec *Spec) error {
	if spec.Query != "" || spec.searches() || spec.OutputSchema != nil {
		return s.runs.Check(ctx, account, &spec.Request)
	}
	spec.Query = "changes"
	defer func() { spec.Query = "" }()
	return s.runs.Check(ctx, account, &spec.Request)
}

const (
	maxNameChars = 200
	maxTags      = 20
	maxTagChars  = 50
)

func (s Spec) validateLabels() error {
	isBad := func(text string, maxChars int) bool {
		return utf8.RuneCountInString(text) > maxChars || strings.ContainsFunc(text, unicode.IsControl)
	}
	if isBad(s.Name, maxNameChars) {
		return apierr.Invalid("name", "it must be one line of at most %d characters", maxNameChars)
	}
	if len(s.Tags) > maxTags {
		return apierr.Invalid("tags", "there are %d; give at most %d", len(s.Tags), maxTags)
	}
	for i, tag := range s.Tags {
		if isBad(tag, maxTagChars) || strings.TrimSpace(tag) == "" {
			return apierr.Invalid(fmt.Sprintf("tags[%d]", i), "it must be one line of 1 to %d characters", maxTagChars)
		}
	}
	return nil
}

func (s Spec) validateOptions(before *Spec, minInterval time.Duration) error {
	for _, field := range fields.Of[Options]() {
		if !field.IsValid(&s.Options) {
			return apierr.Invalid(field.Name, "it must be one of %s", strings.Join(field.Choices, ", "))
		}
	}
	webhookChanged := before == nil || s.webhook() != before.webhook()
	if webhookChanged && s.Format.forPeople() && s.WebhookURL == "" {
		return apierr.Invalid("webhook_url",
			"the webhook_format %s needs a URL to post to; give one, or leave the format out", s.Format)
	}
	if s.Watch != "" && s.Watch != relevant && len(s.URLs) == 0 {
		return apierr.Invalid("watch", "%s needs urls to watch; give some, or use relevant", s.Watch)
	}
	if s.Watch == relevant && s.Query == "" {
		return apierr.Invalid("watch", "relevant needs a query; give one, or use everything")
	}
	if _, _, err := s.patterns(); err != nil {
		return err
	}
	if _, err := condition.Compile(s.When); err != nil {
		return err
	}
	if err := s.validateLabels(); err != nil {
		return err
	}
	if before != nil && s.sameSchedule(*before) {
		return nil
	}
	return s.validateSchedule(minInterval)
}

func (s Spec) validateSchedule(minInterval time.Duration) error {
	times, err := s.parseSchedule()
	if err != nil {
		return err
	}
	if times.Shortest() < minInterval {
		return apierr.Invalid("schedule",
			`its runs are %s apart, and the server's --lookout-min-interval is %s; try "every %[2]s"`,
			timeutil.FormatDuration(times.Shortest()), timeutil.FormatDuration(minInterval.Round(time.Millisecond)))
	}
	return nil
}
