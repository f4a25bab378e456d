package infer

import (
	"context"
	"fmt"

	"krawl/internal/adapter/infer/encoder"
	"krawl/internal/adapter/infer/tokenize"
)

const (
	// rerankerTokens is how much the reranker reads of a question and a text, special tokens included.
	rerankerTokens = 320
	// questionTokens is how much of that the question may take.
	questionTokens = 64
)

type reranker struct {
	model *model
}

// OpenReranker returns the reranker in a folder, which is loaded on first use.
func (r *Runtime) OpenReranker(dir string) (Reranker, error) {
	model, err := r.open("reranker", dir, checkReranker)
	if err != nil {
		return nil, err
	}
	return &reranker{model: model}, nil
}

func checkReranker(loaded *loadedModel) error {
	if labels := loaded.encoder.Labels(); len(labels) != 1 {
		return fmt.Errorf("it gives %d scores for a text, not 1", len(labels))
	}
	return nil
}

func (r *reranker) Score(ctx context.Context, question string, texts []string) ([]float64, error) {
	encode := func(loaded *loadedModel, i int) tokenize.Encoding {
		room := min(rerankerTokens, loaded.encoder.MaxTokens()) - loaded.tokenizer.PairOverhead()
		questionIDs, _ := loaded.tokenizer.Tokens(question, min(questionTokens, room/2))
		textIDs, _ := loaded.tokenizer.Tokens(texts[i], room-len(questionIDs))
		return loaded.tokenizer.Pair(questionIDs, textIDs)
	}
	logits, err := r.model.run(ctx, task{inputs: len(texts), encode: encode, forward: (*encoder.Model).Classify})
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(logits))
	for i, row := range logits {
		scores[i] = float64(row[0])
	}
	return scores, nil
}
