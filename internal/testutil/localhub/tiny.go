package localhub

import (
	"errors"
	"path/filepath"
	"testing"

	"krawl/internal/adapter/infer"
	"krawl/internal/adapter/infer/hub"
	"krawl/internal/testutil/tinymodel"
)

// StartTiny serves a tiny generated model for each of the real ones, and returns their catalogue.
// Each has the real one's name and place, with the owner "tiny".
func StartTiny(tb testing.TB) (*Hub, []hub.Model) {
	tb.Helper()
	dir := tb.TempDir()
	var catalogue []hub.Model
	for i, original := range hub.Catalogue() {
		repository := "tiny/" + original.Name()
		modelDir := filepath.Join(dir, repository)
		spec := tinySpec(original.Task)
		spec.Seed = uint64(i)
		if err := errors.Join(tinymodel.Write(modelDir, spec), tinymodel.WriteTokenizer(modelDir)); err != nil {
			tb.Fatal(err)
		}
		catalogue = append(catalogue, Pin(tb, dir, repository, original.Task, original.Family))
	}
	return Start(tb, dir), catalogue
}

func tinySpec(task hub.Task) tinymodel.Spec {
	switch task {
	case hub.Embedding:
		return tinymodel.Spec{Hidden: infer.Dimensions}
	case hub.Reranking:
		return tinymodel.Spec{MaxTokens: 512, Labels: []string{"score"}}
	default:
		return tinymodel.Spec{MaxTokens: 512, Labels: []string{"contradiction", "entailment", "neutral"}}
	}
}
