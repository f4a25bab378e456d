package watchlist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"krawl/internal/engine/condition"
	"krawl/internal/platform/timeutil"
)

// detectedWatch is a watch or a tag of changedetection.io.
type detectedWatch struct {
	URL           string            `json:"url"`
	Title         string            `json:"title"`
	Tags          []string          `json:"tags"`
	Paused        bool              `json:"paused"`
	Interval      interval          `json:"time_between_check"`
	UsesDefault   bool              `json:"time_between_check_use_default"`
	Fetcher       string            `json:"fetch_backend"`
	Headers       map[string]string `json:"headers"`
	Include       []string          `json:"include_filters"`
	Exclude       []string          `json:"subtractive_selectors"`
	Ignore        []string          `json:"ignore_text"`
	Trigger       []string          `json:"trigger_text"`
	Block         []string          `json:"text_should_not_be_present"`
	Added         *bool             `json:"filter_text_added"`
	Removed       *bool             `json:"filter_text_removed"`
	Replaced      *bool             `json:"filter_text_replaced"`
	Notifications []string          `json:"notification_urls"`
	Muted         bool              `json:"notification_muted"`

	// Krawl has nothing like the rest.
	Method       string                       `json:"method"`
	Body         string                       `json:"body"`
	Steps        []struct{ Operation string } `json:"browser_steps"`
	Script       string                       `json:"webdriver_js_execute_code"`
	Conditions   []struct{ Field string }     `json:"conditions"`
	Extract      []string                     `json:"extract_text"`
	ExtractLines []string                     `json:"extract_lines_containing"`
	UniqueLines  bool                         `json:"check_unique_lines"`
	AnyStatus    bool                         `json:"ignore_status_codes"`
	Proxy        string                       `json:"proxy"`
	Processor    string                       `json:"processor"`
	Intent       string                       `json:"llm_intent"`
	Hours        struct{ Enabled bool }       `json:"time_schedule_limit"`
}

type interval struct {
	Weeks, Days, Hours, Minutes, Seconds json.Number
}

func (i interval) duration() time.Duration {
	var total float64
	for unit, count := range map[time.Duration]json.Number{
		7 * timeutil.Day: i.Weeks, timeutil.Day: i.Days, time.Hour: i.Hours, time.Minute: i.Minutes, time.Second: i.Seconds,
	} {
		n, _ := count.Float64() // 0 if it is not set
		total += n * float64(unit)
	}
	return time.Duration(total)
}

func (b *backup) convert(d detectedWatch) *watch {
	global := b.Settings.Application
	w := newWatch(d.URL, d.Title)
	for _, id := range d.Tags {
		tag, isKnown := b.tags[id]
		if !isKnown {
			tag, isKnown = global.Tags[id]
		}
		if isKnown {
			w.Spec.Tags = append(w.Spec.Tags, tag.Title)
			d.inherit(tag)
		}
	}
	d.inherit(detectedWatch{
		Ignore: global.Ignore, Exclude: global.Exclude, Notifications: global.Notifications, Muted: global.AllMuted,
	})
	if d.Paused || global.AllPaused {
		w.Spec.Active = new(false)
	}
	every := d.Interval.duration()
	if d.UsesDefault || every == 0 {
		every = b.Settings.Requests.Interval.duration()
	}
	if every > 0 {
		w.Spec.Schedule = "every " + timeutil.FormatDuration(every)
	}
	fetcher := cmp.Or(strings.TrimPrefix(d.Fetcher, "system"), global.Fetcher, "html_requests")
	if fetcher != "html_requests" {
		w.read.Render = "always"
	}
	w.read.Headers = map[string]string{}
	maps.Copy(w.read.Headers, b.Settings.Headers)
	maps.Copy(w.read.Headers, d.Headers)
	w.read.Select = w.convertSelectors(d.Include)
	w.read.Exclude = w.convertSelectors(d.Exclude)
	for _, text := range withoutBlanks(d.Ignore) {
		w.Spec.Ignore = append(w.Spec.Ignore, convertPattern(text))
	}
	w.Spec.When = d.when()
	if !d.Muted {
		w.addNotifications(withoutBlanks(d.Notifications))
	}
	w.Lost = append(w.Lost, d.unsupported()...)
	return w
}

// inherit adds what a tag or the settings give to all their watches.
func (d *detectedWatch) inherit(from detectedWatch) {
	d.Include = slices.Concat(d.Include, from.Include)
	d.Exclude = slices.Concat(d.Exclude, from.Exclude)
	d.Ignore = slices.Concat(d.Ignore, from.Ignore)
	d.Trigger = slices.Concat(d.Trigger, from.Trigger)
	d.Block = slices.Concat(d.Block, from.Block)
	d.Extract = slices.Concat(d.Extract, from.Extract)
	d.Muted = d.Muted || from.Muted
	if len(d.Notifications) == 0 {
		d.Notifications = from.Notifications
	}
}

func withoutBlanks(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" })
}

func (d detectedWatch) when() *condition.When {
	when := condition.When{Appears: anyOf(withoutBlanks(d.Trigger)), Disappears: anyOf(withoutBlanks(d.Block))}
	for kind, isWanted := range map[string]*bool{"new": d.Added, "removed": d.Removed, "changed": d.Replaced} {
		if isWanted == nil || *isWanted {
			when.Kinds = append(when.Kinds, kind)
		}
	}
	slices.Sort(when.Kinds)
	if len(when.Kinds) == 3 {
		when.Kinds = nil
	}
	if when.Kinds == nil && when.Appears+when.Disappears == "" {
		return nil
	}
	return &when
}

func (d detectedWatch) unsupported() (lost []string) {
	hasStep := func(step struct{ Operation string }) bool {
		return !slices.Contains([]string{"", "Choose one", "Goto site"}, step.Operation)
	}
	hasCondition := func(c struct{ Field string }) bool { return c.Field != "" && c.Field != "None" }
	for name, isUsed := range map[string]bool{
		"a request other than a plain GET":   cmp.Or(d.Method, "GET") != "GET" || d.Body != "",
		"browser steps":                      slices.ContainsFunc(d.Steps, hasStep),
		"a script to run in the page":        strings.TrimSpace(d.Script) != "",
		"conditions":                         slices.ContainsFunc(d.Conditions, hasCondition),
		"text extraction":                    len(withoutBlanks(slices.Concat(d.Extract, d.ExtractLines))) > 0,
		"telling only lines never seen":      d.UniqueLines,
		"reading error pages":                d.AnyStatus,
		"its own proxy":                      d.Proxy != "" && d.Proxy != "no-proxy",
		"the processor " + d.Processor:       cmp.Or(d.Processor, "text_json_diff") != "text_json_diff",
		"an instruction for an LLM":          d.Intent != "",
		"the hours within which it is run":   d.Hours.Enabled,
		"a template in its URL":              strings.Contains(d.URL, "{{") || strings.Contains(d.URL, "{%"),
		"a trigger beside text that must go": len(withoutBlanks(d.Trigger)) > 0 && len(withoutBlanks(d.Block)) > 0,
	} {
		if isUsed {
			lost = append(lost, name)
		}
	}
	slices.Sort(lost)
	return lost
}

func (w *watch) convertSelectors(filters []string) (selectors []string) {
	for _, filter := range withoutBlanks(filters) {
		filter = strings.TrimSpace(filter)
		language, expression, _ := strings.Cut(filter, ":")
		switch language {
		case "xpath", "xpath1":
			filter = asXPath(expression)
		case "json":
			filter = strings.TrimSpace(expression)
			if !strings.HasPrefix(filter, "$") {
				filter = "$." + filter
			}
		case "jq", "jqraw":
			filter = w.fromJQ(expression)
		}
		if filter != "" && !slices.Contains(selectors, filter) {
			selectors = append(selectors, filter)
		}
	}
	return selectors
}

// asXPath makes an expression start as Krawl knows XPath by.
func asXPath(expression string) string {
	expression = strings.TrimSpace(expression)
	if strings.HasPrefix(expression, "/") {
		return expression
	}
	return "(" + expression + ")"
}

// jqPath matches the programs of jq that only name a value, as JSONPath can.
var jqPath = regexp.MustCompile(`^(\.[A-Za-z_]\w*|\.?\[(\d*|"[^"\\]*")\])+$`)

func (w *watch) fromJQ(program string) string {
	program = strings.TrimSpace(program)
	if program == "." {
		return "$"
	}
	if !jqPath.MatchString(program) {
		w.lose("the jq program %s", program)
		return ""
	}
	return "$" + strings.NewReplacer(".[]", "[*]", "[]", "[*]", ".[", "[").Replace(program)
}

var slashed = regexp.MustCompile(`(?s)^/(.+)/([a-z]*)$`)

// convertPattern keeps to changedetection.io's rule that an expression with no flags ignores case.
func convertPattern(text string) string {
	match := slashed.FindStringSubmatch(strings.TrimSpace(text))
	switch {
	case match == nil:
		return strings.TrimSpace(text)
	case match[2] == "" || match[2] == "i":
		return "/" + match[1] + "/i"
	}
	return fmt.Sprintf("/(?%s)%s/", match[2], match[1])
}

// anyOf returns one pattern that matches what any of some do.
func anyOf(texts []string) string {
	if len(texts) < 2 {
		return convertPattern(strings.Join(texts, ""))
	}
	var choices []string
	for _, text := range texts {
		if match := slashed.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
			choices = append(choices, "(?"+cmp.Or(match[2], "i")+":"+match[1]+")")
		} else {
			choices = append(choices, "(?i:"+regexp.QuoteMeta(strings.TrimSpace(text))+")")
		}
	}
	return "/" + strings.Join(choices, "|") + "/"
}
