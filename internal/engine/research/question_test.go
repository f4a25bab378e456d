package research_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"krawl/internal/adapter/index"
	"krawl/internal/adapter/infer"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
)

var articles = files{
	"otters.md": "# Otters\n\nBy our reporter.\n\n## Where they live\n\n" +
		"Otters have returned to every river of the county, forty years after poison drove them out. " +
		"Cleaner water and more fish are the reasons that the wardens give for their return.\n",
	"herons.md": "# Herons\n\nHerons nest in the tall trees by the lake, and their numbers have doubled in a decade. " +
		"Anglers complain that they take too many trout from the stocked ponds nearby.\n",
}

func claimTexts(rep *report.Report) string {
	var texts []string
	for _, claim := range rep.Claims {
		texts = append(texts, claim.Text)
	}
	return strings.Join(texts, "\n")
}

func TestARequestForAnOverviewGetsEachPagesMainPassage(t *testing.T) {
	base := serve(t, articles)
	otters := base + "/otters.md"
	herons := base + "/herons.md"
	tests := []struct {
		req  research.Request
		want []string
	}{
		{req: research.Request{Query: "Summarize this page", URLs: []string{otters}}, want: []string{"Otters have"}},
		{req: research.Request{Query: "Summarize " + otters}, want: []string{"Otters have"}},
		{req: research.Request{Query: otters}, want: []string{"Otters have"}},
		{
			req:  research.Request{Query: "Compare these two pages", URLs: []string{otters, herons}},
			want: []string{"Otters have", "Herons nest"},
		},
	}
	for _, test := range tests {
		rep, steps := run(t, newEngine(t, handbook), test.req)
		if !slices.EqualFunc(strings.Split(claimTexts(rep), "\n"), test.want, strings.HasPrefix) {
			t.Errorf("want claims that start with %q:\n%s", test.want, rep.Markdown)
		}
		if len(steps) != len(test.want) {
			t.Errorf("%q: want only the pages read, got %v", test.req.Query, steps)
		}
	}
}

func TestAURLInTheQuestionIsReadBesideTheSources(t *testing.T) {
	url := serve(t, articles) + "/herons.md?token=hunter2"
	engine := newEngine(t, handbook)

	rep := ask(t, engine, "Where do herons nest, according to "+url+"?")
	wantAnswer(t, rep, "tall trees")
	if strings.Contains(rep.Markdown, "hunter2") {
		t.Errorf("the report has the URL's secret:\n%s", rep.Markdown)
	}

	rep = ask(t, engine, "Where is the office? I looked at "+serve(t, nil)+"/contact")
	wantAnswer(t, rep, "Lisbon")
	if len(rep.Failures) != 1 || !strings.Contains(rep.Failures[0].Error, "404") {
		t.Errorf("want the page to fail, got %+v", rep.Failures)
	}
}

func TestBothPartsOfAQuestionAreAnswered(t *testing.T) {
	rep := ask(t, newEngine(t, handbook), "When did the Harbour Bridge open, and where is the office?")
	if len(rep.Claims) != 2 || !strings.Contains(rep.Claims[0].Text, "1932") {
		t.Fatal(rep.Markdown)
	}
	wantAnswer(t, rep, "Lisbon")
}

func TestAClaimHasItsContextAndItsPlace(t *testing.T) {
	const text = "# Plans\n\n## Team plan\n\nSupport is by email.\n\n## Basic plan\n\nSupport is by email.\n"
	rep := ask(t, newEngine(t, files{"plans.md": text}), "Basic plan support")
	claim := rep.Claims[0]
	if want := []string{"Plans", "Basic plan"}; !slices.Equal(claim.Context, want) {
		t.Errorf("the context is %q, want %q", claim.Context, want)
	}
	stored := rep.Sources[0].FullText()
	citation := claim.Citations[0]
	if citation.Start != strings.LastIndex(stored, citation.Quote) ||
		stored[citation.Start:citation.End] != citation.Quote {
		t.Errorf("%+v is not the second of its kind in %q", citation, stored)
	}
}

func TestOneCollectionCanBeSearchedAlone(t *testing.T) {
	engine := newEngine(t, nil)
	folders := []string{
		writeFolder(t, "north", files{"a.txt": "The ferry takes 40 minutes."}),
		writeFolder(t, "south", files{"a.txt": "The ferry takes 55 minutes."}),
	}
	var err error
	engine.Docs, err = index.Open(index.Config{Folders: folders, Models: infer.Off{}, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	defer engine.Close()

	for source, want := range map[string]int{"docs": 2, "docs:south": 1} {
		rep, _ := run(t, engine, research.Request{Query: ferry, Sources: []string{source}})
		if len(rep.Sources) != want || !strings.Contains(rep.Markdown, "55 minutes") {
			t.Errorf("in %s, want %d sources:\n%s", source, want, rep.Markdown)
		}
	}
	for who, want := range map[string]string{account: "choose from: north, south", "stranger": "--docs-accounts"} {
		err := engine.Check(t.Context(), who, &research.Request{Query: ferry, Sources: []string{"docs:east"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("for %s: got %v, want %q", who, err, want)
		}
	}
}

// unreachable is a Provider whose models cannot be had.
type unreachable struct{ infer.Off }

func (unreachable) Embedder(context.Context, infer.Family) (infer.Embedder, error) {
	return nil, errors.New("the embedder could not be downloaded")
}

func TestWithoutItsModelsARunGoesByWordsAndSaysSo(t *testing.T) {
	engine := newEngineWith(t, unreachable{}, handbook)
	rep := ask(t, engine, "When did the Harbour Bridge open?")
	wantAnswer(t, rep, "1932")
	if len(rep.Failures) != 1 || rep.Failures[0].Tool != "models" {
		t.Errorf("the failures are %+v", rep.Failures)
	}
	wantError(t, engine, research.Request{Query: "walruses"}, research.NoEvidence, "could not be downloaded")
}
