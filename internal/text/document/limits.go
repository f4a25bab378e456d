package document

import (
	"errors"
	"fmt"
)

// MaxBytes is the size of the largest text, markup or body that is parsed at once.
const MaxBytes = 10 << 20

// MaxFileBytes is the size of the largest [File], and of the largest PDF or office file.
const MaxFileBytes = 50 << 20

const (
	// maxParts bounds a document's blocks, and the elements or values that they are parsed from.
	// Each costs hundreds of bytes in memory, however few it takes to write.
	maxParts = 400_000
	maxCells = 4 * maxParts
	// maxDepth bounds the nesting of XML and JSON, which are walked by recursion.
	maxDepth = 200
	// maxText bounds a document's Text, which can outgrow its source since
	// every row repeats the names of its columns.
	maxText = 2 * MaxBytes
	// maxLabel bounds, in bytes, the text that is repeated: titles, sections and column names.
	maxLabel = 300
	// maxSentences is needed because the index keeps far more for a short sentence than its bytes.
	maxSentences = 1_000_000
)

// ErrTooLarge reports input of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("the document is larger than the limit of %d MiB", MaxBytes>>20)

var (
	errTooLong      = errors.New("the document has too many sentences, paragraphs or table rows to read")
	errTooDeep      = fmt.Errorf("the document is nested more deeply than the limit of %d levels", maxDepth)
	errTooManyParts = fmt.Errorf("the document has more elements than the limit of %d", maxParts)
)
