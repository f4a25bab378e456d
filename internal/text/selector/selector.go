// Package selector picks parts of a page by CSS, XPath or JSONPath.
package selector

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/antchfx/xpath"
	"github.com/theory/jsonpath"
)

// The most selectors in a list, and bytes in one.
const (
	MaxSelectors = 50
	MaxBytes     = 500
)

// timeLimit is how long all of a Set may take on one page.
const timeLimit = 2 * time.Second

// ErrNoMatch reports a page of which a Set selects nothing.
var ErrNoMatch = errors.New("no selector in read.select matches anything on the page")

var errTooSlow = fmt.Errorf("the selectors need more than %s on this page; use simpler ones", timeLimit)

// Set is what to keep of a page, and what to leave out of that. It is safe for concurrent use.
type Set struct {
	selects, excludes []selector
}

// selector has one of its three languages set.
type selector struct {
	text     string
	css      cascadia.SelectorGroup
	isXPath  bool // a compiled one has state, so it is compiled for each use
	jsonPath *jsonpath.Path
}

// Error says which selector is wrong.
type Error struct {
	List  string // "select" or "exclude"
	Index int
	Err   error
}

func (e *Error) Error() string { return e.Err.Error() }

// Compile returns nil if both lists are empty. Its error is an *Error.
func Compile(selects, excludes []string) (*Set, error) {
	if len(selects)+len(excludes) == 0 {
		return nil, nil
	}
	kept, err := compileList("select", selects)
	if err != nil {
		return nil, err
	}
	dropped, err := compileList("exclude", excludes)
	if err != nil {
		return nil, err
	}
	return &Set{selects: kept, excludes: dropped}, nil
}

// Selects reports whether the set names parts to keep, and not only parts to leave out. s may be nil.
func (s *Set) Selects() bool { return s != nil && len(s.selects) > 0 }

func compileList(name string, texts []string) ([]selector, error) {
	if len(texts) > MaxSelectors {
		return nil, &Error{List: name, Index: MaxSelectors, Err: fmt.Errorf("a list may have %d", MaxSelectors)}
	}
	var list []selector
	for i, text := range texts {
		compiled, err := compile(strings.TrimSpace(text))
		if err != nil {
			return nil, &Error{List: name, Index: i, Err: err}
		}
		list = append(list, compiled)
	}
	return list, nil
}

func compile(text string) (s selector, err error) {
	s.text = text
	switch {
	case text == "" || len(text) > MaxBytes:
		return s, fmt.Errorf("it must have 1 to %d bytes", MaxBytes)
	case text[0] == '$':
		s.jsonPath, err = compileJSONPath(text)
	case text[0] == '/' || text[0] == '(':
		s.isXPath = true
		if _, err = xpath.Compile(text); err != nil {
			err = fmt.Errorf("it is not XPath 1.0: %w", err)
		}
	default:
		s.css, err = compileCSS(text)
	}
	return s, err
}

// CheckCSS refuses what is not a CSS selector.
func CheckCSS(text string) error {
	_, err := compileCSS(text)
	return err
}

func compileCSS(text string) (cascadia.SelectorGroup, error) {
	group, err := cascadia.ParseGroup(text)
	if err != nil {
		return nil, fmt.Errorf("it is not a CSS selector: %w", err)
	}
	return group, nil
}

// pick runs a list of selectors. It returns all that they match, and those of them that match nothing.
func pick[N comparable](list []selector, find func(selector) ([]N, error)) (map[N]bool, []string, error) {
	picked := map[N]bool{}
	var unmatched []string
	for _, s := range list {
		found, err := find(s)
		if err != nil {
			return nil, nil, err
		}
		if len(found) == 0 {
			unmatched = append(unmatched, s.text)
		}
		for _, node := range found {
			picked[node] = true
		}
	}
	return picked, unmatched, nil
}

// matches is what a Set picks of one page.
type matches[N comparable] struct {
	selected, excluded map[N]bool
	// unmatched are the selectors in select that match nothing.
	unmatched []string
}

func match[N comparable](s *Set, find func(selector) ([]N, error)) (m matches[N], err error) {
	m.selected, m.unmatched, err = pick(s.selects, find)
	if err != nil {
		return m, err
	}
	if s.Selects() && len(m.selected) == 0 {
		return m, ErrNoMatch
	}
	m.excluded, _, err = pick(s.excludes, find)
	return m, err
}
