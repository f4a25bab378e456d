package index

import (
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

// sentenceFlags lists the fields of a sentence that are stored as one bit each.
func sentenceFlags(s *passage.Sentence) [5]*bool {
	return [...]*bool{&s.StartsBlock, &s.IsQuestion, &s.IsLeadIn, &s.IsLink, &s.IsPartial}
}

// encodePassage writes a passage as varints and strings. Decoding JSON would take most of a small search's time.
func encodePassage(p *passage.Passage) []byte {
	var e encoder
	e.int(p.Number)
	e.int(p.Start)
	e.int(len(p.Context))
	for _, heading := range p.Context {
		e.string(heading)
	}
	e.string(p.Intro)
	e.bool(p.Continues)
	e.string(p.Text)
	e.int(len(p.Sentences))
	for _, s := range p.Sentences {
		e.int(s.Start)
		e.int(s.End)
		e.int(int(s.Kind))
		bits := 0
		for i, flag := range sentenceFlags(&s) {
			if *flag {
				bits |= 1 << i
			}
		}
		e.int(bits)
	}
	return e.data
}

func decodePassage(data []byte) (passage.Passage, error) {
	d := decoder{data: data}
	var p passage.Passage
	p.Number = d.int(maxDocumentPassages)
	p.Start = d.int(math.MaxInt32)
	p.Context = make([]string, d.int(len(d.data)))
	for i := range p.Context {
		p.Context[i] = d.string()
	}
	p.Intro = d.string()
	p.Continues = d.int(1) == 1
	p.Text = d.string()
	p.Sentences = make([]passage.Sentence, d.int(len(d.data)))
	for i := range p.Sentences {
		s := &p.Sentences[i]
		s.Start = d.int(len(p.Text))
		s.End = max(s.Start, d.int(len(p.Text)))
		s.Kind = document.Kind(d.int(math.MaxUint8))
		bits := d.int(math.MaxInt32)
		for i, flag := range sentenceFlags(s) {
			*flag = bits&(1<<i) != 0
		}
	}
	if d.failed || len(p.Sentences) == 0 {
		return passage.Passage{}, fmt.Errorf("%w: a passage cannot be decoded", errDamaged)
	}
	return p, nil
}

type encoder struct{ data []byte }

func (e *encoder) int(n int) { e.data = binary.AppendUvarint(e.data, uint64(n)) }

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
		return
	}
	e.int(0)
}

func (e *encoder) string(s string) {
	e.int(len(s))
	e.data = append(e.data, s...)
}

// decoder reads what an encoder wrote. Where the data is wrong, it returns zero and sets failed.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) int(limit int) int {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || n > uint64(limit) {
		d.failed = true
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

func (d *decoder) string() string {
	size := d.int(math.MaxInt32)
	if size > len(d.data) {
		d.failed = true
		return ""
	}
	s := string(d.data[:size])
	d.data = d.data[size:]
	return s
}

func decodeInfo(data []byte) (*passage.Info, error) {
	var info passage.Info
	if err := json.Unmarshal(data, &info); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return &info, nil
}

// VectorBytes is the size of an encoded vector.
const VectorBytes = 4 * infer.Dimensions

// encodeVector returns a vector as sqlite-vec reads it: each number as a little-endian float32.
func encodeVector(vector []float32) ([]byte, error) {
	if len(vector) != infer.Dimensions {
		return nil, fmt.Errorf("a vector has %d dimensions, and the index needs %d", len(vector), infer.Dimensions)
	}
	return binary.Append(nil, binary.LittleEndian, vector)
}

// decodeVector returns nil for no data.
func decodeVector(data []byte) ([]float32, error) {
	if len(data) == 0 {
		return nil, nil
	}
	vector := make([]float32, infer.Dimensions)
	if _, err := binary.Decode(data, binary.LittleEndian, vector); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return vector, nil
}

// unixTime is NULL for the zero time.
func unixTime(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.Unix(), Valid: !t.IsZero()}
}
