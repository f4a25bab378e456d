package document

import (
	"fmt"

	"github.com/gabriel-vasile/mimetype"

	"krawl/internal/platform/textutil"
)

// noTextError reports a file that is sound, as far as Krawl can tell, but has no text that it can read.
type noTextError struct{ error }

func (e noTextError) Unwrap() error { return e.error }

// opaqueDocument stands for a file that can be watched only by its bytes.
func opaqueDocument(data []byte, name string) (*Document, error) {
	b := builder{whole: true, opaque: true}
	b.addRow([]Cell{
		{Column: "Type", Value: mimetype.Detect(data).String()},
		{Column: "Size", Value: fmt.Sprintf("%d bytes", len(data))},
		{Column: "SHA-256", Value: textutil.SHA256(data)},
	})
	return b.document(name)
}
