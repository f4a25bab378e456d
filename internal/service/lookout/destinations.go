package lookout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/schedule"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/store"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/delivery"
	"krawl/webhook"
)

const maxDestinations = 10

// Destination is a place that a lookout tells, besides its webhook_url.
type Destination struct {
	URL    string            `json:"url" doc:"A webhook, a chat service's URL, or mailto: and one address."`
	Format DestinationFormat `json:"format,omitempty" doc:"krawl by default, or email for a mailto: URL."`
	Digest string            `json:"digest,omitempty" doc:"A schedule. The changes of all lookouts that name this destination then go as one message."`
}

// DestinationFormat is how a destination's messages are written.
type DestinationFormat string

// Choices implements fields.Enum.
func (DestinationFormat) Choices() []string { return notify.NamesOf(notify.Formats()) }

func (d Destination) target(account string) delivery.Target {
	format := cmp.Or(string(d.Format), notify.DefaultFormat)
	if d.Format == "" && notify.IsMailto(d.URL) {
		format = notify.EmailFormat
	}
	return delivery.Target{URL: strings.TrimSpace(d.URL), Format: format, Account: account, IsDestination: true}
}

// validateDestinations passes over those that an edit leaves as they were, and fills in the others' formats.
func (s *Service) validateDestinations(ctx context.Context, account string, spec, before *Spec) error {
	if len(spec.Destinations) > maxDestinations {
		return apierr.Invalid("destinations", "there are %d; give at most %d", len(spec.Destinations), maxDestinations)
	}
	for i, d := range spec.Destinations {
		field := fmt.Sprintf("destinations[%d]", i)
		to := d.target(account)
		d.URL = to.URL
		d.Format = DestinationFormat(to.Format)
		spec.Destinations[i] = d
		isSame := func(other Destination) bool { return other.URL == d.URL && (other.Digest == "") == (d.Digest == "") }
		if slices.ContainsFunc(spec.Destinations[:i], isSame) || d.URL == spec.WebhookURL && d.Digest == "" {
			return apierr.Invalid(field+".url", "the lookout sends there already")
		}
		if before != nil && slices.Contains(before.Destinations, d) {
			continue
		}
		if !slices.Contains(d.Format.Choices(), to.Format) {
			return apierr.Invalid(field+".format", "it must be one of %s", strings.Join(d.Format.Choices(), ", "))
		}
		if err := s.deliveries.CheckTarget(ctx, field+".url", to); err != nil {
			return err
		}
		_, err := schedule.Parse(cmp.Or(d.Digest, "daily"), "UTC")
		if bad, ok := errors.AsType[*apierr.Error](err); ok {
			return apierr.Invalid(field+".digest", "%s", bad.Message)
		}
	}
	return nil
}

// bindDestinations makes their endpoints.
func (s *Service) bindDestinations(tx *store.Tx, account string, spec Spec) error {
	for _, d := range spec.Destinations {
		if _, err := s.deliveries.Bind(tx, account, d.target(account)); err != nil {
			return err
		}
	}
	return nil
}

// indexDestinations lets an endpoint find the lookouts that send to it.
func (r *record) indexDestinations(tx *store.Tx) error {
	if err := tx.Exec(`DELETE FROM lookout_destinations WHERE lookout_id = $1`, r.id); err != nil {
		return err
	}
	for _, d := range r.spec.Destinations {
		for _, pattern := range delivery.URLDigests(d.URL) {
			err := tx.Exec(`INSERT INTO lookout_destinations (lookout_id, account, pattern_sha256) VALUES ($1, $2, $3)
				ON CONFLICT DO NOTHING`, r.id, r.account, pattern)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Tell implements run.LookoutRunner. It goes by the destinations as they are now.
func (s *Service) Tell(tx *store.Tx, account string, event webhook.Event, notable bool) error {
	r, err := s.load(tx, account, event.LookoutID)
	if err != nil {
		return err
	}
	spec := r.spec.withDefaults()
	for _, d := range spec.Destinations {
		to := d.target(account)
		told := event
		forPeople := notify.FormatOf(to.Format).ForPeople
		if forPeople {
			told.Query = secret.MaskText(spec.Title())
		}
		wantsAll := !forPeople && d.Digest == "" && r.spec.Notify != notifyChanges
		switch {
		case d.Digest != "" && event.HasChanges:
			err = s.deliveries.Hold(tx, account, to, told, nextDigest(d, spec.Timezone, tx.Now))
		case notable || wantsAll:
			err = s.deliveries.Emit(tx, account, to, told)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nextDigest is the same for all lookouts with one destination, schedule and time zone.
func nextDigest(d Destination, zone string, now timeutil.Time) timeutil.Time {
	times, err := schedule.Parse(d.Digest, zone)
	if err != nil {
		return now // its time zone has left the system's database
	}
	aMonday := time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)
	return timeutil.At(times.Next(now.Std(), aMonday, d.URL))
}

// sendsTo lists the URLs of the spec's webhook and destinations.
func (s Spec) sendsTo() (urls []string) {
	if s.WebhookURL != "" {
		urls = append(urls, s.WebhookURL)
	}
	for _, d := range s.Destinations {
		urls = append(urls, d.URL)
	}
	return urls
}
