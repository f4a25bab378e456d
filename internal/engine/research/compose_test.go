package research_test

import (
	"maps"
	"strings"
	"testing"
)

func TestOnlyTrueDuplicatesMerge(t *testing.T) {
	rep := ask(t, newEngine(t, files{
		"a.txt": "The night ferry to the island now takes 40 minutes.",
		"b.txt": "The night ferry to the island takes 40 minutes.",
		"c.txt": "The night ferry to the island takes 45 minutes.",
		"d.txt": "The night ferry to the island never takes 40 minutes.",
	}), "How long does the night ferry take?")
	got := map[string]int{}
	for _, claim := range rep.Claims {
		got[strings.TrimPrefix(claim.Text, "The night ferry to the island ")] = len(claim.Citations)
	}
	want := map[string]int{"takes 40 minutes.": 2, "takes 45 minutes.": 1, "never takes 40 minutes.": 1}
	if !maps.Equal(got, want) {
		t.Errorf("citations by claim: %v, want %v", got, want)
	}
}

func TestDisagreementsAreGrouped(t *testing.T) {
	tests := []struct {
		query, a, b string
		disagree    bool
	}{
		{
			query:    "When did the Harbour Bridge open?",
			a:        "The Harbour Bridge opened in 1932.",
			b:        "The Harbour Bridge was opened to traffic in 1934.",
			disagree: true,
		},
		{
			query:    "When did the Harbour Bridge open?",
			a:        "The Harbour Bridge opened on 3 May 1932.",
			b:        "The Harbour Bridge opened on 3 June 1932.",
			disagree: true,
		},
		{
			query:    "What does the Pro plan cost?",
			a:        "The Pro plan costs $20 a month.",
			b:        "According to Reuters, the Pro plan costs $25 a month.",
			disagree: true,
		},
		{
			query:    "Does the ferry carry cars?",
			a:        "The ferry carries cars.",
			b:        "The ferry doesn't carry cars.",
			disagree: true,
		},
		{
			query:    "How long is the warranty?",
			a:        "The warranty lasts two years.",
			b:        "The warranty lasts 3 years.",
			disagree: true,
		},
		{
			query:    "大桥是什么时候建成的？",
			a:        "大桥于1904年建成。",
			b:        "大桥于1906年建成。",
			disagree: true,
		},
		{
			query: "How long is the warranty?",
			a:     "The warranty lasts two years.",
			b:     "The warranty lasts 2 years.",
		},
		{
			query: "Harbour Bridge",
			a:     "The Harbour Bridge opened in 1932.",
			b:     "The Harbour Bridge closed in 1990.",
		},
		{
			query: "How tall is the lighthouse?",
			a:     "The Osk lighthouse is 21 metres tall.",
			b:     "The Vellmar lighthouse is 20 metres tall.",
		},
		{
			query: "When did the pier open?",
			a:     "Pier 7 opened in 1901.",
			b:     "Pier 8 opened in 1905.",
		},
		{
			query: "What was the revenue?",
			a:     "The revenue was $5 million in 2020.",
			b:     "The revenue was $6 million in 2021.",
		},
	}
	for _, test := range tests {
		rep := ask(t, newEngine(t, files{"a.txt": test.a, "b.txt": test.b}), test.query)
		groups := rep.Outline.Disagreements
		grouped := len(groups) == 1 && len(groups[0]) == 2
		if len(rep.Claims) != 2 || grouped != test.disagree {
			t.Errorf("want two claims that disagree: %v\n%s", test.disagree, rep.Markdown)
		}
	}
}

func TestListsAndCodeKeepTheirShape(t *testing.T) {
	tests := []struct{ name, section, want string }{
		{
			name:    "a list",
			section: "The agent needs these:\n\n- oil\n- \\*wax\\*",
			want:    "The agent needs these: [1]\n- oil\n- \\*wax\\*\n\n",
		},
		{
			name:    "code after its sentence",
			section: "Start the agent in jobs[1]:\n\n```\nstart jobs[1]\n```",
			want:    "Start the agent in jobs⟦1⟧: [1]\n```\nstart jobs[1]\n```\n\n",
		},
		{
			name:    "code before its sentence",
			section: "```\nmake\n```\n\nThat builds the agent.",
			want:    "[1]\n```\nmake\n```\n\nThat builds the agent. [1]\n\n",
		},
		{name: "code alone", section: "```\nmake agent\n```", want: "[1]\n```\nmake agent\n```\n\n"},
		{
			name:    "a piece of long code",
			section: "```\nmake agent\n" + strings.Repeat("and so on, at some length\n", 60) + "```",
			want:    "Part of a longer sample: [1]\n```\nmake agent\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rep := ask(t, newEngine(t, files{"a.md": "# Guide\n\n## Set-up\n\n" + test.section}), "agent")
			if !strings.Contains(rep.Markdown, "\n\n**Guide › Set-up:** "+test.want) {
				t.Errorf("want %q in:\n%s", test.want, rep.Markdown)
			}
		})
	}
}
