// Package pattern matches text with a user's list of phrases and /regular expressions/.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// The most patterns in a list, and bytes in one.
const (
	MaxPatterns = 100
	MaxBytes    = 500
)

// List matches what any of its patterns does. The zero value matches nothing.
type List []*regexp.Regexp

// Error says which pattern of a list is wrong.
type Error struct {
	Index int
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }

// Compile reads each entry as a regular expression if it is between slashes, with or without an
// "i" after them, and otherwise as a phrase. A phrase matches in any letter case and spacing.
func Compile(entries []string) (List, error) {
	if len(entries) > MaxPatterns {
		return nil, &Error{Index: MaxPatterns, Err: fmt.Errorf("a list may have %d entries", MaxPatterns)}
	}
	var list List
	for i, entry := range entries {
		compiled, err := compile(strings.TrimSpace(entry))
		if err != nil {
			return nil, &Error{Index: i, Err: err}
		}
		list = append(list, compiled)
	}
	return list, nil
}

var expression = regexp.MustCompile(`(?s)^/(.+)/(i?)$`)

func compile(entry string) (*regexp.Regexp, error) {
	if len(entry) > MaxBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", MaxBytes)
	}
	words := strings.Fields(regexp.QuoteMeta(entry))
	source := `(?i)` + strings.Join(words, `\s+`)
	if match := expression.FindStringSubmatch(entry); match != nil {
		source = "(?" + match[2] + ":" + match[1] + ")"
	}
	compiled, err := regexp.Compile(source)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("it is not a regular expression in RE2's syntax: %s", bad.Code)
	}
	if err != nil {
		return nil, err
	}
	if entry == "" {
		return nil, errors.New("it is empty, and so would match every line")
	}
	return compiled, nil
}

// Matches reports whether a pattern matches one of the texts that are not empty.
func (l List) Matches(texts ...string) bool {
	return slices.ContainsFunc(l, func(p *regexp.Regexp) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return text != "" && p.MatchString(text) })
	})
}

// Covers reports whether a pattern matches the whole of one of the texts.
func (l List) Covers(texts ...string) bool {
	return slices.ContainsFunc(l, func(p *regexp.Regexp) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return text != "" && p.FindString(text) == text })
	})
}
