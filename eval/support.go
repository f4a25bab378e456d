package main

import (
	"context"
	"math"
	"slices"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/verify"
	"krawl/internal/testutil/dataset"
	"krawl/internal/testutil/realmodels"
)

// citedClaim is a claim from WiCE, with the sentences of the page that it cites.
type citedClaim struct {
	Claim string
	Label string
	Page  []string
}

// measureSupport counts the claims that pass the support check, by label, with the models and without.
// It calls the check in this process, so -binary has no effect on it.
func measureSupport(h *harness) ([]figure, error) {
	claims, err := dataset.Lines[citedClaim](h.dataPath("support", "wice.jsonl"))
	if err != nil {
		return nil, err
	}
	models, err := realmodels.NewProvider()
	if err != nil {
		return nil, err
	}
	defer models.Close()
	byModel := verify.NewChecker(models, math.MaxInt)
	byWords := verify.NewChecker(infer.Off{}, 0)

	var figures []figure
	for _, label := range []string{"supported", "partially_supported", "not_supported"} {
		passed := figure{name: label + ": passed"}
		passedWithoutModels := figure{}
		for _, c := range claims {
			if c.Label == label {
				quotes := bestQuotes(c.Page, c.Claim)
				passed.count(passes(byModel, quotes, c.Claim))
				passedWithoutModels.count(passes(byWords, quotes, c.Claim))
			}
		}
		passed.detail = "without models: " + passedWithoutModels.String()
		figures = append(figures, passed)
	}
	return figures, byModel.Err()
}

// passes reports whether a claim follows from one of its quotes or from all together, as an LLM's must.
func passes(checker *verify.Checker, quotes []verify.Quote, claim string) bool {
	ctx := context.Background()
	isEnough := func(quote verify.Quote) bool { return checker.Supports(ctx, []verify.Quote{quote}, claim) }
	return slices.ContainsFunc(quotes, isEnough) || len(quotes) > 1 && checker.Supports(ctx, quotes, claim)
}
