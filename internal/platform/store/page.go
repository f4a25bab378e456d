package store

import (
	"fmt"
	"strings"

	"krawl/internal/platform/textutil"

	"github.com/google/uuid"
)

// Paging picks a part of a list that is ordered newest first.
type Paging struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200" doc:"How many items to return."`
	Offset int    `query:"offset" minimum:"0" doc:"How many items to pass over."`
	Before string `query:"before" format:"uuid" doc:"Only items older than the one with this id."`
}

// Page is a part of a list.
type Page[T any] struct {
	Items   []T  `json:"items"`
	HasMore bool `json:"has_more"`
}

// Filter is a condition on a list, such as "status =", with the value that
// completes it. A Filter with no value is left out.
type Filter struct {
	Condition, Value string
	suffix           string // of the condition, after the value
}

var likeEscaper = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`, "\x00", "")

// Contains is the Filter of a column that holds a text. SQLite folds the case of ASCII letters only.
func Contains(column, text string) Filter {
	return Filter{
		Condition: "lower(" + column + ") LIKE lower(",
		Value:     "%" + likeEscaper.Replace(strings.ToValidUTF8(text, "")) + "%",
		suffix:    ") ESCAPE '!'",
	}
}

// ContainsLower is Contains for a column and a text that are in lower case already.
func ContainsLower(column, text string) Filter {
	filter := Contains(column, text)
	filter.Condition = column + " LIKE ("
	return filter
}

// HasWords returns the Filters of a column that holds each of some words.
func HasWords(column, words string) (filters []Filter) {
	const maxChars = 200
	for word := range strings.FieldsSeq(textutil.Cut(words, maxChars)) {
		filters = append(filters, Contains(column, word))
	}
	return filters
}

// List returns a page of the rows that query selects. query ends in a WHERE
// clause that uses $1 for owner, and the table has an id.
func List[T any](
	q Querier, fields func(*T) []any, query, owner string, paging Paging, filters ...Filter,
) (Page[T], error) {
	return ListBy(q, fields, query, owner, NewestFirst, paging, filters...)
}

// NewestFirst is the order of List.
const NewestFirst = "id DESC"

// ListBy is List in another order, which is SQL.
func ListBy[T any](
	q Querier, fields func(*T) []any, query, owner, order string, paging Paging, filters ...Filter,
) (Page[T], error) {
	var text strings.Builder
	text.WriteString(query)
	args := []any{owner}
	if id, err := uuid.Parse(paging.Before); err == nil {
		paging.Before = id.String() // it has other spellings
	}
	for _, filter := range append(filters, Filter{Condition: "id <", Value: paging.Before}) {
		if filter.Value != "" {
			args = append(args, filter.Value)
			fmt.Fprintf(&text, " AND %s $%d%s", filter.Condition, len(args), filter.suffix)
		}
	}
	fmt.Fprintf(&text, " ORDER BY %s LIMIT $%d OFFSET $%d", order, len(args)+1, len(args)+2)
	args = append(args, paging.Limit+1, paging.Offset) // one more row shows whether there are more
	items, err := All(q, fields, text.String(), args...)
	if err != nil {
		return Page[T]{}, err
	}
	if len(items) > paging.Limit {
		return Page[T]{Items: items[:paging.Limit], HasMore: true}, nil
	}
	return Page[T]{Items: items}, nil
}

// Convert returns the same part of a list, with each item in another form.
func Convert[From, To any](page Page[From], convert func(From) (To, error)) (Page[To], error) {
	converted := Page[To]{Items: make([]To, len(page.Items)), HasMore: page.HasMore}
	for i, item := range page.Items {
		var err error
		converted.Items[i], err = convert(item)
		if err != nil {
			return Page[To]{}, err
		}
	}
	return converted, nil
}
