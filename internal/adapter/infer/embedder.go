package infer

import (
	"context"
	"fmt"
	"math"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/adapter/infer/tokenize"
)

// embedderTokens is how much of a text the embedder reads, special tokens included.
const embedderTokens = 256

type embedder struct {
	model *model
	id    string
}

// OpenEmbedder returns the embedder in a folder, which is loaded on first use. The id is its ID.
func (r *Runtime) OpenEmbedder(dir, id string) (Embedder, error) {
	model, err := r.open("embedder", dir, checkEmbedder)
	if err != nil {
		return nil, err
	}
	return &embedder{model: model, id: id}, nil
}

func checkEmbedder(loaded *loadedModel) error {
	if hidden := loaded.encoder.Hidden(); hidden != Dimensions {
		return fmt.Errorf("its vectors have %d dimensions, not %d", hidden, Dimensions)
	}
	return nil
}

func (e *embedder) ID() string { return e.id }

func (e *embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	encode := func(loaded *loadedModel, i int) tokenize.Encoding {
		room := min(embedderTokens, loaded.encoder.MaxTokens()) - loaded.tokenizer.SingleOverhead()
		ids, _ := loaded.tokenizer.Tokens(texts[i], room)
		return loaded.tokenizer.Single(ids)
	}
	vectors, err := e.model.run(ctx, task{inputs: len(texts), encode: encode, forward: (*encoder.Model).Pool})
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		normalize(vector)
	}
	return vectors, nil
}

// normalize scales a vector to length 1. It leaves a vector of zeros as it is.
func normalize(vector []float32) {
	sum := 0.0
	for _, value := range vector {
		sum += float64(value) * float64(value)
	}
	if sum == 0 {
		return
	}
	scale := float32(1 / math.Sqrt(sum))
	for i := range vector {
		vector[i] *= scale
	}
}
