package research_test

import (
	"fmt"
	"strings"
	"testing"

	"krawl/internal/engine/research"
)

func TestErrorsSayWhatToDo(t *testing.T) {
	page := serve(t, handbook) + "/office.txt"
	tests := []struct {
		name   string
		docs   files
		req    research.Request
		code   string
		detail string
	}{
		{name: "no source", req: research.Request{Query: "otters"}, code: research.SourcesUnavailable, detail: "--docs"},
		{
			name:   "no readable file",
			docs:   files{"empty.md": "", "otters.bin": "Otters swim."},
			req:    research.Request{Query: "otters"},
			code:   research.SourcesUnavailable,
			detail: "files that end in",
		},
		{
			name:   "nothing in the folder",
			docs:   handbook,
			req:    research.Request{Query: "walruses", Depth: new(1)},
			code:   research.NoEvidence,
			detail: "Nothing in docs (3 documents)",
		},
		{
			name:   "nothing on the page",
			req:    research.Request{Query: "Who invented the telescope?", URLs: []string{page}},
			code:   research.NoEvidence,
			detail: page,
		},
		{
			name:   "no step left for reading",
			docs:   handbook,
			req:    research.Request{Query: "seagulls", Depth: new(1)},
			code:   research.NoEvidence,
			detail: "1 hit, but a depth of 1 left no step for reading",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { wantError(t, newEngine(t, test.docs), test.req, test.code, test.detail) })
	}
}

func TestDeepModeFollowsLeadsWithinItsLimits(t *testing.T) {
	docs := files{
		"novel.md":  "# Salt Winter\n\nSalt Winter is a novel by Ines Varga.",
		"author.md": "# Ines Varga\n\nInes Varga grew up in Trieste.",
		"other.md":  "# Otters\n\nOtters swim.",
	}
	engine := newEngine(t, docs)
	tests := []struct {
		name  string
		req   research.Request
		steps int
		found bool
	}{
		{name: "deep", steps: 5, found: true},
		{name: "quick", req: research.Request{Mode: "quick"}, steps: 2},
		{name: "one round", req: research.Request{DepthLevels: new(1)}, steps: 2},
		{name: "few steps", req: research.Request{Depth: new(3)}, steps: 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.req.Query = "Where is the author of Salt Winter from?"
			rep, steps := run(t, engine, test.req)
			if strings.Contains(rep.Markdown, "Trieste") != test.found {
				t.Errorf("want the second step found: %v\n%s", test.found, rep.Markdown)
			}
			if len(steps) != test.steps || rep.Usage.Steps != test.steps {
				t.Errorf("want %d steps, got %v and %+v", test.steps, steps, rep.Usage)
			}
		})
	}
}

func TestALeadNeedsNoPageOfItsOwn(t *testing.T) {
	rep := ask(t, newEngine(t, files{
		"books.md":  "# Books\n\nThe novel Salt Winter is by Ines Varga.",
		"people.md": "# People\n\nOur cook loves trains. As a girl Ines Varga sailed from Trieste. Nobody likes Mondays.",
	}), "Where did the author of Salt Winter grow up?")
	if len(rep.Claims) != 2 || !strings.Contains(rep.Claims[1].Text, "Trieste") {
		t.Error(rep.Markdown)
	}
}

func BenchmarkRun(b *testing.B) {
	large := files{}
	for i := range 2000 {
		const page = "# Pier %d\n\nPier %d opened in %d near the harbour. A bridge joins it to Pier %d."
		large[fmt.Sprintf("%d.md", i)] = fmt.Sprintf(page, i, i, 1800+i%200, i*7%2000)
	}
	for name, docs := range map[string]files{"small": handbook, "large": large} {
		engine := newEngine(b, docs)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ask(b, engine, "When did the harbour bridge open?")
			}
		})
	}
}
