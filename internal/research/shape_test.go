package research_test

import (
	"strings"
	"testing"
)

func TestDisagreementsStandSideBySide(t *testing.T) {
	for _, c := range []struct {
		query, a, b string
		disagree    bool
	}{
		{"When did the Harbour Bridge open?", "The Harbour Bridge opened in 1932.", "The Harbour Bridge was opened to traffic in 1934.", true},
		{"When did the Harbour Bridge open?", "The Harbour Bridge opened on 3 May 1932.", "The Harbour Bridge opened on 3 June 1932.", true},
		{"What does the Pro plan cost?", "The Pro plan costs $20 a month.", "According to Reuters, the Pro plan costs $25 a month.", true},
		{"Does the ferry carry cars?", "The ferry carries cars.", "The ferry doesn't carry cars.", true},
		{"How long is the warranty?", "The warranty lasts two years.", "The warranty lasts 3 years.", true},
		{"大桥是什么时候建成的？", "大桥于1904年建成。", "大桥于1906年建成。", true},
		{"How long is the warranty?", "The warranty lasts two years.", "The warranty lasts 2 years.", false},
		{"Harbour Bridge", "The Harbour Bridge opened in 1932.", "The Harbour Bridge closed in 1990.", false},
		{"How tall is the lighthouse?", "The Osk lighthouse is 21 metres tall.", "The Vellmar lighthouse is 20 metres tall.", false},
		{"When did the pier open?", "Pier 7 opened in 1901.", "Pier 8 opened in 1905.", false},
		{"What was the revenue?", "The revenue was $5 million in 2020.", "The revenue was $6 million in 2021.", false},
	} {
		report := ask(t, engineOn(t, files{"a.txt": c.a, "b.txt": c.b}), c.query)
		_, section, found := strings.Cut(report.Markdown, "## Where sources disagree")
		if len(report.Claims) != 2 || found != c.disagree || found && (!strings.Contains(section, c.a) || !strings.Contains(section, c.b)) {
			t.Errorf("want two claims that disagree: %v\n%s", c.disagree, report.Markdown)
		}
	}
}

func TestALeadInComesWithWhatItAnnounces(t *testing.T) {
	engine := engineOn(t, files{"guide.md": "# Guide\n\n## Input\n\nThe importer accepts these formats:\n\n- PDF\n- \\*CSV\\*\n\n" +
		"## Setup\n\nTo install the agent, run:\n\n````\nmake agent\n```\n<b>\n````\n"})
	for query, want := range map[string]string{
		"Which formats does the importer accept?": "\n\nThe importer accepts these formats: [1]\n- PDF\n- \\*CSV\\*\n\n## Sources",
		"How do I install the agent?":             "\n\nTo install the agent, run: [1]\n````\nmake agent\n```\n<b>\n````\n\n## Sources",
	} {
		report := ask(t, engine, query)
		if !strings.Contains(report.Markdown, want) || !strings.Contains(report.Sources[0].Text, report.Claims[0].Citations[0].Quote) {
			t.Errorf("want %q in:\n%s", want, report.Markdown)
		}
	}
}

func TestTheAnswerHasTheFormAskedFor(t *testing.T) {
	engine := engineOn(t, files{"a.md": "# Notes\n\nSailors fear a rip tide. A rip tide is a strong current. " +
		"Many guests visit the castle. Some 900 guests visit the castle in summer."})
	for query, want := range map[string]string{"What is a rip tide?": "strong current", "How many guests visit the castle?": "900"} {
		if report := ask(t, engine, query); !strings.Contains(report.Claims[0].Text, want) {
			t.Errorf("the first claim lacks %q:\n%s", want, report.Markdown)
		}
	}
}
