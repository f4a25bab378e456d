package watchlist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"krawl/internal/engine/condition"
)

// maxYAMLBytes is far below MaxBytes, since the parser takes a hundred times its input in memory.
const maxYAMLBytes = 4 << 20

// job is one of urlwatch's.
type job struct {
	Name       string               `yaml:"name"`
	URL        string               `yaml:"url"`
	Navigate   string               `yaml:"navigate"`
	Enabled    *bool                `yaml:"enabled"`
	WaitFor    string               `yaml:"wait_for"`
	Headers    map[string]string    `yaml:"headers"`
	Cookies    map[string]string    `yaml:"cookies"`
	Tags       yaml.Node            `yaml:"tags"`
	Filter     yaml.Node            `yaml:"filter"`
	DiffFilter yaml.Node            `yaml:"diff_filter"`
	Others     map[string]yaml.Node `yaml:",inline"`
}

// These keys and filters only do what Krawl does by itself.
var (
	needlessKeys = strings.Fields(`kind max_tries timeout wait_until encoding ignore_cached compared_versions diff_tool
		ignore_connection_errors ignore_http_error_codes ignore_timeout_errors ignore_too_many_redirects
		ignore_incomplete_reads user_visible_url treat_new_as_changed`)
	needlessFilters = strings.Fields(`html2text strip striplines format-json format-xml pretty-xml beautify pdf2text
		csv2text sort reverse remove-duplicate-lines sha1sum hexdump`)
)

var yamlLine = regexp.MustCompile(`line \d+`)

func (l *list) readUrlwatch(text string) error {
	if len(text) > maxYAMLBytes {
		return fmt.Errorf("a YAML file may have %d MiB; split it", maxYAMLBytes>>20)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for number := 1; ; number++ {
		var j *job
		err := decoder.Decode(&j)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil: // its message may quote a secret
			place := cmp.Or(yamlLine.FindString(err.Error()), "job "+strconv.Itoa(number))
			return fmt.Errorf("its YAML is not valid at %s", place)
		case j == nil:
		case j.URL+j.Navigate == "":
			name := cmp.Or(j.Name, "Job "+strconv.Itoa(number))
			l.notes = append(l.notes, "“"+name+"” was skipped: it reads no URL, and Krawl runs no commands.")
		default:
			if err := l.add(j.convert()); err != nil {
				return err
			}
		}
	}
}

func (j *job) convert() *watch {
	w := newWatch(cmp.Or(j.URL, j.Navigate), j.Name)
	w.Spec.Active = j.Enabled
	w.Spec.Tags = scalarsIn(&j.Tags)
	if j.Navigate != "" {
		w.read.Render = "always"
		w.read.WaitFor = j.WaitFor
	}
	w.read.Headers = map[string]string{}
	maps.Copy(w.read.Headers, j.Headers)
	var cookies []string
	for _, name := range slices.Sorted(maps.Keys(j.Cookies)) {
		cookies = append(cookies, name+"="+j.Cookies[name])
	}
	if len(cookies) > 0 {
		w.read.Headers["Cookie"] = strings.Join(cookies, "; ")
	}
	for _, f := range filtersIn(&j.Filter) {
		w.addFilter(f)
	}
	for _, f := range filtersIn(&j.DiffFilter) {
		w.addDiffFilter(f)
	}
	for _, key := range slices.Sorted(maps.Keys(j.Others)) {
		isPlainGet := key == "method" && strings.EqualFold(j.Others[key].Value, "GET")
		if !slices.Contains(needlessKeys, key) && !isPlainGet {
			w.lose("the setting %s", key)
		}
	}
	return w
}

// target returns what an alias stands for, or else the node.
func target(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// scalarsIn flattens lists, since urlwatch saves its tags as Python's frozenset of one.
func scalarsIn(n *yaml.Node) (values []string) {
	if n.Kind == yaml.ScalarNode && n.Value != "" {
		return []string{n.Value}
	}
	for _, child := range n.Content {
		values = append(values, scalarsIn(child)...)
	}
	return values
}

// filter is a step of a job. Its only or main argument is under "".
type filter struct {
	name      string
	arguments map[string]string
}

func filtersIn(n *yaml.Node) (filters []filter) {
	n = target(n)
	if n.Kind == yaml.ScalarNode && n.Value != "" { // the old form: "css:.price,html2text"
		for step := range strings.SplitSeq(n.Value, ",") {
			name, argument, _ := strings.Cut(strings.TrimSpace(step), ":")
			filters = append(filters, filter{name: name, arguments: map[string]string{"": argument}})
		}
	}
	for _, step := range n.Content[:min(len(n.Content), maxEntries)] {
		step = target(step)
		f := filter{name: step.Value, arguments: map[string]string{}}
		if len(step.Content) == 2 {
			f.name = step.Content[0].Value
			if step.Content[1].Decode(&f.arguments) != nil {
				f.arguments[""] = target(step.Content[1]).Value
			}
		}
		filters = append(filters, f)
	}
	return filters
}

func (f filter) argument() string {
	a := f.arguments
	return cmp.Or(a[""], a["selector"], a["path"], a["query"], a["re"], a["id"], a["class"], a["tag"])
}

func (w *watch) addFilter(f filter) {
	var selector string
	exclude := f.arguments["exclude"]
	switch f.name {
	case "css", "element-by-tag":
		selector = f.argument()
	case "xpath":
		selector = asXPath(f.argument())
		if exclude != "" {
			exclude = asXPath(exclude)
		}
	case "element-by-id":
		selector = fmt.Sprintf("[id=%q]", f.argument())
	case "element-by-class":
		selector = "." + strings.Join(strings.Fields(f.argument()), ".")
	case "jq":
		selector = w.fromJQ(f.argument())
	case "grepi":
		w.Spec.Ignore = append(w.Spec.Ignore, "/"+f.argument()+"/")
	default:
		if !slices.Contains(needlessFilters, f.name) {
			w.lose("the filter %s", f.name)
		}
	}
	if selector == "" {
		return
	}
	if len(w.read.Select) > 0 {
		w.lose("the filter %s, which narrows an earlier one", f.name)
		return
	}
	if f.arguments["skip"]+f.arguments["maxitems"] != "" {
		w.lose("skip and maxitems of the filter %s", f.name)
	}
	w.read.Select = []string{selector}
	if exclude != "" {
		w.read.Exclude = []string{exclude}
	}
}

// diffLines captures the sign of the lines that a grep keeps of a diff, and what they must hold.
var diffLines = regexp.MustCompile(`^\^(?:\\?([+-])|\[@?([+-])@?\])(?:\.\*(.*))?$`)

func (w *watch) addDiffFilter(f filter) {
	match := diffLines.FindStringSubmatch(f.argument())
	if f.name != "grep" || match == nil || w.Spec.When != nil {
		w.lose("the diff_filter %s", f.name)
		return
	}
	isAdded := match[1]+match[2] == "+"
	switch words := match[3]; {
	case words != "" && isAdded:
		w.Spec.When = &condition.When{Appears: "/" + words + "/"}
	case words != "":
		w.Spec.When = &condition.When{Disappears: "/" + words + "/"}
	case isAdded:
		w.Spec.When = &condition.When{Kinds: []string{"new", "changed"}}
	default:
		w.Spec.When = &condition.When{Kinds: []string{"removed", "changed"}}
	}
}
