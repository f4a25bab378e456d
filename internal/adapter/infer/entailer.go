package infer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/adapter/infer/tokenize"
)

const (
	// entailerTokens is how much the entailer reads of a pair, special tokens included.
	entailerTokens = 512
	// minPremiseTokens is how far a premise is cut before the hypothesis is.
	minPremiseTokens = 64
)

// The entailer's labels, as its config.json names them. Their order differs from model to model.
const (
	entailmentLabel    = "entailment"
	neutralLabel       = "neutral"
	contradictionLabel = "contradiction"
)

type entailer struct {
	model *model
}

// OpenEntailer returns the entailer in a folder, which is loaded on first use.
func (r *Runtime) OpenEntailer(dir string) (Entailer, error) {
	model, err := r.open("entailment model", dir, checkEntailer)
	if err != nil {
		return nil, err
	}
	return &entailer{model: model}, nil
}

func checkEntailer(loaded *loadedModel) error {
	want := []string{contradictionLabel, entailmentLabel, neutralLabel}
	labels := loaded.labels()
	slices.Sort(labels)
	if !slices.Equal(labels, want) {
		return fmt.Errorf("its labels are %q, not %q", labels, want)
	}
	return nil
}

// labels returns the names of the model's outputs, in lower case.
func (l *loadedModel) labels() []string {
	var labels []string
	for _, label := range l.encoder.Labels() {
		labels = append(labels, strings.ToLower(label))
	}
	return labels
}

func (e *entailer) Judge(ctx context.Context, pairs []Pair) ([]Verdict, error) {
	verdicts := make([]Verdict, len(pairs))
	var labels []string
	encode := func(loaded *loadedModel, i int) tokenize.Encoding {
		if labels == nil {
			labels = loaded.labels()
		}
		encoding, truncated := encodePair(loaded, pairs[i])
		verdicts[i].Truncated = truncated
		return encoding
	}
	logits, err := e.model.run(ctx, task{inputs: len(pairs), encode: encode, forward: (*encoder.Model).Classify})
	if err != nil {
		return nil, err
	}
	for i, row := range logits {
		probabilities := softmax(row)
		verdicts[i].Entailment = probabilities[slices.Index(labels, entailmentLabel)]
		verdicts[i].Neutral = probabilities[slices.Index(labels, neutralLabel)]
		verdicts[i].Contradiction = probabilities[slices.Index(labels, contradictionLabel)]
	}
	return verdicts, nil
}

// encodePair fits a pair to the model. It cuts the premise first, but never to nothing.
func encodePair(loaded *loadedModel, pair Pair) (encoding tokenize.Encoding, truncated bool) {
	room := min(entailerTokens, loaded.encoder.MaxTokens()) - loaded.tokenizer.PairOverhead()
	premise, premiseCut := loaded.tokenizer.Tokens(pair.Premise, room)
	reserved := min(len(premise), minPremiseTokens, room/2)
	hypothesis, hypothesisCut := loaded.tokenizer.Tokens(pair.Hypothesis, room-reserved)
	if left := room - len(hypothesis); len(premise) > left {
		premise = premise[:left]
		premiseCut = true
	}
	return loaded.tokenizer.Pair(premise, hypothesis), premiseCut || hypothesisCut
}

func softmax(logits []float32) []float64 {
	largest := slices.Max(logits)
	probabilities := make([]float64, len(logits))
	sum := 0.0
	for i, logit := range logits {
		probabilities[i] = math.Exp(float64(logit - largest))
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return probabilities
}
