package account

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits are what a plan allows. Nil is no limit.
type Limits struct {
	RateLimit    *int `json:"rate_limit" doc:"Requests a minute. Null is no limit, here and below." example:"600"`
	RunsPerMonth *int `json:"runs_per_month" example:"5000"`
	Lookouts     *int `json:"lookouts" example:"200"`
	Storage      *int `json:"storage" doc:"Bytes of uploaded files." example:"1073741824"`
}

type plan struct {
	Limits
	// Storage hides that of Limits, since the file may give it a unit.
	Storage json.RawMessage `json:"storage"`
	Prices  []string        `json:"stripe_prices"`
}

// ParseSize reads a number of bytes, such as 500MB or 1GiB.
func ParseSize(text string) (int, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size > math.MaxInt {
		return 0, errors.New("it must be a size such as 500MB or 1GiB")
	}
	return int(size), nil
}

// Plans is a plans file.
type Plans struct {
	defaultPlan string
	byName      map[string]plan
	byPrice     map[string]string
	byAccount   map[string]string
}

// plansFile is the file's JSON. Each plan is decoded by itself, so that an error can name it.
type plansFile struct {
	Default  string                     `json:"default"`
	Plans    map[string]json.RawMessage `json:"plans"`
	Accounts map[string]string          `json:"accounts"`
}

// ReadPlans reads a plans file. An error names the entry at fault.
func ReadPlans(path string) (*Plans, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParsePlans(data)
}

// ParsePlans is ReadPlans for a file's content.
func ParsePlans(data []byte) (*Plans, error) {
	// Editors on Windows write a byte-order mark.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var file plansFile
	if err := decodeStrictly(data, &file); err != nil {
		return nil, err
	}
	p := &Plans{
		defaultPlan: file.Default,
		byName:      map[string]plan{},
		byPrice:     map[string]string{},
		byAccount:   file.Accounts,
	}
	for _, name := range slices.Sorted(maps.Keys(file.Plans)) {
		if err := p.add(name, file.Plans[name]); err != nil {
			return nil, fmt.Errorf("the plan %q: %w", name, err)
		}
	}
	if _, ok := p.byName[file.Default]; !ok {
		return nil, fmt.Errorf(`"default" is %q, and must name one of the "plans"`, file.Default)
	}
	for _, account := range slices.Sorted(maps.Keys(file.Accounts)) {
		name := file.Accounts[account]
		if _, ok := p.byName[name]; !ok {
			return nil, fmt.Errorf(`the account %q has the plan %q, which is not among the "plans"`, account, name)
		}
	}
	return p, nil
}

func (p *Plans) add(name string, data []byte) error {
	var added plan
	if err := decodeStrictly(data, &added); err != nil {
		return err
	}
	err := cmp.Or(
		checkLimit("rate_limit", added.RateLimit),
		checkLimit("runs_per_month", added.RunsPerMonth),
		checkLimit("lookouts", added.Lookouts),
	)
	if err != nil {
		return err
	}
	if text := strings.Trim(string(added.Storage), `"`); len(added.Storage) > 0 && text != "null" {
		size, err := ParseSize(text)
		if err != nil {
			return fmt.Errorf("storage: %w", err)
		}
		added.Limits.Storage = &size
	}
	for _, price := range added.Prices {
		if other, taken := p.byPrice[price]; taken && other != name {
			return fmt.Errorf("the price %q is also in the plan %q; a price can pick only one", price, other)
		}
		p.byPrice[price] = name
	}
	p.byName[name] = added
	return nil
}

func checkLimit(field string, limit *int) error {
	if limit != nil && *limit < 0 {
		return fmt.Errorf("%s is %d; give 0 or more, or leave it out", field, *limit)
	}
	return nil
}

// boughtWith returns the plans that these prices pay for.
func (p *Plans) boughtWith(prices []string) []string {
	var plans []string
	for _, price := range prices {
		if plan, ok := p.byPrice[price]; ok {
			plans = append(plans, plan)
		}
	}
	return plans
}

// HasPlanFor reports whether any of these prices pays for a plan.
func (s *Service) HasPlanFor(prices []string) bool {
	return s.config.Plans != nil && len(s.config.Plans.boughtWith(prices)) > 0
}

// decodeStrictly refuses unknown fields, and anything after the value.
func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explainJSONError(data, err)
	}
	if decoder.More() {
		return errors.New("something follows the JSON object")
	}
	return nil
}

// explainJSONError words an error for the file's author, without Go's names for the types.
func explainJSONError(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("line %d is not valid JSON: %w", line, err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.TrimPrefix(wrong.Field, "Limits.")
		return fmt.Errorf("%s cannot be %s", cmp.Or(field, "it"), wrong.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is empty or cut short, and not valid JSON")
	}
	return err
}
