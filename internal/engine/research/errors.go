package research

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/engine/report"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
)

// Error ends a run that has nothing to report.
type Error struct {
	Code   string
	Detail string // a sentence for a person
}

// The codes of an Error, as events name them.
const (
	NoEvidence         = "no_evidence"
	SourcesUnavailable = "sources_unavailable"
	ModelUnavailable   = "model_unavailable"
)

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// maxFailuresNamed is how many failures an error's detail spells out.
const maxFailuresNamed = 3

// UnavailableError returns the error of a run that could read nothing.
func (c *Collection) UnavailableError() error {
	const noSource = "there is no source to search; start the server with --docs and a folder, or give urls to read"
	reason := cmp.Or(describeFailures(c.progress.failures), noSource)
	return &Error{Code: SourcesUnavailable, Detail: "Nothing could be read: " + reason + "."}
}

// noEvidenceError returns the error of a run without findings. It tells "nothing there" from "could not look".
func (c *Collection) noEvidenceError() error {
	if c.couldNotLook() {
		return c.UnavailableError()
	}
	detail := fmt.Sprintf("Nothing in %s answers “%s”; try other words, or add sources that cover it.",
		strings.Join(c.placesSearched(), " or "), textutil.Short(c.req.Query, 200))
	if c.hits > 0 && c.progress.usage.SourcesRead == 0 && c.stepsLeft() < 1 {
		detail = fmt.Sprintf("The search had %s, but a depth of %d left no step for reading; raise depth.",
			textutil.Count(c.hits, "hit"), c.req.depth())
	}
	if failures := describeFailures(c.progress.failures); failures != "" {
		detail += " Also, " + failures + "."
	}
	for _, failure := range c.progress.failures {
		if failure.Tool == toolModels {
			detail += " Only the question's own words were looked for: " + strings.TrimSuffix(failure.Error, ".") + "."
		}
	}
	return &Error{Code: NoEvidence, Detail: detail}
}

// couldNotLook reports whether the run read nothing, and either no search worked or every hit failed.
func (c *Collection) couldNotLook() bool {
	if c.progress.usage.SourcesRead > 0 {
		return false
	}
	isFailedHit := func(f report.Failure) bool { return !f.URL.IsZero() && f.Tool != toolURL }
	return len(c.searched) == 0 || slices.ContainsFunc(c.progress.failures, isFailedHit)
}

func (c *Collection) placesSearched() []string {
	var places []string
	for _, source := range c.searched {
		place := source.Name()
		if corpus, ok := source.(Corpus); ok {
			place += " (" + textutil.Count(corpus.Len(), "document") + ")"
		}
		places = append(places, place)
	}
	switch urls := c.req.URLs; {
	case len(urls) == 1:
		places = append(places, textutil.Short(secret.Mask(urls[0]).String(), 200))
	case len(urls) > 1:
		places = append(places, fmt.Sprintf("the %d urls given", len(urls)))
	}
	return places
}

// isOfSource reports whether a failure is a source's, and not that of the LLM or the local models.
func isOfSource(failure report.Failure) bool {
	return failure.Tool != toolLLM && failure.Tool != toolModels
}

// describeFailures says which sources could not be used, and why. It is empty if all could.
func describeFailures(failures []report.Failure) string {
	var reasons []string
	for _, failure := range failures {
		if !isOfSource(failure) {
			continue
		}
		what := textutil.Short(cmp.Or(failure.URL.String(), failure.Tool), 200)
		reasons = append(reasons, what+": "+strings.TrimSuffix(failure.Error, "."))
	}
	if len(reasons) == 0 {
		return ""
	}
	named := reasons[:min(len(reasons), maxFailuresNamed)]
	return fmt.Sprintf("%s could not be used (%s)", textutil.Count(len(reasons), "source"), strings.Join(named, "; "))
}

var errPanic = errors.New("internal error")

// recoverPanic turns a panic into an error. In a goroutine that this package started, no caller could recover it.
func recoverPanic(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", errPanic, p)
		}
	}()
	return work()
}
