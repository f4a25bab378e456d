//go:build models

package research_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/testutil/realmodels"
)

var staffHandbook = files{
	"conduct.md": "# Conduct\n\n## Outside employment\n\n" +
		"Staff may hold a second job or work as independent contractors, if no client competes with ours.\n\n" +
		"## Writing\n\nErr on the side of saying too much in a ticket.\n",
	"about.md": "# About us\n\nThe firm was founded in 2004 by two teachers. It has offices in three towns.\n\n" +
		"## Training\n\nEach year has forty hours for courses, counted from the day that you started.\n",
	"leave.md": "# Leave\n\n## Bereavement\n\nYou get five paid days when a close relative passes away.\n\n" +
		"## Holidays\n\nThe office is closed on the first of May.\n",
	"chat.md": "# Chat\n\nThe channel for pets is where we share photos of our dogs at work.\n",
	"plans.md": "# Plans\n\n## Basic plan\n\nSupport is by email only.\n\n" +
		"## Team plan\n\nSupport is by phone and email.\n",
	"contents.md": "# Contents\n\n- [Outside employment](conduct.md)\n- [Bereavement](leave.md)\n" +
		"- [About us](about.md)\n",
}

func TestWithModelsTheAnswerIsNearTheTop(t *testing.T) {
	models := realmodels.Provider(t)
	for _, folder := range folders {
		engine := newEngineWith(t, models, folder.docs)
		answers := maps.Clone(folder.answers)
		maps.Copy(answers, folder.inOtherWords)
		for question, answer := range answers {
			t.Run(folder.name+"/"+question, func(t *testing.T) { wantAnswer(t, ask(t, engine, question), answer) })
		}
	}
}

func TestAQuestionInOtherWordsOpensWithItsAnswer(t *testing.T) {
	engine := newEngineWith(t, realmodels.Provider(t), staffHandbook)
	for question, answer := range map[string]string{
		"can i freelance on the side":             "second job",
		"what year was the company started":       "2004",
		"my father died, do i get time off":       "five paid days",
		"Does the Basic plan have phone support?": "email only",
	} {
		rep := ask(t, engine, question)
		isFromContents := func(source report.Source) bool { return source.Title == "Contents" }
		if !strings.Contains(rep.Claims[0].Text, answer) || slices.ContainsFunc(rep.Sources, isFromContents) {
			t.Errorf("want %q first, and no line of the contents:\n%s", answer, rep.Markdown)
		}
	}
}

func TestAQuestionOnTheTopicWithNoAnswerIsDeclined(t *testing.T) {
	engine := newEngineWith(t, realmodels.Provider(t), staffHandbook)
	wantDeclined(t, engine, "can i get pet insurance through work")
	wantDeclined(t, engine, "What is the company's dress code?")
	wantError(t, engine, research.Request{Query: "What is the boiling point of tungsten?"}, research.NoEvidence, "docs")
}

func TestAPageIsRankedByMeaningToo(t *testing.T) {
	var page strings.Builder
	for _, name := range slices.Sorted(maps.Keys(staffHandbook)) {
		page.WriteString(strings.ReplaceAll("\n"+staffHandbook[name], "\n#", "\n##"))
	}
	url := serve(t, files{"all.md": "# Handbook\n" + page.String()}) + "/all.md"
	engine := newEngineWith(t, realmodels.Provider(t), nil)

	rep, _ := run(t, engine, research.Request{Query: "my father died, do i get time off", URLs: []string{url}})
	if !strings.Contains(rep.Claims[0].Text, "five paid days") {
		t.Error(rep.Markdown)
	}
}

func TestAnOverviewMayBeAskedForInAnyWords(t *testing.T) {
	english := serve(t, articles) + "/otters.md"
	german := serve(t, files{"a.md": "# Otter\n\nDer Otter lebt an den Flüssen und frisst vor allem Fisch."}) + "/a.md"
	engine := newEngineWith(t, realmodels.Provider(t), nil)
	for question, url := range map[string]string{
		"can you sum this article up for me":    english,
		"How do these two pages differ?":        english,
		"Fasse diese Seite bitte kurz zusammen": german,
	} {
		rep, _ := run(t, engine, research.Request{Query: question, URLs: []string{url}})
		if !strings.Contains(rep.Claims[0].Text, "Otter") {
			t.Error(rep.Markdown)
		}
	}
	req := research.Request{Query: "What does this page say about the price of tungsten?", URLs: []string{english}}
	rep, err := engine.Run(t.Context(), account, req, research.Journal{})
	if err == nil && rep.Confidence == report.High {
		t.Error(rep.Markdown)
	}
}

func TestANameThatEveryDocumentHasLeadsNowhere(t *testing.T) {
	docs := files{
		"about.md": "---\ntitle: Welcome\n---\nZephyr is a place to share recipes with other cooks.",
		"abuse.md": "---\ntitle: Zephyr Abuse Policy\n---\nZephyr does not allow threats of violence.",
	}
	for _, topic := range []string{"Refunds", "Invoices", "Taxes", "Coupons", "Trials"} {
		docs[topic+".md"] = "# " + topic + "\n\n" + topic + " at Zephyr are handled by the billing team within a week."
	}
	rep := ask(t, newEngineWith(t, realmodels.Provider(t), docs), "how long until i get a refund")
	if strings.Contains(rep.Markdown, "violence") || strings.Contains(rep.Markdown, "recipes") {
		t.Error(rep.Markdown)
	}
}
