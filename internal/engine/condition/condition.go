// Package condition holds a lookout's changes to the tests of its when.
package condition

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"krawl/internal/engine/change"
	"krawl/internal/platform/apierr"
	"krawl/internal/text/pattern"
)

// When is the tests that a change must all pass to be told.
type When struct {
	Kinds        []string `json:"kinds,omitempty" doc:"Only changes of these kinds: new, removed or changed."`
	Below        *float64 `json:"below,omitempty" doc:"Only an amount whose new value is below this."`
	Above        *float64 `json:"above,omitempty" doc:"Only an amount whose new value is above this."`
	MovesPercent *float64 `json:"moves_percent,omitempty" doc:"Only an amount at least this many percent from the value last told."`
	Appears      string   `json:"appears,omitempty" doc:"A phrase or /regular expression/ that is in the new text and not the old."`
	Disappears   string   `json:"disappears,omitempty" doc:"One that is in the old text and not the new."`
}

// Test is a When, ready for use.
type Test struct {
	when                When
	appears, disappears pattern.List
}

// Compile returns nil for no tests, and an *apierr.Error for a bad one.
func Compile(when *When) (*Test, error) {
	if when == nil {
		return nil, nil
	}
	for i, kind := range when.Kinds {
		if !slices.Contains([]change.Kind{change.New, change.Removed, change.Changed}, change.Kind(kind)) {
			return nil, apierr.Invalid(fmt.Sprintf("when.kinds[%d]", i), "it must be new, removed or changed")
		}
	}
	if when.Below != nil && when.Above != nil && *when.Below <= *when.Above {
		return nil, apierr.Invalid("when.below",
			"no amount is both below %v and above %v; to hear of either, make two lookouts", *when.Below, *when.Above)
	}
	if when.MovesPercent != nil && *when.MovesPercent <= 0 {
		return nil, apierr.Invalid("when.moves_percent", "it must be above 0")
	}
	appears, err := compilePattern("when.appears", when.Appears)
	if err != nil {
		return nil, err
	}
	disappears, err := compilePattern("when.disappears", when.Disappears)
	return &Test{when: *when, appears: appears, disappears: disappears}, err
}

func compilePattern(field, text string) (pattern.List, error) {
	if text == "" {
		return nil, nil
	}
	list, err := pattern.Compile([]string{text})
	if bad, ok := errors.AsType[*pattern.Error](err); ok {
		return nil, apierr.Invalid(field, "%s", bad.Err)
	}
	return list, err
}

// Memory has, for each amount of one source whose latest move was held back, the value that was last
// told, or else the first that was seen. Its JSON is a stored format.
type Memory map[string]float64

// maxRemembered bounds a Memory. Past it, a move is told.
const maxRemembered = 2000

// An amount's key has its present value, so that two with one subject are kept apart.
func keyOf(c change.Change, number float64) string {
	return fmt.Sprintf("%s|%s|%s|%v", c.Subject, c.Field, c.Unit, number)
}

// Passes reports whether a change is to be told, and brings the memory up to date. isForced tells it in any case.
func (t *Test) Passes(c change.Change, memory Memory, isForced bool) bool {
	passes := t.passesKind(c) && t.passesLimits(c) && t.passesText(c)
	if t.when.MovesPercent == nil {
		return passes || isForced
	}
	if c.OldNumber == nil || c.NewNumber == nil {
		return isForced
	}
	reference, wasHeld := memory[keyOf(c, *c.OldNumber)]
	if !wasHeld {
		reference = *c.OldNumber
	}
	delete(memory, keyOf(c, *c.OldNumber))
	const roundingError = 1e-9
	move := math.Abs(*c.NewNumber - reference)
	isFarEnough := move > 0 && move*100 >= *t.when.MovesPercent*math.Abs(reference)*(1-roundingError)
	if isForced || passes && (isFarEnough || len(memory) >= maxRemembered) {
		return true
	}
	if len(memory) < maxRemembered {
		memory[keyOf(c, *c.NewNumber)] = reference
	}
	return false
}

func (t *Test) passesKind(c change.Change) bool {
	return len(t.when.Kinds) == 0 || slices.Contains(t.when.Kinds, string(c.Kind))
}

func (t *Test) passesLimits(c change.Change) bool {
	below, above := t.when.Below, t.when.Above
	if below == nil && above == nil {
		return true
	}
	return slices.ContainsFunc(c.NewAmounts(), func(amount float64) bool {
		return (below == nil || amount < *below) && (above == nil || amount > *above)
	})
}

func (t *Test) passesText(c change.Change) bool {
	// The values count too, since a row may have the words in another cell all along.
	older := []string{c.OldQuote, c.Old}
	newer := []string{c.NewQuote, c.New}
	isOnlyIn := func(list pattern.List, these, those []string) bool {
		return list == nil || list.Matches(these[0]) && !list.Matches(those[0]) ||
			list.Matches(these[1]) && !list.Matches(those[1])
	}
	return isOnlyIn(t.appears, newer, older) && isOnlyIn(t.disappears, older, newer)
}
