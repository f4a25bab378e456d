package tokenize

import (
	"encoding/binary"
	"errors"
	"iter"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// maxClusterBytes is the longest grapheme cluster that the reference looks up as a whole.
const maxClusterBytes = 5

// characterMap is SentencePiece's precompiled normaliser, which is close to NFKC. A double-array
// trie, in the format of the darts-clone library, leads from a text to its replacement.
type characterMap struct {
	trie         []trieUnit
	replacements string // each ends in a zero byte
}

// trieUnit is a node of the trie, or a leaf that holds an offset in the replacements.
type trieUnit uint32

func (u trieUnit) label() uint32  { return uint32(u) & (1<<31 | 0xFF) }
func (u trieUnit) hasLeaf() bool  { return u&(1<<8) != 0 }
func (u trieUnit) offset() uint32 { return uint32(u>>10) << (u & (1 << 9) >> 6) }
func (u trieUnit) value() int     { return int(u &^ (1 << 31)) }

// parseCharacterMap reads the trie's size in bytes, then the trie, then the replacements.
func parseCharacterMap(data []byte) (characterMap, error) {
	const unitSize = 4
	if len(data) < unitSize {
		return characterMap{}, errors.New("the character map is empty")
	}
	trieSize := binary.LittleEndian.Uint32(data)
	data = data[unitSize:]
	if uint64(trieSize) > uint64(len(data)) {
		return characterMap{}, errors.New("the character map is cut short")
	}
	trie := make([]trieUnit, trieSize/unitSize)
	for i := range trie {
		trie[i] = trieUnit(binary.LittleEndian.Uint32(data[i*unitSize:]))
	}
	return characterMap{trie: trie, replacements: string(data[trieSize:])}, nil
}

// normalize yields the characters of the normalised text. As the reference does, it replaces a short
// grapheme cluster as a whole if any start of it has a replacement, and else each character by itself.
func (m *characterMap) normalize(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var normalized []byte
		clusters := graphemes.FromString(strings.ToValidUTF8(text, "\uFFFD"))
		for clusters.Next() {
			normalized = m.appendCluster(normalized[:0], clusters.Value())
			for _, r := range string(normalized) {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func (m *characterMap) appendCluster(normalized []byte, cluster string) []byte {
	if len(cluster) <= maxClusterBytes {
		if replacement, found := m.replace(cluster); found {
			return append(normalized, replacement...)
		}
	}
	for character := range strings.SplitSeq(cluster, "") {
		replacement, _ := m.replace(character)
		normalized = append(normalized, replacement...)
	}
	return normalized
}

// replace returns the replacement of the shortest start of a text that has one, or else the text.
func (m *characterMap) replace(text string) (replacement string, found bool) {
	at := m.unit(0).offset()
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		node := m.unit(at)
		if node.label() != uint32(text[i]) {
			break
		}
		at ^= node.offset()
		if node.hasLeaf() {
			start := min(m.unit(at).value(), len(m.replacements))
			replacement, _, _ = strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return text, false
}

// unit returns a unit of the trie. Outside the trie it returns one that matches nothing.
func (m *characterMap) unit(at uint32) trieUnit {
	if at >= uint32(len(m.trie)) {
		return 0
	}
	return m.trie[at]
}
