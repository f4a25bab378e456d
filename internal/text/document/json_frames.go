package document

import (
	"regexp"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// asRecords turns a table that pandas wrote by columns, or in its "split" form, into a list of its rows.
// It returns any other value as it is.
func asRecords(v jsonValue) jsonValue {
	if v.kind != jsonObject || len(v.members) < 2 {
		return v
	}
	columns, hasColumns := v.member("columns")
	data, hasData := v.member("data")
	if hasColumns && hasData && !columns.isTable() && data.isTable() && len(v.members) <= 3 {
		for _, row := range data.members {
			if row.kind != jsonArray || len(row.members) != len(columns.members) {
				return v
			}
		}
		for i := range data.members {
			row := &data.members[i]
			row.kind = jsonObject
			for j := range row.members {
				row.members[j].key = columns.members[j].text
			}
		}
		return data
	}
	if !isByColumns(v) {
		return v
	}
	table := jsonValue{kind: jsonArray}
	for i := range v.members[0].members {
		row := jsonValue{kind: jsonObject}
		for _, column := range v.members {
			cell := column.members[i]
			cell.key = column.key
			row.members = append(row.members, cell)
		}
		table.members = append(table.members, row)
	}
	return table
}

// isByColumns reports whether each member is an object with the same row numbers for keys.
func isByColumns(v jsonValue) bool {
	first := v.members[0].members
	if len(first) == 0 || len(first[0].key) > len("999") { // a year is a value, and no row's number
		return false
	}
	isSameRow := func(a, b jsonValue) bool { return a.key == b.key && lang.IsDigits(a.key) }
	return !slices.ContainsFunc(v.members, func(column jsonValue) bool {
		return column.kind != jsonObject || !slices.EqualFunc(column.members, first, isSameRow)
	})
}

var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// quoteNonFinite makes JSON of the NaN and Infinity that Python writes. NaN stands for a missing value.
func quoteNonFinite(text string) string {
	if !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return text
	}
	return stringOrNonFinite.ReplaceAllStringFunc(text, func(match string) string {
		switch match[0] {
		case '"':
			return match
		case 'N':
			return "null"
		}
		return `"` + match + `"`
	})
}
