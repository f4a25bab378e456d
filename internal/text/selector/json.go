package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

var quoted = regexp.MustCompile(`'(\\.|[^'\\])*'|"(\\.|[^"\\])*"`)

// compileJSONPath refuses the expressions whose single steps can take more than linear time.
// The library cannot be cancelled, so time is checked only between steps.
func compileJSONPath(text string) (*jsonpath.Path, error) {
	path, err := jsonpath.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not JSONPath: %s", strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	for _, segment := range path.Query().Segments() {
		for _, s := range segment.Selectors() {
			_, isFilter := s.(*spec.FilterSelector)
			inside := quoted.ReplaceAllString(s.String(), "")
			if isFilter && (strings.Contains(inside, "$") || strings.Contains(inside, "..") || hasUnion(inside)) {
				return nil, errors.New("a filter may look only at its own item: it may not hold $, .. or a list in brackets")
			}
		}
	}
	return path, nil
}

var union = regexp.MustCompile(`\[[^\]]*,`)

func hasUnion(filter string) bool { return union.MatchString(filter) }

// JSON says which values of a decoded document a Set keeps. Each is named by its JSON Pointer.
func (s *Set) JSON(root any) (selected, excluded map[string]bool, unmatched []string, err error) {
	deadline := time.Now().Add(timeLimit)
	m, err := match(s, func(s selector) ([]string, error) {
		if s.jsonPath == nil {
			return nil, nil
		}
		return findPointers(s.jsonPath, root, deadline)
	})
	return m.selected, m.excluded, m.unmatched, err
}

// findPointers applies a path one selector at a time, and keeps each value once.
func findPointers(path *jsonpath.Path, root any, deadline time.Time) ([]string, error) {
	current := map[string]any{"": root}
	for _, segment := range path.Query().Segments() {
		next := map[string]any{}
		for _, s := range segment.Selectors() {
			step := spec.Child(s)
			if segment.IsDescendant() {
				step = spec.Descendant(s)
			}
			for pointer, value := range current {
				if time.Now().After(deadline) {
					return nil, errTooSlow
				}
				for _, found := range step.SelectLocated(value, root, nil) {
					next[pointer+found.Path.Pointer()] = found.Node
				}
			}
		}
		current = next
	}
	pointers := make([]string, 0, len(current))
	for pointer := range current {
		pointers = append(pointers, pointer)
	}
	return pointers, nil
}
