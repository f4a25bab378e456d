package document

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// marginLines is how many lines at each end of a page may be a running header or footer.
const marginLines = 2

var pageNumber = regexp.MustCompile(`(?i)^[-–\s]*(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?[-–\s]*$`)

// withoutMargins joins the pages, without their numbers and the repeats of running headers and footers.
func withoutMargins(pages [][]pdfLine) []pdfLine {
	counts := countMargins(pages)
	seen := map[marginKey]bool{}
	var lines []pdfLine
	for _, page := range pages {
		for i, line := range page {
			if !isInMargin(page, i) {
				lines = append(lines, line)
				continue
			}
			key := marginKeyOf(line)
			isRunning := seen[key] && counts[key]*3 > len(pages)
			isRepeat := counts[key] > 1 && (isRunning || pageNumber.MatchString(line.text))
			if isRepeat || isLonePageNumber(page, i) {
				continue
			}
			seen[key] = true
			lines = append(lines, line)
		}
	}
	return lines
}

func isInMargin(page []pdfLine, i int) bool {
	return len(page) > 1 && page[i].table == nil && (i < marginLines || i >= len(page)-marginLines)
}

// isLonePageNumber reports whether line i is the last, is the page's own number, and is far below the text.
func isLonePageNumber(page []pdfLine, i int) bool {
	line := page[i]
	if i != len(page)-1 || line.text != strconv.Itoa(line.page+1) {
		return false
	}
	return page[i-1].baseline-line.baseline > 3*line.fontSize
}

// marginKey is equal for lines at one height whose text is the same, or differs by a number that rises with the page's.
type marginKey struct {
	text     string
	baseline float64
}

func marginKeyOf(line pdfLine) marginKey {
	baseline := math.Round(line.baseline)
	if match := pageNumber.FindStringSubmatch(line.text); match != nil {
		number, _ := strconv.Atoi(match[1]) // one that is out of range matches no other page's
		return marginKey{text: "# " + strconv.Itoa(number-line.page), baseline: baseline}
	}
	fields := strings.Fields(line.text)
	for _, i := range []int{0, len(fields) - 1} {
		if fields[i] == strconv.Itoa(line.page+1) {
			fields[i] = "#"
		}
	}
	return marginKey{text: strings.Join(fields, " "), baseline: baseline}
}

func countMargins(pages [][]pdfLine) map[marginKey]int {
	counts := map[marginKey]int{}
	for _, page := range pages {
		for i, line := range page {
			if isInMargin(page, i) {
				counts[marginKeyOf(line)]++
			}
		}
	}
	return counts
}
