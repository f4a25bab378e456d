package main

import (
	"context"

	"krawl/internal/adapter/infer"
	"krawl/internal/engine/verify"
	"krawl/internal/testutil/dataset"
)

// citedClaim is a claim from WiCE, with the sentences of the page that it cites.
type citedClaim struct {
	Claim string
	Label string
	Page  []string
}

// measureSupport counts the claims that pass the support check, by label.
// It calls the check in this process, so -binary has no effect on it.
func measureSupport(h *harness) ([]figure, error) {
	claims, err := dataset.Lines[citedClaim](h.dataPath("support", "wice.jsonl"))
	if err != nil {
		return nil, err
	}
	var figures []figure
	for _, label := range []string{"supported", "partially_supported", "not_supported"} {
		passed := figure{name: label + ": passed"}
		for _, c := range claims {
			if c.Label == label {
				passed.count(verify.NewChecker(infer.Off{}, 0).Supports(context.Background(), bestQuotes(c.Page, c.Claim), c.Claim))
			}
		}
		figures = append(figures, passed)
	}
	return figures, nil
}
