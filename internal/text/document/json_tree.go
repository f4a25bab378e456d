package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

type jsonKind uint8

const (
	jsonScalar jsonKind = iota
	jsonNull
	jsonArray
	jsonObject
)

// jsonValue keeps what a map would lose: the order of keys and the spelling of numbers.
type jsonValue struct {
	kind    jsonKind
	key     string // in the object that holds it
	text    string // of a scalar or null
	scalar  any    // as it was decoded
	members []jsonValue
}

func (v jsonValue) isContainer() bool { return v.kind == jsonArray || v.kind == jsonObject }

// member returns the member of an object that has a key.
func (v jsonValue) member(key string) (jsonValue, bool) {
	i := slices.IndexFunc(v.members, func(m jsonValue) bool { return m.key == key })
	if i < 0 {
		return jsonValue{}, false
	}
	return v.members[i], true
}

// textAt returns the text of the member that has a key, or "".
func (v jsonValue) textAt(key string) string {
	member, _ := v.member(key)
	return member.text
}

// isTable reports whether v is an array that holds objects or arrays.
func (v jsonValue) isTable() bool {
	return v.kind == jsonArray && slices.ContainsFunc(v.members, jsonValue.isContainer)
}

// parseJSON parses an object or array. It returns a run of them, as in JSON Lines, as one array.
func parseJSON(text string) (jsonValue, error) {
	if countCommas(text) > maxParts {
		return jsonValue{}, errTooManyParts
	}
	p := jsonParser{decoder: json.NewDecoder(strings.NewReader(text))}
	p.decoder.UseNumber()
	end := int64(len(strings.TrimRight(text, " \t\n")))
	var values []jsonValue
	for p.decoder.InputOffset() < end {
		value, err := p.value(0)
		switch {
		case errors.Is(err, errTooDeep), errors.Is(err, errTooManyParts):
			return jsonValue{}, err
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return jsonValue{}, errors.New("the JSON is cut short: its end is missing")
		case err != nil, !value.isContainer():
			line := 1 + strings.Count(text[:p.decoder.InputOffset()], "\n")
			return jsonValue{}, fmt.Errorf("the JSON is not valid at line %d", line)
		}
		values = append(values, value)
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return jsonValue{kind: jsonArray, members: values}, nil
}

// countCommas counts the commas outside strings. It is far quicker than the
// parser, so a document with too many values is refused at once.
func countCommas(text string) int {
	count := 0
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			count++
		}
	}
	return count
}

type jsonParser struct {
	decoder *json.Decoder
	values  int // read so far
}

func (p *jsonParser) value(depth int) (jsonValue, error) {
	p.values++
	if p.values > maxParts {
		return jsonValue{}, errTooManyParts
	}
	if depth > maxDepth {
		return jsonValue{}, errTooDeep
	}
	token, err := p.decoder.Token()
	if err != nil {
		return jsonValue{}, err
	}
	switch token {
	case nil:
		return jsonValue{kind: jsonNull, text: "null"}, nil
	case json.Delim('['):
		return p.container(jsonArray, depth)
	case json.Delim('{'):
		return p.container(jsonObject, depth)
	}
	return jsonValue{kind: jsonScalar, text: stripTerminalCodes(fmt.Sprint(token)), scalar: token}, nil
}

// container reads the members and the closing bracket of an array or object.
func (p *jsonParser) container(kind jsonKind, depth int) (jsonValue, error) {
	v := jsonValue{kind: kind}
	for p.decoder.More() {
		var key string
		if kind == jsonObject {
			token, err := p.decoder.Token()
			if err != nil {
				return jsonValue{}, err
			}
			key, _ = token.(string) // the decoder allows nothing else here
		}
		member, err := p.value(depth + 1)
		if err != nil {
			return jsonValue{}, err
		}
		member.key = key
		v.members = append(v.members, member)
	}
	_, err := p.decoder.Token()
	return v, err
}
