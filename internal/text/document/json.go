package document

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var jsonFormat = &format{
	name:         "JSON",
	extensions:   []string{".json", ".jsonl", ".ndjson"},
	mediaTypes:   []string{"application/json", "application/feed+json", "application/x-ndjson", "application/jsonl"},
	mayBeWrapped: true,
	sniff:        sniffJSON,
	parse:        readJSON,
}

var (
	jsonStart   = regexp.MustCompile(`^\s*[{\[]`)
	objectStart = regexp.MustCompile(`^[\s\[]*\{\s*"`)
)

// sniffJSON needs more than an opening bracket, which prose and logs may have too.
func sniffJSON(in *input, declared bool) bool {
	start := head(in.text)
	if !jsonStart.MatchString(start) {
		return false
	}
	return declared || objectStart.MatchString(start) || json.Valid([]byte(in.text))
}

func readJSON(b *builder, in *input) error {
	root, err := parseJSON(quoteNonFinite(in.text))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(root.members, isJSONFeedVersion) {
		return readFeed(b, in.text)
	}
	b.noTitleHeading = true
	writeJSON(b, asRecords(root), "")
	return nil
}

func isJSONFeedVersion(v jsonValue) bool {
	return v.key == "version" && strings.Contains(v.text, "jsonfeed.org/")
}

// writeJSON adds a value that is not inside a table.
func writeJSON(b *builder, v jsonValue, path string) {
	switch {
	case v.isTable():
		b.addHeading(1, path)
		writeJSONRows(b, v, "", nil)
		b.outline.close(1)
	case v.kind == jsonArray && len(v.members) == 0:
		b.addRow(appendCell(nil, path, "[]")) // so that a list that becomes empty shows as a change
	case !v.isContainer():
		b.addRow(appendCell(nil, path, v.text))
	default:
		for _, member := range v.members {
			writeJSON(b, member, joinPath(path, member.key))
		}
	}
}

// writeJSONRows adds a row for each member of a table. The rows of a table inside a member
// follow it, and start with its first cell, so that they are not quoted without it.
func writeJSONRows(b *builder, table jsonValue, path string, parentCells []Cell) {
	for _, member := range table.members {
		if member.isTable() {
			writeJSONRows(b, member, path, parentCells)
			continue
		}
		row := jsonRow{cells: slices.Clone(parentCells)}
		row.collect(member, path)
		inherited := parentCells
		if len(row.cells) > len(parentCells) {
			b.addRow(row.cells)
			inherited = row.cells[:len(parentCells)+1]
		}
		for _, nested := range row.tables {
			writeJSONRows(b, nested, nested.key, inherited)
		}
	}
}

// jsonRow is one member of a table, flattened.
type jsonRow struct {
	cells  []Cell
	tables []jsonValue // nested in the member, each with its whole path as its key
}

func (r *jsonRow) collect(v jsonValue, path string) {
	switch {
	case v.isTable():
		v.key = path
		r.tables = append(r.tables, v)
	case v.kind == jsonObject:
		for _, member := range v.members {
			r.collect(member, joinPath(path, member.key))
		}
	case v.kind == jsonArray:
		var items []string
		for _, member := range v.members {
			items = append(items, member.text)
		}
		r.cells = appendCell(r.cells, path, strings.Join(items, ", "))
	case v.kind == jsonScalar:
		r.cells = appendCell(r.cells, path, v.text)
	}
}

func joinPath(parent, key string) string {
	if parent == "" || key == "" {
		return truncateLabel(parent + key)
	}
	return truncateLabel(parent + "." + key)
}
