package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"krawl/internal/adapter/notify"
	"krawl/internal/platform/apierr"
	"krawl/internal/service/delivery"
	"krawl/internal/service/lookout"
)

// testWait is how long the form waits to say what became of a test.
const testWait = 12 * time.Second

func destinationPrefix(row int) string { return fmt.Sprintf("destinations[%d].", row) }

func countDestinationRows(f *form) (rows int) {
	for f.Values.Has(destinationPrefix(rows) + "url") {
		rows++
	}
	return rows
}

func decodeDestination(f *form, row int) lookout.Destination {
	d, _ := decodeForm[lookout.Destination](f, destinationPrefix(row)) // it has only strings
	if address, err := mail.ParseAddress(d.URL); err == nil && !strings.Contains(d.URL, ":") {
		d.URL = "mailto:" + address.Address
	}
	if d.Format == "" {
		d.Format = lookout.DestinationFormat(notify.FormatFor(d.URL))
	}
	return d
}

// decodeDestinations also takes the empty rows out of the form, so that an error's index is that of its row.
func decodeDestinations(f *form) (all []lookout.Destination) {
	for row := range countDestinationRows(f) {
		if d := decodeDestination(f, row); d.URL != "" {
			all = append(all, d)
		}
	}
	maps.DeleteFunc(f.Values, func(name string, _ []string) bool { return strings.HasPrefix(name, "destinations[") })
	encodeDestinations(f.Values, all)
	return all
}

func encodeDestinations(values url.Values, all []lookout.Destination) {
	for row, d := range all {
		if string(d.Format) == notify.FormatFor(d.URL) {
			d.Format = ""
		}
		encode(values, destinationPrefix(row), d)
	}
}

func webhookFormatFor(url string) string {
	if format := notify.FormatOf(notify.FormatFor(url)); !format.OnlyDestination {
		return format.Name
	}
	return notify.DefaultFormat
}

func withFormats(f field, formats []*notify.Format) field {
	f = withChoice("", "By its address", f)
	for _, format := range formats {
		f = withChoice(format.Name, format.Label, f)
	}
	return f
}

// WebhookFormat is the input of that name.
func (v lookoutFormView) WebhookFormat() field {
	return withFormats(v.Form.Field("webhook_format", "Its format"), notify.WebhookFormats())
}

type destinationRow struct {
	Row                 int
	URL, Format, Digest field
	Tested              testOutcome
}

// Destinations are the form's rows, and an empty one if it has none or asked for one.
func (v lookoutFormView) Destinations() (rows []destinationRow) {
	count := countDestinationRows(v.Form)
	if count == 0 || v.Form.Values.Has("add") {
		count++
	}
	for row := range count {
		prefix := destinationPrefix(row)
		rows = append(rows, destinationRow{
			Row:    row,
			URL:    v.Form.Field(prefix+"url", "Address"),
			Format: withFormats(v.Form.Field(prefix+"format", "Kind"), notify.Formats()),
			Digest: v.Form.Field(prefix+"digest", "As a digest"),
		})
		if v.Tested.row == row {
			rows[row].Tested = v.Tested
		}
	}
	return rows
}

// testOutcome is what became of a test. The zero value is that of none.
type testOutcome struct {
	Text, DeliveryID string
	HasArrived       bool
	row              int
}

func (r *request) testDestination() error {
	row, _ := strconv.Atoi(r.form.Value("test"))
	field := destinationPrefix(row) + "url"
	d := decodeDestination(r.form, row)
	if d.URL == "" {
		return apierr.Invalid(field, "give an address to test")
	}
	to := delivery.Target{URL: d.URL, Format: string(d.Format), Account: r.account, IsDestination: true}
	id, err := r.Deliveries.TestTarget(r.once(), r.account, field, to)
	if apiErr, ok := errors.AsType[*apierr.Error](err); ok {
		return apierr.Invalid(field, "%s", refusalSentence(apiErr))
	}
	if err != nil {
		return err
	}
	outcome, err := r.awaitTest(id)
	if err != nil {
		return err
	}
	outcome.row = row
	return r.showLookoutFormWith(lookoutFormView{Tested: outcome})
}

func (r *request) awaitTest(id string) (testOutcome, error) {
	ctx, cancel := context.WithTimeout(r.ctx, testWait)
	defer cancel()
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		d, err := r.Deliveries.Delivery(r.ctx, r.account, id)
		switch {
		case err != nil:
			return testOutcome{}, err
		case d.Status == delivery.Delivered:
			return testOutcome{Text: "The test arrived.", DeliveryID: id, HasArrived: true}, nil
		case len(d.Attempts) > 0 && d.Attempts[0].Error != nil:
			return testOutcome{Text: "The test failed. " + plainSentence(*d.Attempts[0].Error), DeliveryID: id}, nil
		}
	}
	return testOutcome{Text: "The test has had no answer yet.", DeliveryID: id}, nil
}
