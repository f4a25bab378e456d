package research_test

import (
	"strings"
	"testing"
)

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
