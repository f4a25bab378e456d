package tokenize

import (
	"errors"
	"fmt"
)

// template says where the special tokens and the texts stand in a model's input.
type template []templatePart

// templatePart is a special token, or the place of a text.
type templatePart struct {
	text    string  // "A" or "B", or empty for a special token
	special []int32 // the special token's ids
	typeID  int32
}

// templateSpec is the post_processor of tokenizer.json.
type templateSpec struct {
	Type          string     `json:"type"`
	Single        []partSpec `json:"single"`
	Pair          []partSpec `json:"pair"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

// partSpec has one of its two fields set.
type partSpec struct {
	SpecialToken *partName `json:"SpecialToken"`
	Sequence     *partName `json:"Sequence"`
}

type partName struct {
	ID     string `json:"id"`
	TypeID int32  `json:"type_id"`
}

func (s templateSpec) compile(parts []partSpec) (template, error) {
	if s.Type != "TemplateProcessing" || len(parts) == 0 {
		return nil, fmt.Errorf("the post-processor %q is not supported", s.Type)
	}
	var compiled template
	for _, part := range parts {
		switch {
		case part.Sequence != nil:
			compiled = append(compiled, templatePart{text: part.Sequence.ID, typeID: part.Sequence.TypeID})
		case part.SpecialToken != nil:
			token, found := s.SpecialTokens[part.SpecialToken.ID]
			if !found {
				return nil, fmt.Errorf("the special token %q has no id", part.SpecialToken.ID)
			}
			compiled = append(compiled, templatePart{special: token.IDs, typeID: part.SpecialToken.TypeID})
		default:
			return nil, errors.New("the post-processor's template has an empty part")
		}
	}
	return compiled, nil
}

func (t template) overhead() int {
	count := 0
	for _, part := range t {
		count += len(part.special)
	}
	return count
}

func (t template) fill(first, second []int32) Encoding {
	size := len(first) + len(second) + t.overhead()
	encoding := Encoding{IDs: make([]int32, 0, size), TypeIDs: make([]int32, 0, size)}
	for _, part := range t {
		ids := part.special
		switch part.text {
		case "A":
			ids = first
		case "B":
			ids = second
		}
		encoding.IDs = append(encoding.IDs, ids...)
		for range ids {
			encoding.TypeIDs = append(encoding.TypeIDs, part.typeID)
		}
	}
	return encoding
}
