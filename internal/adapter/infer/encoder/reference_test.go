package encoder_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/testutil/tinymodel"
)

var writeModels = flag.String("write-models", "", "keep the tiny models in this folder, for testdata/reference.py")

var tinyModels = map[string]tinymodel.Spec{
	"bert":            {Architecture: tinymodel.BERT},
	"bert-classifier": {Architecture: tinymodel.BERT, Labels: []string{"score"}},
	"xlm-roberta":     {Architecture: tinymodel.XLMRoBERTa, Labels: []string{"score"}},
	"deberta":         {Architecture: tinymodel.DeBERTa, Labels: []string{"contradiction", "entailment", "neutral"}},
}

// referenceCase is a line of testdata/reference.json.
type referenceCase struct {
	Model   string    `json:"model"`
	IDs     []int32   `json:"ids"`
	TypeIDs []int32   `json:"type_ids"`
	Pooled  []float32 `json:"pooled"`
	Logits  []float32 `json:"logits"`
}

func TestAgreesWithTransformers(t *testing.T) {
	root := cmp.Or(*writeModels, t.TempDir())
	for name, spec := range tinyModels {
		must(t, tinymodel.Write(filepath.Join(root, name), spec))
	}
	data, err := os.ReadFile("testdata/reference.json")
	must(t, err)
	var cases []referenceCase
	must(t, json.Unmarshal(data, &cases))

	checked := map[string]bool{}
	for _, test := range cases {
		checked[test.Model] = true
		model := open(t, filepath.Join(root, test.Model))
		batch := []encoder.Sequence{{IDs: test.IDs, TypeIDs: test.TypeIDs}}
		pooled, err := model.Pool(batch)
		must(t, err)
		if !near(pooled[0], test.Pooled) {
			t.Errorf("%s, %d tokens: pooled %v, want %v", test.Model, len(test.IDs), pooled[0], test.Pooled)
		}
		if len(test.Logits) == 0 {
			continue
		}
		logits, err := model.Classify(batch)
		must(t, err)
		if !near(logits[0], test.Logits) {
			t.Errorf("%s, %d tokens: logits %v, want %v", test.Model, len(test.IDs), logits[0], test.Logits)
		}
	}
	if len(checked) != len(tinyModels) {
		t.Errorf("the reference covers %d of %d models", len(checked), len(tinyModels))
	}
}

// near allows for products in 16-bit integers.
func near(got, want []float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 4e-4 })
}

func open(t testing.TB, dir string) *encoder.Model {
	t.Helper()
	model, err := encoder.Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, model.Close()) })
	return model
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
