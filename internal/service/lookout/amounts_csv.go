package lookout

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
)

// ValuesCSV writes a row for each point.
func ValuesCSV(all []Series) []byte {
	records := [][]string{{"subject", "url", "unit", "at", "number"}}
	for _, series := range all {
		unit := ""
		if series.Unit != nil {
			unit = *series.Unit
		}
		for _, point := range series.Points {
			number := strconv.FormatFloat(point.Number, 'f', -1, 64)
			records = append(records, []string{asText(series.Subject), series.URL, asText(unit), point.At.String(), number})
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(records) // a buffer cannot fail
	return out.Bytes()
}

// asText keeps a spreadsheet from taking a page's words for a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
