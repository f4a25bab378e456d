package run

import (
	"encoding/json"

	"krawl/webhook"
)

const (
	// maxEventBytes is the size that an event's body stays under.
	maxEventBytes = 64 << 10
	// maxEntryChars is how much of one entry a truncated event keeps.
	maxEntryChars = 1000
)

// truncateEvent cuts the lists of a diff that makes its event too large. The lists
// take turns, so a flood of one kind does not hide the others.
func truncateEvent(event webhook.Event) webhook.Event {
	full := event.Diff
	// The first test spares encoding a huge diff, since this runs under the writer lock.
	if full == nil || (textBytes(full) < maxEventBytes && encodedSize(event) < maxEventBytes) {
		return event
	}
	cut := &webhook.Diff{
		HasChanges:       full.HasChanges,
		Summary:          shortenEntry(full.Summary),
		SetAside:         full.SetAside,
		Truncated:        true,
		NewFindings:      []string{},
		RemovedClaims:    []string{},
		ChangedData:      []webhook.ChangedValue{},
		UncheckedSources: []string{},
	}
	event.Diff = cut
	free := maxEventBytes - encodedSize(event)
	for i := 0; ; i++ {
		before := free
		free -= copyEntry(&cut.ChangedData, full.ChangedData, i, free, shortenValue)
		free -= copyEntry(&cut.NewFindings, full.NewFindings, i, free, shortenEntry)
		free -= copyEntry(&cut.RemovedClaims, full.RemovedClaims, i, free, shortenEntry)
		free -= copyEntry(&cut.UncheckedSources, full.UncheckedSources, i, free, func(url string) string { return url })
		if free == before {
			return event
		}
	}
}

// copyEntry appends entry i of a list to cut, if cut has all earlier ones and it fits
// in free bytes. It returns the bytes that it used.
func copyEntry[T any](cut *[]T, list []T, i, free int, shorten func(T) T) int {
	if i >= len(list) || i != len(*cut) {
		return 0
	}
	entry := shorten(list[i])
	encoded, _ := json.Marshal(entry) // strings always encode
	size := len(encoded) + len(",")
	if size >= free {
		return 0
	}
	*cut = append(*cut, entry)
	return size
}

// textBytes is a lower bound on the encoded size of a diff.
func textBytes(diff *webhook.Diff) int {
	total := 0
	for _, value := range diff.ChangedData {
		total += len(value.Field) + len(value.Old) + len(value.New)
	}
	for _, finding := range diff.NewFindings {
		total += len(finding)
	}
	for _, claim := range diff.RemovedClaims {
		total += len(claim)
	}
	return total
}

func encodedSize(event webhook.Event) int {
	const idAndTime = 256          // which the outbox adds
	body, _ := event.MarshalJSON() // its fields always encode
	return len(body) + idAndTime
}

func shortenEntry(text string) string { return firstChars(text, maxEntryChars) }

func shortenValue(value webhook.ChangedValue) webhook.ChangedValue {
	value.Field = shortenEntry(value.Field)
	value.Old = shortenEntry(value.Old)
	value.New = shortenEntry(value.New)
	return value
}

func firstChars(text string, n int) string {
	for offset := range text {
		if n == 0 {
			return text[:offset]
		}
		n--
	}
	return text
}
