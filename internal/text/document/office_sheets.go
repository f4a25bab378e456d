package document

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

var sheetsFormat = &format{
	name:       "Excel",
	extensions: []string{".xlsx"},
	mediaTypes: []string{"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
	binary:     true,
	sniff:      sniffOffice("xl/workbook.xml"),
	parse:      readSheets,
}

var errTooManyCells = fmt.Errorf("the table has more cells than the limit of %d", maxCells)

// readSheets reads each sheet that is shown, with its values as they are shown.
func readSheets(b *builder, in *input) error {
	// With equal limits, the library writes no temporary file.
	options := excelize.Options{
		UnzipSizeLimit:    maxUnpacked,
		UnzipXMLSizeLimit: maxUnpacked,
		ShortDatePattern:  "yyyy-mm-dd", // the short date depends on the reader's country
	}
	book, err := excelize.OpenReader(in.file, options)
	if err != nil && strings.Contains(err.Error(), "unzip size exceeds") {
		return errOfficeLarge
	}
	if err != nil {
		return errOfficeDamaged
	}
	defer book.Close()
	b.hasOwnHeadings = true
	b.noTitleHeading = true
	cellsLeft := maxCells
	for _, sheet := range book.GetSheetList() {
		if isVisible, _ := book.GetSheetVisible(sheet); !isVisible {
			continue
		}
		rows, err := sheetRows(book, sheet, &cellsLeft)
		if err != nil {
			return err
		}
		addSheet(b, sheet, rows)
	}
	return nil
}

func sheetRows(book *excelize.File, sheet string, cellsLeft *int) ([][]string, error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return nil, nil // a sheet that is only a chart
	}
	defer iterator.Close()
	var rows [][]string
	for iterator.Next() {
		row, err := iterator.Columns()
		if err != nil {
			return nil, errOfficeDamaged
		}
		*cellsLeft -= len(row)
		if *cellsLeft < 0 {
			return nil, errTooManyCells
		}
		rows = appendRow(rows, cleanRow(row))
	}
	if iterator.Error() != nil {
		return nil, errOfficeDamaged
	}
	return rows, nil
}

// appendRow keeps one empty row of a run, which is all that separates two tables.
func appendRow(rows [][]string, row []string) [][]string {
	if len(row) == 0 && (len(rows) == 0 || len(rows[len(rows)-1]) == 0) {
		return rows
	}
	return append(rows, row)
}

// addSheet adds a sheet's tables under its name, without the empty columns on their left.
func addSheet(b *builder, name string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	margin := spanColumns
	for _, row := range rows {
		for i, cell := range row {
			if cell != "" {
				margin = min(margin, i)
				break
			}
		}
	}
	for i, row := range rows {
		rows[i] = row[min(margin, len(row)):]
	}
	b.addHeading(1, name)
	addGrid(b, rows)
}
