package watchlist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"krawl/internal/platform/textutil"
	"krawl/internal/service/lookout"
)

const exportVersion = 1

// Export is an account's lookouts as a file.
type Export struct {
	Version  int               `json:"krawl_export"`
	Lookouts []ExportedLookout `json:"lookouts"`
	Notes    []string          `json:"notes"`
}

// ExportedLookout is the body that makes a lookout, less its request headers.
type ExportedLookout struct {
	lookout.Spec
	HeadersLeftOut []string `json:"headers_left_out,omitempty" doc:"The names of its request headers, which are secret."`
}

// NewExport returns all of an account's lookouts. Their URLs are whole.
func NewExport(ctx context.Context, lookouts *lookout.Service, account string) (Export, error) {
	specs, err := lookouts.Specs(ctx, account)
	export := Export{Version: exportVersion, Lookouts: []ExportedLookout{}, Notes: []string{}}
	withHeaders := 0
	for _, spec := range specs {
		exported := ExportedLookout{Spec: spec, HeadersLeftOut: slices.Sorted(maps.Keys(spec.Reading().Headers))}
		if len(exported.HeadersLeftOut) > 0 {
			exported.Read.Headers = nil
			withHeaders++
		}
		export.Lookouts = append(export.Lookouts, exported)
	}
	if withHeaders > 0 {
		export.Notes = append(export.Notes, "The request headers of "+textutil.Count(withHeaders, "lookout")+
			" are left out, since they are secret; give them again after an import.")
	}
	return export, err
}

// readJSON reads Krawl's export, or the one file in which changedetection.io used to keep everything.
func (l *list) readJSON(text string) error {
	var file struct {
		Version  int             `json:"krawl_export"`
		Lookouts json.RawMessage `json:"lookouts"`
		Watching json.RawMessage `json:"watching"`
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return jsonError(err)
	}
	switch {
	case file.Watching != nil:
		var b backup
		if err := b.addSettings([]byte(text)); err != nil {
			return err
		}
		return l.addBackup(&b)
	case file.Version == 0:
		return errUnknown
	case file.Version > exportVersion:
		return errors.New("a later release of Krawl wrote it; upgrade this one")
	}
	decoder := json.NewDecoder(strings.NewReader(string(file.Lookouts)))
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return errors.New("its lookouts are no list")
	}
	for decoder.More() {
		var exported ExportedLookout
		if err := decoder.Decode(&exported); err != nil {
			return jsonError(err)
		}
		w := &watch{Candidate: lookout.Candidate{Spec: exported.Spec}, read: exported.Reading()}
		if len(exported.HeadersLeftOut) > 0 {
			w.lose("the headers %s, which an export leaves out", strings.Join(exported.HeadersLeftOut, ", "))
		}
		if err := l.add(w); err != nil {
			return err
		}
	}
	return nil
}

// jsonError quotes nothing of the file, which may hold secrets.
func jsonError(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its JSON has a value of the wrong type at %s", wrong.Field)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("its JSON is damaged or cut short at byte %d", bad.Offset)
	}
	return errors.New("its JSON is damaged or cut short")
}
