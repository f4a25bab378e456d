package lookout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"krawl/internal/adapter/fetch"
	"krawl/internal/platform/netguard"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// fieldPath captures the name and the index in a refused field, such as read.select[2].
var fieldPath = regexp.MustCompile(`^([\w.]+)(?:\[(\d+)\])?`)

// leaveOut takes a refused field out of an imported spec. It reports whether that changed anything.
func (s *Service) leaveOut(spec *Spec, field string) bool {
	path := fieldPath.FindStringSubmatch(field)
	if path == nil {
		return false
	}
	name := path[1]
	index, _ := strconv.Atoi(path[2])
	switch {
	case name == "urls":
		return path[2] != "" && standInFor(spec, index)
	case name == "schedule":
		slowest := "every " + timeutil.FormatDuration(max(s.config.MinInterval, time.Minute))
		if _, err := spec.parseSchedule(); err != nil {
			return unset(&spec.Schedule)
		}
		isOther := spec.Schedule != slowest
		spec.Schedule = slowest
		return isOther
	case name == "name":
		spec.Name = textutil.Short(spec.Name, maxNameChars-1)
		return spec.validateLabels() == nil || unset(&spec.Name)
	case strings.HasPrefix(name, "when"):
		return unset(&spec.When)
	case strings.HasPrefix(name, "read"):
		return leaveOutOfRead(spec, name, index)
	}
	return leaveOutPlain(spec, name, index)
}

// standInFor lets validation go on past a web address that the guard refuses.
func standInFor(spec *Spec, index int) bool {
	const standIn = "https://stand-in.invalid/"
	url := spec.URLs[index]
	isWeb := strings.HasPrefix(fetch.OriginOf(url), "http") && len(url) <= netguard.MaxURL
	if !isWeb || url == standIn {
		return false
	}
	spec.URLs = slices.Clone(spec.URLs)
	for i, other := range spec.URLs {
		if fetch.OriginOf(other) == fetch.OriginOf(url) {
			spec.URLs[i] = standIn
		}
	}
	return true
}

func leaveOutOfRead(spec *Spec, name string, index int) bool {
	switch name {
	case "read.select":
		return remove(&spec.Read.Select, index)
	case "read.exclude":
		return remove(&spec.Read.Exclude, index)
	case "read.wait_for":
		return unset(&spec.Read.WaitFor)
	case "read.headers":
		spec.Read.Headers = nil
		return true
	}
	return unset(&spec.Read)
}

func leaveOutPlain(spec *Spec, name string, index int) bool {
	switch name {
	case "ignore":
		return remove(&spec.Ignore, index)
	case "always":
		return remove(&spec.Always, index)
	case "tags":
		return remove(&spec.Tags, index)
	case "sources":
		return remove(&spec.Sources, index)
	case "destinations":
		return remove(&spec.Destinations, index)
	case "timezone":
		return unset(&spec.Timezone)
	case "model":
		return unset(&spec.Model)
	case "output_schema":
		spec.OutputSchema = nil
		return true
	case "webhook_url":
		spec.Format = ""
		return unset(&spec.WebhookURL)
	}
	return false
}

func unset[T comparable](field *T) (wasSet bool) {
	var zero T
	wasSet = *field != zero
	*field = zero
	return wasSet
}

func remove[T any](list *[]T, index int) (wasThere bool) {
	if index >= len(*list) {
		return false
	}
	*list = slices.Delete(slices.Clone(*list), index, index+1)
	return true
}
