package change

import (
	"iter"
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// maxFactMemory is about what the facts of one document may take at once. It
// holds two or three megabytes of prose.
const maxFactMemory = 32 << 20

// memoryOf estimates what a block's facts take.
func memoryOf(block document.Block) int {
	return 8*len(block.Text) + 400*(1+lang.Stops(block.Text))
}

func isLarge(blocks []document.Block) bool {
	memory := 0
	for _, block := range blocks {
		memory += memoryOf(block)
	}
	return memory > maxFactMemory
}

// compareLarge compares documents whose facts would not fit in memory together. It skips
// what both say, wherever that is, and compares the rest part by part.
// So a line that both changed and moved far is reported as removed and new.
func (c *comparison) compareLarge() {
	older, newer := c.older, c.newer
	oldKeys := pieceKeys(c.language, older.Blocks)
	newKeys := pieceKeys(c.language, newer.Blocks)
	differing := map[uint64]bool{}
	addMissing(differing, oldKeys, newKeys)
	addMissing(differing, newKeys, oldKeys)

	oldPieces := newPieceReader(piecesWithKeys(older.Blocks, oldKeys, differing))
	defer oldPieces.stop()
	newPieces := newPieceReader(piecesWithKeys(newer.Blocks, newKeys, differing))
	defer newPieces.stop()

	parts := 1 + 2*max(oldPieces.memory, newPieces.memory)/maxFactMemory
	for part := range parts {
		oldPart := oldPieces.readPart(part, parts)
		newPart := newPieces.readPart(part, parts)
		c.add(c.compareBlocks(oldPart, newPart))
	}
}

// pieceReader reads a sequence of pieces in equal parts, without holding them all.
type pieceReader struct {
	count  int
	memory int // that all their facts would take
	next   func() (document.Block, bool)
	stop   func()
}

func newPieceReader(pieces iter.Seq[document.Block]) *pieceReader {
	r := &pieceReader{}
	for piece := range pieces {
		r.count++
		r.memory += memoryOf(piece)
	}
	r.next, r.stop = iter.Pull(pieces)
	return r
}

// readPart must be called for each part in order.
func (r *pieceReader) readPart(part, parts int) (pieces []document.Block) {
	start := part * r.count / parts
	end := (part + 1) * r.count / parts
	for range end - start {
		piece, _ := r.next()
		pieces = append(pieces, piece)
	}
	return pieces
}

const maxPieceBytes = 4 << 10

// pieces yields blocks, and in place of a long one its sentences or its lines.
func pieces(blocks []document.Block) iter.Seq[document.Block] {
	return func(yield func(document.Block) bool) {
		for _, block := range blocks {
			texts := []string{block.Text}
			if len(block.Text) > maxPieceBytes {
				texts = linesOf(block)
			}
			for _, text := range texts {
				block.Text = text
				if !yield(block) {
					return
				}
			}
		}
	}
}

// batches yields the pieces of blocks, as many at a time as fit in memory. It reuses the slice.
func batches(blocks []document.Block) iter.Seq[[]document.Block] {
	return func(yield func([]document.Block) bool) {
		var batch []document.Block
		memory := 0
		for piece := range pieces(blocks) {
			batch = append(batch, piece)
			memory += memoryOf(piece)
			if memory <= maxFactMemory/4 {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = batch[:0]
			memory = 0
		}
		yield(batch)
	}
}

// pieceKey is what a piece says, and where.
type pieceKey struct {
	hash uint64
	// contextOffset is how far away the piece is that gives it its meaning, as a card's title does a bare price.
	contextOffset int8
}

// pieceKeys returns a key for each of the pieces of some blocks.
func pieceKeys(language lang.Language, blocks []document.Block) []pieceKey {
	lines := make([]cardLine, 0, len(blocks))
	exact := make([]uint64, 0, len(blocks))
	var previous *fact
	for batch := range batches(blocks) {
		p := newParser(language)
		for _, piece := range batch {
			f := p.fact(piece.Text, piece.Kind)
			f.section = p.sectionOf(piece.Section)
			f.isWholeBlock = true
			f.links = piece.Links
			exact = append(exact, mix(f.section.pathHash, f.exactHash()))
			line := f.cardLine()
			// What looks like noise may be a time that the line before makes a fact.
			mayBeTime := len(f.tokens) == 0
			if mayBeTime && previous != nil || f.answers(previous) {
				line.isBareValue = false
				line.titleOffset = -1
			}
			lines = append(lines, line)
			previous = f
		}
	}
	findTitles(lines)
	keys := make([]pieceKey, len(lines))
	for i, line := range lines {
		title := lines[i+int(line.titleOffset)]
		keys[i] = pieceKey{mix(exact[i], title.contentHash), line.titleOffset}
	}
	return keys
}

// addMissing adds to a set the hashes of the keys that others lack, and of their context.
func addMissing(set map[uint64]bool, keys, others []pieceKey) {
	sorted := make([]uint64, len(others))
	for i, key := range others {
		sorted[i] = key.hash
	}
	slices.Sort(sorted)
	for i, key := range keys {
		if _, found := slices.BinarySearch(sorted, key.hash); !found {
			set[key.hash] = true
			set[keys[i+int(key.contextOffset)].hash] = true
		}
	}
}

// piecesWithKeys yields those pieces of blocks whose key is wanted.
func piecesWithKeys(blocks []document.Block, keys []pieceKey, wanted map[uint64]bool) iter.Seq[document.Block] {
	return func(yield func(document.Block) bool) {
		i := 0
		for piece := range pieces(blocks) {
			if wanted[keys[i].hash] && !yield(piece) {
				return
			}
			i++
		}
	}
}
