package tokenize

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// vocabulary finds a piece's id. It is a hash table over one block of text: for 250,000 pieces,
// that takes well under half the memory of a map, and has no pointers for the collector to follow.
type vocabulary struct {
	text    []byte    // every piece, in the order of their ids
	ends    []uint32  // where each piece ends in text
	scores  []float64 // each piece's log probability; only Unigram has them
	slots   []int32   // an id plus 1, or 0 if free; probed linearly
	seed    maphash.Seed
	longest int // the longest piece, in bytes
}

func (v *vocabulary) size() int { return len(v.ends) }

func (v *vocabulary) piece(id int32) []byte {
	if id == 0 {
		return v.text[:v.ends[0]]
	}
	return v.text[v.ends[id-1]:v.ends[id]]
}

// find returns a piece's id.
func (v *vocabulary) find(piece []byte) (id int32, found bool) {
	entry := *v.slot(piece)
	return entry - 1, entry != 0
}

// slot returns the slot that holds a piece, or else the free one where it belongs.
func (v *vocabulary) slot(piece []byte) *int32 {
	mask := uint64(len(v.slots) - 1)
	for at := maphash.Bytes(v.seed, piece); ; at++ {
		slot := &v.slots[at&mask]
		if *slot == 0 || bytes.Equal(v.piece(*slot-1), piece) {
			return slot
		}
	}
}

// index builds the hash table. It leaves out the special tokens, so that no text can spell one.
func (v *vocabulary) index(special []int32) {
	// Cloning gives back the room that append had reserved.
	v.text = slices.Clone(v.text)
	v.ends = slices.Clone(v.ends)
	v.scores = slices.Clone(v.scores)

	v.seed = maphash.MakeSeed()
	v.slots = make([]int32, 1<<bits.Len(uint(v.size()*3/2)))
	for id := range int32(v.size()) {
		if slices.Contains(special, id) {
			continue
		}
		piece := v.piece(id)
		*v.slot(piece) = id + 1
		v.longest = max(v.longest, len(piece))
	}
}

func (v *vocabulary) add(piece string) {
	v.text = append(v.text, piece...)
	v.ends = append(v.ends, uint32(len(v.text)))
}

// UnmarshalJSONFrom reads WordPiece's object of ids, or Unigram's array of pieces and scores.
func (v *vocabulary) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '[' {
		return v.readScored(decoder)
	}
	var ids map[string]int
	if err := json.UnmarshalDecode(decoder, &ids); err != nil {
		return err
	}
	pieces := make([]string, len(ids))
	for piece, id := range ids {
		if id < 0 || id >= len(pieces) {
			return fmt.Errorf("the id %d is outside the vocabulary", id)
		}
		pieces[id] = piece
	}
	for _, piece := range pieces {
		v.add(piece)
	}
	return nil
}

// readScored reads [["piece", score], ...] token by token, since that array can fill 17 MB.
func (v *vocabulary) readScored(decoder *jsontext.Decoder) error {
	if _, err := readToken(decoder, '['); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		if err := v.readScoredPiece(decoder); err != nil {
			return err
		}
	}
	_, err := readToken(decoder, ']')
	return err
}

func (v *vocabulary) readScoredPiece(decoder *jsontext.Decoder) error {
	if _, err := readToken(decoder, '['); err != nil {
		return err
	}
	piece, err := readToken(decoder, '"')
	if err != nil {
		return err
	}
	v.add(piece.String())
	score, err := readToken(decoder, '0')
	if err != nil {
		return err
	}
	v.scores = append(v.scores, score.Float())
	_, err = readToken(decoder, ']')
	return err
}

func readToken(decoder *jsontext.Decoder, want jsontext.Kind) (jsontext.Token, error) {
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() != want {
		err = errors.New("an entry of the vocabulary is not a piece and its score")
	}
	return token, err
}
