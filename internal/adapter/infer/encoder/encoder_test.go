package encoder_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"krawl/internal/adapter/infer/encoder"
	_ "krawl/internal/testutil/seeded"
	"krawl/internal/testutil/tinymodel"
)

var oneSequence = []encoder.Sequence{{IDs: []int32{0, 4, 2}}}

// write returns the folder of one of tinyModels.
func write(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, tinymodel.Write(dir, tinyModels[name]))
	return dir
}

func weightsIn(dir string) string {
	return filepath.Join(dir, "model.safetensors")
}

func edit(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, change(data), 0o644))
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got error %v, want one with %q", err, part)
	}
	if strings.Contains(err.Error(), os.TempDir()) {
		t.Errorf("the error names a path: %v", err)
	}
}

func TestDescribesTheModel(t *testing.T) {
	for name, spec := range tinyModels {
		model := open(t, write(t, name))
		if model.MaxTokens() != 64 || model.Hidden() != 24 || !slices.Equal(model.Labels(), spec.Labels) {
			t.Errorf("%s: %d tokens, %d features, labels %q", name, model.MaxTokens(), model.Hidden(), model.Labels())
		}
	}
}

func TestResultsDoNotDependOnTheBatch(t *testing.T) {
	var calls []func([]encoder.Sequence) ([][]float32, error)
	for _, name := range []string{"bert-classifier", "xlm-roberta", "deberta"} {
		model := open(t, write(t, name))
		calls = append(calls, model.Pool, model.Classify)
	}
	sequences := rapid.Custom(func(t *rapid.T) encoder.Sequence {
		length := rapid.IntRange(1, 64).Draw(t, "length")
		return encoder.Sequence{IDs: rapid.SliceOfN(rapid.Int32Range(0, 99), length, length).Draw(t, "ids")}
	})
	rapid.Check(t, func(t *rapid.T) {
		call := calls[rapid.IntRange(0, len(calls)-1).Draw(t, "call")]
		batch := rapid.SliceOfN(sequences, 0, 20).Draw(t, "batch")
		together, err := call(batch)
		if err != nil || len(together) != len(batch) {
			t.Fatalf("%d results for %d sequences: %v", len(together), len(batch), err)
		}
		for i := range batch {
			alone, err := call(batch[i : i+1])
			if err != nil || !slices.Equal(alone[0], together[i]) {
				t.Fatalf("sequence %d gives %v, but alone %v, %v", i, together[i], alone, err)
			}
		}
	})
}

func TestLargeBatchIsWorkedOnInParts(t *testing.T) {
	model := open(t, write(t, "deberta"))
	pair := []encoder.Sequence{oneSequence[0], {IDs: []int32{7, 8}}}
	want, err := model.Classify(pair)
	must(t, err)
	got, err := model.Classify(slices.Repeat(pair, encoder.BatchTokens/2))
	must(t, err)
	if !reflect.DeepEqual(got, slices.Repeat(want, encoder.BatchTokens/2)) {
		t.Error("the results differ from those of a small batch")
	}
}

func TestCallsRunTogetherAndCloseWaitsForThem(t *testing.T) {
	dir := write(t, "deberta")
	want, err := open(t, dir).Classify(oneSequence)
	must(t, err)

	model := open(t, dir)
	var started, finished sync.WaitGroup
	for range 4 {
		started.Add(1)
		finished.Go(func() {
			done := sync.OnceFunc(started.Done)
			for {
				got, err := model.Classify(oneSequence)
				done()
				if errors.Is(err, encoder.ErrClosed) {
					return
				}
				if !reflect.DeepEqual(got, want) {
					t.Errorf("got %v, %v, want %v", got, err, want)
					return
				}
			}
		})
	}
	started.Wait()
	must(t, model.Close())
	finished.Wait()
}

func TestRefusesBadSequences(t *testing.T) {
	model := open(t, write(t, "bert"))
	for want, sequence := range map[string]encoder.Sequence{
		"it has 0 tokens":                {},
		"it has 65 tokens":               {IDs: make([]int32, 65)},
		"token id 100 is not among":      {IDs: []int32{100}},
		"token id -1 is not among":       {IDs: []int32{-1}},
		"type id 2 is not among":         {IDs: []int32{1}, TypeIDs: []int32{2}},
		"it has 2 tokens but 1 type ids": {IDs: []int32{1, 2}, TypeIDs: []int32{0}},
	} {
		_, err := model.Pool([]encoder.Sequence{oneSequence[0], sequence})
		wantError(t, err, "sequence 1: "+want)
	}
	_, err := model.Classify(oneSequence)
	wantError(t, err, "no head")
}

func TestModelsWithoutTypesIgnoreThem(t *testing.T) {
	for _, name := range []string{"xlm-roberta", "deberta"} {
		sequence := oneSequence[0]
		sequence.TypeIDs = []int32{0, 1, 1}
		got, err := open(t, write(t, name)).Classify([]encoder.Sequence{sequence, oneSequence[0]})
		must(t, err)
		if !slices.Equal(got[0], got[1]) {
			t.Errorf("%s: %v with types, %v without", name, got[0], got[1])
		}
	}
}

func TestOpenRefusesBadSettings(t *testing.T) {
	for _, test := range []struct{ setting, value, want string }{
		{"model_type", `"gpt2"`, `model_type "gpt2" is not supported`},
		{"hidden_act", `"relu"`, `hidden_act "relu" is not supported`},
		{"hidden_size", `"wide"`, "hidden_size"},
		{"hidden_size", `32`, "has shape [100 24], but config.json needs [100 32]"},
		{"num_attention_heads", `0`, "num_attention_heads must be from 1"},
		{"num_attention_heads", `5`, "a multiple of num_attention_heads"},
		{"num_hidden_layers", `3`, "deberta.encoder.layer.2.attention.self.query_proj.weight is missing"},
		{"vocab_size", `4611686018427387904`, "vocab_size must be from 1"},
		{"layer_norm_eps", `0`, "layer_norm_eps must be positive"},
		{"id2label", `{"0": "a", "1": "b", "3": "c"}`, "id2label must name every label"},
		{"pos_att_type", `"c2p|p2p"`, `pos_att_type ["c2p" "p2p"] is not supported`},
		{"share_att_key", `false`, "share_att_key must be true"},
		{"conv_kernel_size", `3`, "conv_kernel_size is not supported"},
		{"position_buckets", `-1`, "position_buckets must be from 2"},
	} {
		dir := write(t, "deberta")
		edit(t, filepath.Join(dir, "config.json"), func(data []byte) []byte {
			var settings map[string]json.RawMessage
			must(t, json.Unmarshal(data, &settings))
			settings[test.setting] = json.RawMessage(test.value)
			data, err := json.Marshal(settings)
			must(t, err)
			return data
		})
		_, err := encoder.Open(dir)
		wantError(t, err, test.want)
	}
}

func TestOpenRefusesBadWeights(t *testing.T) {
	replace := func(old, replacement string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(replacement), 1) }
	}
	for want, change := range map[string]func([]byte) []byte{
		"too short to have a header": func([]byte) []byte { return nil },
		"of another format":          func([]byte) []byte { return []byte("<html>Not found</html>") },
		"ends after the file does":   func(data []byte) []byte { return data[:len(data)-1] },
		"the header is not valid":    replace(`{"`, `["`),
		`has type "F16"`:             replace("F32", "F16"),
		"do not fit its shape":       replace(`:[0,`, `:[4,`),
	} {
		dir := write(t, "bert")
		edit(t, weightsIn(dir), change)
		_, err := encoder.Open(dir)
		wantError(t, err, want)
	}
}

func TestOpenNamesAMissingFile(t *testing.T) {
	for _, name := range []string{"config.json", "model.safetensors"} {
		dir := write(t, "bert")
		must(t, os.Remove(filepath.Join(dir, name)))
		_, err := encoder.Open(dir)
		wantError(t, err, name)
		if !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%v is not os.ErrNotExist", err)
		}
	}
}

func TestWeightsThatAreNotNumbersGiveAnError(t *testing.T) {
	dir := write(t, "bert")
	edit(t, weightsIn(dir), func(data []byte) []byte {
		return append(data[:len(data)-4], 0xff, 0xff, 0xff, 0xff)
	})
	_, err := open(t, dir).Pool(oneSequence)
	wantError(t, err, "damaged")
}

func skipIfMappedFilesAreLocked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut or replaced")
	}
}

func TestTruncatedWeightsGiveAnError(t *testing.T) {
	skipIfMappedFilesAreLocked(t)
	// Cuts at every tenth make the fault happen in a read, in Go code and in assembly.
	for tenths := range int64(10) {
		dir := write(t, "deberta")
		model := open(t, dir)
		info, err := os.Stat(weightsIn(dir))
		must(t, err)
		must(t, os.Truncate(weightsIn(dir), info.Size()*tenths/10))
		for range 2 {
			if _, err := model.Classify(oneSequence); !errors.Is(err, encoder.ErrChanged) {
				t.Errorf("with %d tenths left: %v", tenths, err)
			}
		}
	}
}

func TestOverwrittenWeightsGiveAnError(t *testing.T) {
	skipIfMappedFilesAreLocked(t)
	dir := write(t, "bert")
	must(t, os.Chtimes(weightsIn(dir), time.Time{}, time.Now().Add(-time.Hour)))
	model := open(t, dir)
	must(t, tinymodel.Write(dir, tinymodel.Spec{Seed: 2}))
	if _, err := model.Pool(oneSequence); !errors.Is(err, encoder.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestOpenModelOutlivesItsFile(t *testing.T) {
	skipIfMappedFilesAreLocked(t)
	dir := write(t, "bert")
	model := open(t, dir)
	want, err := model.Pool(oneSequence)
	must(t, err)
	must(t, os.Rename(weightsIn(write(t, "deberta")), weightsIn(dir)))
	if got, err := model.Pool(oneSequence); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}
