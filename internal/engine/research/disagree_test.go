package research_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/report"
)

// fixedEntailer is a Provider whose only model gives one verdict on every pair, unless it has an error.
type fixedEntailer struct {
	infer.Off
	verdict infer.Verdict
	err     error

	loads     int
	bytesRead int
}

func (e *fixedEntailer) Entailer(context.Context) (infer.Entailer, error) {
	e.loads++
	return e, e.err
}

func (e *fixedEntailer) Judge(_ context.Context, pairs []infer.Pair) ([]infer.Verdict, error) {
	var verdicts []infer.Verdict
	for _, pair := range pairs {
		e.bytesRead += len(pair.Premise) + len(pair.Hypothesis)
		verdicts = append(verdicts, e.verdict)
	}
	return verdicts, nil
}

const (
	ferryQuestion = "How long does the night ferry take?"
	ferryTakes40  = "The night ferry to the island takes 40 minutes."
	ferryTakes45  = "The night ferry to the island takes 45 minutes."
	ferryNeeds40  = "The night ferry takes 40 minutes to reach the island."
)

func askOfFerry(t *testing.T, models infer.Provider, texts ...string) *report.Report {
	t.Helper()
	docs := files{}
	for i, text := range texts {
		docs[fmt.Sprintf("%c.txt", 'a'+i)] = text
	}
	engine := newEngine(t, docs)
	engine.Models = models
	return ask(t, engine, ferryQuestion)
}

func TestWithoutModelsOnlyTheSameWordsAreCompared(t *testing.T) {
	rep := askOfFerry(t, infer.Off{}, ferryTakes40, ferryTakes40, ferryTakes45, ferryNeeds40)
	got := map[string]int{}
	for _, claim := range rep.Claims {
		got[claim.Text] = len(claim.Citations)
	}
	want := map[string]int{ferryTakes40: 2, ferryTakes45: 1, ferryNeeds40: 1}
	if !maps.Equal(got, want) {
		t.Errorf("citations by claim: %v, want %v", got, want)
	}
	groups := rep.Outline.Disagreements
	if len(groups) != 1 || len(groups[0]) != 2 || len(rep.Failures) > 0 {
		t.Errorf("want two claims that disagree, and no failure:\n%s", rep.Markdown)
	}
}

func TestClaimsThatEntailEachOtherMerge(t *testing.T) {
	rep := askOfFerry(t, &fixedEntailer{verdict: infer.Verdict{Entailment: 1}}, ferryTakes40, ferryNeeds40)
	if len(rep.Claims) != 1 || len(rep.Claims[0].Citations) != 2 {
		t.Fatalf("want one claim with two citations:\n%s", rep.Markdown)
	}
	if claim := rep.Claims[0]; claim.Text != claim.Citations[0].Quote {
		t.Errorf("the claim is not in the words of its first citation: %+v", claim)
	}
}

func TestCitationsThatDoNotFitAreLeftOut(t *testing.T) {
	long := "The night ferry takes 40 minutes, " + strings.Repeat("and so on, ", 20) + "in all weathers."
	rep := askOfFerry(t, infer.Off{}, long, long, long)
	if len(rep.Claims) != 1 || len(rep.Claims[0].Citations) != 2 || len(rep.Sources) != 2 {
		t.Errorf("want one claim with two quotes of %d characters:\n%s", len(long), rep.Markdown)
	}
}

func TestALongDuplicateIsNoClaimOfItsOwn(t *testing.T) {
	rest := " The night ferry can take longer in " + strings.Repeat("fog, and in wind, ", 25) + "and in ice."
	rep := askOfFerry(t, &fixedEntailer{verdict: infer.Verdict{Entailment: 1}}, ferryTakes40+rest, ferryNeeds40+rest)
	if len(rep.Claims) != 1 || len(rep.Claims[0].Citations) != 1 || !strings.HasSuffix(rep.Claims[0].Text, rest) {
		t.Errorf("want one claim of a paragraph, with one citation:\n%s", rep.Markdown)
	}
}

func TestADisagreementWithinParagraphsIsFound(t *testing.T) {
	rep := askOfFerry(t, infer.Off{},
		"The night ferry takes cars and bicycles. "+ferryTakes40+" Take a coat on the night ferry.",
		"The night ferry takes bicycles and cars. "+ferryTakes45+" Take a blanket on the night ferry.")
	if len(rep.Outline.Disagreements) != 1 {
		t.Errorf("want a disagreement:\n%s", rep.Markdown)
	}
}

func TestEntailerIsNotLoadedForClaimsThatAreFarApart(t *testing.T) {
	models := &fixedEntailer{}
	rep := askOfFerry(t, models, ferryTakes40, "In winter storms the night ferry can take several hours, sailors warn.")
	if len(rep.Claims) != 2 || models.loads > 0 {
		t.Errorf("the model was loaded %d times for:\n%s", models.loads, rep.Markdown)
	}
}

func TestComparingHasABudget(t *testing.T) {
	var texts []string
	for minutes := range 10 {
		texts = append(texts, fmt.Sprintf("The night ferry to the island takes %d to %d minutes.", 40+minutes, 60+minutes))
	}
	models := &fixedEntailer{verdict: infer.Verdict{Neutral: 1}}
	askOfFerry(t, models, texts...)
	if models.bytesRead == 0 || models.bytesRead > 2100 {
		t.Errorf("the model read %d bytes", models.bytesRead)
	}
}

func TestMissingEntailerIsOneFailure(t *testing.T) {
	rep := askOfFerry(t, &fixedEntailer{err: errors.New("the disk is full")}, ferryTakes40, ferryTakes45, ferryNeeds40)
	want := report.Failure{Tool: "models", Error: "the disk is full"}
	if len(rep.Failures) != 1 || rep.Failures[0] != want || len(rep.Outline.Disagreements) != 1 {
		t.Errorf("want a disagreement and the failure %v, got %v:\n%s", want, rep.Failures, rep.Markdown)
	}
}
