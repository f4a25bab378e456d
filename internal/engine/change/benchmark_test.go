package change_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/text/document"
)

// prose is a sentence from a vocabulary of 8,000 words.
func prose(seed, n int) string {
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	word := func() string {
		const syllables = "badefigokulamenipurosatevizobredraklumon"
		text := ""
		for range 3 {
			i := 2 * r.IntN(20)
			text += syllables[i : i+2]
		}
		return text
	}
	return fmt.Sprintf("<p>The %s %s of the %s is %s by %d %s, and its %s %s was in a %s %s.",
		word(), word(), word(), word(), n, word(), word(), word(), word(), word())
}

// workload is a page of any length, in two versions.
type workload struct {
	name, head string
	line       func(i, version int) string
}

var workloads = []workload{
	{name: "one line changed", line: func(i, v int) string {
		if i == 0 {
			return prose(i, v)
		}
		return prose(i, i)
	}},
	{name: "every value changed", line: func(i, v int) string { return prose(i, i+v) }},
	{name: "every line replaced", line: func(i, v int) string { return prose(2*i+v, i) }},
	{name: "all lines alike", line: func(i, v int) string {
		return fmt.Sprintf("<p>The reading of the gauge at the north gate was %d units.", 2*i+v)
	}},
	{name: "every row changed", head: "<table><tr><th>Product<th>Description<th>Price", line: func(i, v int) string {
		return fmt.Sprintf("<tr><td>Lamp %d<td>A brass lamp for the desk<td>$%d", i, i+v)
	}},
}

// page returns one version, 0 or 1, of about that many bytes.
func (w workload) page(t failer, version, size int) *document.Document {
	var text strings.Builder
	text.WriteString(w.head)
	for i := 0; text.Len() < size; i++ {
		text.WriteString(w.line(i, version))
	}
	return read(t, text.String())
}

func BenchmarkCompare(b *testing.B) {
	for _, w := range workloads {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%dkB", w.name, size/1000), func(b *testing.B) {
				older, newer := w.page(b, 0, size), w.page(b, 1, size)
				b.ReportAllocs()
				for b.Loop() {
					change.Compare(older, newer, change.Options{})
				}
			})
		}
	}
}
