package research

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
)

// packFrom is the length from which a page's text is kept compressed until it is
// cited. Every worker may hold several, and few of them will be.
const packFrom = 1 << 20

// pack compresses r's text if it is long, and frees all else of r from it.
func (r *reading) pack() {
	if len(r.source.Text) < packFrom {
		return
	}
	for s := range r.passages() {
		s.Whole = strings.Clone(s.Whole)
		s.Text = s.Whole[:len(s.Text)]
		for i, name := range s.names {
			s.names[i] = strings.Clone(name)
		}
	}
	packer, _ := flate.NewWriter(&r.packed, flate.BestSpeed) // neither the level nor a buffer can fail
	_, _ = strings.NewReader(r.source.Text).WriteTo(packer)
	_ = packer.Close()
	r.source.Text = ""
}

// size is the bytes that r's text takes.
func (r *reading) size() int { return len(r.source.Text) + r.packed.Cap() }

// unpacked returns r's source, with its text.
func (r *reading) unpacked() Source {
	source := r.source
	if r.packed.Len() > 0 {
		var text strings.Builder
		_, _ = io.Copy(&text, flate.NewReader(bytes.NewReader(r.packed.Bytes()))) // it was written here
		source.Text = text.String()
	}
	return source
}
