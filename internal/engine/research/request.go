package research

import "encoding/json"

// Request is a question, and where to look for its answer.
type Request struct {
	Query        string          `json:"query" doc:"The question: 1 to 2,000 characters."`
	URLs         []string        `json:"urls,omitempty" doc:"Up to 100 pages to read. With urls and no sources, only they are read."`
	Read         *Reading        `json:"read,omitempty" doc:"How its urls are read."`
	Sources      []string        `json:"sources,omitempty" doc:"Which sources to search, by name: docs, docs:NAME for one collection, memory, web, or one such as arxiv."`
	SourcePolicy *Policy         `json:"source_policy,omitempty" doc:"Which domains and dates its sources may have."`
	Mode         string          `json:"mode,omitempty" doc:"deep (the default) follows leads over several rounds; quick searches once."`
	Depth        *int            `json:"depth,omitempty" doc:"The most steps to take, besides reading urls: 75 by default, up to 100."`
	Breadth      *int            `json:"breadth,omitempty" doc:"Queries a round: 4 by default, up to 10."`
	DepthLevels  *int            `json:"depth_levels,omitempty" doc:"Rounds: 3 by default, up to 5."`
	Model        string          `json:"model,omitempty" doc:"The model to use, in place of the server's own."`
	OutputSchema json.RawMessage `json:"output_schema,omitempty" doc:"A JSON Schema that the result's structured must satisfy. It needs a model."`

	// Attachment is the id of the files that came with it, which alone are then read.
	Attachment string `json:"-"`
	// Session is what went before, if it is a follow-up.
	Session Session `json:"-"`
}

// Policy limits which pages may be used.
type Policy struct {
	IncludeDomains []string `json:"include_domains,omitempty" doc:"Only these, and their subdomains."`
	ExcludeDomains []string `json:"exclude_domains,omitempty" doc:"Not these, or their subdomains."`
	Freshness      string   `json:"freshness,omitempty" doc:"The greatest age of a source, such as 30d."`
}

const (
	modeDeep  = "deep"
	modeQuick = "quick"
)

// limit is a whole number that a request may set.
type limit struct {
	field        string
	defaultValue int
	maxValue     int
}

var (
	depthLimit   = limit{field: "depth", defaultValue: 75, maxValue: 100}
	breadthLimit = limit{field: "breadth", defaultValue: 4, maxValue: 10}
	levelsLimit  = limit{field: "depth_levels", defaultValue: 3, maxValue: 5}
)

func (l limit) orDefault(value *int) int {
	if value == nil {
		return l.defaultValue
	}
	return *value
}

func (r Request) depth() int   { return depthLimit.orDefault(r.Depth) }
func (r Request) breadth() int { return breadthLimit.orDefault(r.Breadth) }

func (r Request) rounds() int {
	if r.Mode == modeQuick {
		return 1
	}
	return levelsLimit.orDefault(r.DepthLevels)
}
