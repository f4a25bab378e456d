package infer_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"krawl/internal/adapter/infer"
	"krawl/internal/testutil/tinymodel"
)

var (
	embedderSpec = tinymodel.Spec{Hidden: infer.Dimensions, MaxTokens: 512}
	rerankerSpec = tinymodel.Spec{MaxTokens: 512, Labels: []string{"score"}}
	entailerSpec = tinymodel.Spec{
		Architecture: tinymodel.DeBERTa,
		MaxTokens:    512,
		Labels:       []string{"contradiction", "entailment", "neutral"},
	}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRuntime(t testing.TB) *infer.Runtime {
	runtime := infer.NewRuntime()
	t.Cleanup(runtime.Close)
	return runtime
}

func writeModel(t *testing.T, spec tinymodel.Spec) string {
	t.Helper()
	dir := t.TempDir()
	must(t, tinymodel.Write(dir, spec))
	must(t, tinymodel.WriteTokenizer(dir))
	return dir
}

func openReranker(t *testing.T, dir string) infer.Reranker {
	t.Helper()
	reranker, err := newRuntime(t).OpenReranker(dir)
	must(t, err)
	return reranker
}

func score(t *testing.T, reranker infer.Reranker, question, text string) float64 {
	t.Helper()
	scores, err := reranker.Score(t.Context(), question, []string{text})
	must(t, err)
	return scores[0]
}

func judge(t *testing.T, spec tinymodel.Spec, pairs ...infer.Pair) []infer.Verdict {
	t.Helper()
	entailer, err := newRuntime(t).OpenEntailer(writeModel(t, spec))
	must(t, err)
	verdicts, err := entailer.Judge(t.Context(), pairs)
	must(t, err)
	return verdicts
}

// filler returns a text of so many tokens.
func filler(tokens int) string { return strings.Repeat("a ", tokens) }

// wantCause checks that an error names its cause, and not the model's folder.
func wantCause(t *testing.T, err error, cause, dir string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), dir) {
		t.Errorf("got the error %v, want %q and no path", err, cause)
	}
}

func TestEmbedGivesUnitVectorsInOrder(t *testing.T) {
	embedder, err := newRuntime(t).OpenEmbedder(writeModel(t, embedderSpec), "tiny")
	must(t, err)
	if embedder.ID() != "tiny" {
		t.Errorf("the id is %q", embedder.ID())
	}
	texts := []string{"short", "", filler(200), "a somewhat longer text", "\xff中", filler(90)}
	vectors, err := embedder.Embed(infer.Background(t.Context()), texts)
	must(t, err)
	for i, text := range texts {
		alone, err := embedder.Embed(t.Context(), []string{text})
		must(t, err)
		if !slices.Equal(vectors[i], alone[0]) {
			t.Errorf("text %d has another vector when it is alone", i)
		}
		squares := 0.0
		for _, value := range vectors[i] {
			squares += float64(value * value)
		}
		if len(vectors[i]) != infer.Dimensions || math.Abs(squares-1) > 1e-5 {
			t.Errorf("vector %d has %d dimensions and the length %v", i, len(vectors[i]), math.Sqrt(squares))
		}
	}
	if none, err := embedder.Embed(t.Context(), nil); err != nil || len(none) != 0 {
		t.Errorf("no texts give %v, %v", none, err)
	}
}

func TestEmbedReads256Tokens(t *testing.T) {
	embedder, err := newRuntime(t).OpenEmbedder(writeModel(t, embedderSpec), "tiny")
	must(t, err)
	vectors, err := embedder.Embed(t.Context(), []string{filler(254), filler(254) + "b", filler(253) + "b"})
	must(t, err)
	if !slices.Equal(vectors[0], vectors[1]) || slices.Equal(vectors[0], vectors[2]) {
		t.Error("the last token read is not the text's 254th")
	}
}

func TestScoreReads320TokensAnd64OfTheQuestion(t *testing.T) {
	reranker := openReranker(t, writeModel(t, rerankerSpec))
	full := score(t, reranker, filler(64), filler(253))
	if score(t, reranker, filler(64)+"b", filler(253)+"b") != full {
		t.Error("tokens beyond the limits were read")
	}
	if score(t, reranker, filler(63)+"b", filler(253)) == full {
		t.Error("the question's 64th token was not read")
	}
	if score(t, reranker, "q", filler(315)+"b") == score(t, reranker, "q", filler(316)) {
		t.Error("the text did not get the room that a short question left")
	}
}

func TestJudgeCutsThePremiseFirst(t *testing.T) {
	hypothesis := strings.Repeat("h ", 300)
	verdicts := judge(t, entailerSpec,
		infer.Pair{Premise: filler(209), Hypothesis: hypothesis},
		infer.Pair{Premise: filler(209) + "b", Hypothesis: hypothesis},
		infer.Pair{Premise: filler(64), Hypothesis: strings.Repeat("h ", 445)},
		infer.Pair{Premise: filler(600), Hypothesis: strings.Repeat("h ", 600)},
	)
	for i := 0; i < len(verdicts); i += 2 {
		fits, cut := verdicts[i], verdicts[i+1]
		if fits.Truncated || !cut.Truncated || fits.Entailment != cut.Entailment {
			t.Errorf("the pair that just fits gives %+v, and the longer one %+v", fits, cut)
		}
	}
}

func TestJudgeTakesItsLabelsFromTheModel(t *testing.T) {
	pair := infer.Pair{Premise: "it rains", Hypothesis: "it is wet"}
	first := judge(t, entailerSpec, pair)[0]
	if sum := first.Entailment + first.Neutral + first.Contradiction; math.Abs(sum-1) > 1e-9 {
		t.Errorf("the probabilities add up to %v", sum)
	}
	relabelled := entailerSpec
	relabelled.Labels = []string{"ENTAILMENT", "NEUTRAL", "CONTRADICTION"}
	want := infer.Verdict{Entailment: first.Contradiction, Neutral: first.Entailment, Contradiction: first.Neutral}
	if got := judge(t, relabelled, pair)[0]; got != want || got == first {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAModelInTheWrongRoleIsRefused(t *testing.T) {
	runtime := newRuntime(t)
	dir := writeModel(t, tinymodel.Spec{Labels: []string{"yes", "no"}})

	embedder, err := runtime.OpenEmbedder(dir, "tiny")
	must(t, err)
	_, err = embedder.Embed(t.Context(), []string{"a"})
	wantCause(t, err, "24 dimensions", dir)

	_, err = openReranker(t, dir).Score(t.Context(), "a", []string{"a"})
	wantCause(t, err, "2 scores", dir)

	entailer, err := runtime.OpenEntailer(dir)
	must(t, err)
	_, err = entailer.Judge(t.Context(), []infer.Pair{{}})
	wantCause(t, err, "its labels", dir)
}

func TestBadFilesAreNamedWithoutTheirPath(t *testing.T) {
	for _, name := range []string{"config.json", "model.safetensors", "tokenizer.json"} {
		dir := writeModel(t, rerankerSpec)
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("{damaged"), 0o644))
		_, err := openReranker(t, dir).Score(t.Context(), "a", []string{"a"})
		wantCause(t, err, name, dir)

		must(t, os.Remove(filepath.Join(dir, name)))
		_, err = newRuntime(t).OpenReranker(dir)
		wantCause(t, err, name+": no such file", dir)
	}
}

func TestChangedWeightsAreLoadedAfresh(t *testing.T) {
	dir := writeModel(t, rerankerSpec)
	reranker := openReranker(t, dir)
	want := score(t, reranker, "q", "a")

	must(t, os.Truncate(filepath.Join(dir, "model.safetensors"), 0))
	_, err := reranker.Score(t.Context(), "q", []string{"a"})
	wantCause(t, err, "model.safetensors", dir)

	must(t, tinymodel.Write(dir, rerankerSpec))
	if got := score(t, reranker, "q", "a"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnIdleModelIsUnloadedAndLoadedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := writeModel(t, rerankerSpec)
		reranker := openReranker(t, dir)
		want := score(t, reranker, "q", "a")

		// Without this file, the model works only for as long as it stays loaded.
		must(t, os.Remove(filepath.Join(dir, "tokenizer.json")))
		for range 5 {
			time.Sleep(2 * time.Minute)
			score(t, reranker, "q", "a")
		}
		time.Sleep(4 * time.Minute)
		_, err := reranker.Score(t.Context(), "q", []string{"a"})
		wantCause(t, err, "tokenizer.json: no such file", dir)

		must(t, tinymodel.WriteTokenizer(dir))
		if got := score(t, reranker, "q", "a"); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestBackgroundWorkKeepsAModelOnlyBriefly(t *testing.T) {
	for _, hadQuestion := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			dir := writeModel(t, rerankerSpec)
			reranker := openReranker(t, dir)
			if hadQuestion {
				score(t, reranker, "q", "a")
			}
			_, err := reranker.Score(infer.Background(t.Context()), "q", []string{"a"})
			must(t, err)

			must(t, os.Remove(filepath.Join(dir, "tokenizer.json")))
			time.Sleep(15 * time.Second)
			_, err = reranker.Score(t.Context(), "q", []string{"a"})
			if isLoaded := err == nil; isLoaded != hadQuestion {
				t.Errorf("got %v; after a question: %v", err, hadQuestion)
			}
		})
	}
}

func TestCallsThatMeetTheUnloadingSucceed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reranker := openReranker(t, writeModel(t, rerankerSpec))
		want := score(t, reranker, "q", "a")
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				for range 20 {
					time.Sleep(3 * time.Minute) // to the instant at which the model is unloaded
					scores, err := reranker.Score(t.Context(), "q", []string{"a", filler(50)})
					if err != nil || scores[0] != want {
						t.Errorf("got %v, %v; want %v", scores, err, want)
					}
				}
			})
		}
		callers.Wait()
	})
}

func TestCallsFailAfterCancellingAndClosing(t *testing.T) {
	runtime := newRuntime(t)
	dir := writeModel(t, rerankerSpec)
	reranker, err := runtime.OpenReranker(dir)
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reranker.Score(ctx, "q", []string{"a"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	score(t, reranker, "q", "a")
	runtime.Close()
	_, err = reranker.Score(t.Context(), "q", []string{"a"})
	wantCause(t, err, "shut down", dir)
	_, err = runtime.OpenReranker(dir)
	wantCause(t, err, "shut down", dir)
}
