// Package infer runs the local models: small transformers that embed texts, rerank
// passages and judge entailment, inside this process and on the CPU.
package infer

import (
	"context"
	"errors"
)

// Family is a set of models, by the languages that they know.
type Family uint8

// The families. English models are quicker and better on English, and do harm on other languages.
const (
	English Family = iota
	Multilingual
	Families // their number
)

// Dimensions is the length of the vectors of every family's embedder.
const Dimensions = 384

// ErrOff is the error of a Provider that the operator has switched off. It is no failure.
var ErrOff = errors.New("the local models are off")

// Provider hands out models. It loads each on first need, and waits for a download that is
// under way. Any error but ErrOff and the context's is a sentence for a client: it names the
// cause and no path. A later call may succeed. A Provider and its models are safe for concurrent use.
type Provider interface {
	Embedder(ctx context.Context, family Family) (Embedder, error)
	Reranker(ctx context.Context, family Family) (Reranker, error)
	// Entailer knows English only.
	Entailer(ctx context.Context) (Entailer, error)
}

// Embedder turns texts into vectors that are close when the texts mean much the same.
type Embedder interface {
	// ID differs between any two embedders whose vectors do. It is stored with vectors.
	ID() string
	// Embed returns a vector of length 1 for each text. It reads only the start of a long text.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Reranker reads a question together with a text, and says how well the text answers it.
type Reranker interface {
	// Score returns a logit for each text, from about -11 to 11. It reads only the start of a long text.
	Score(ctx context.Context, question string, texts []string) ([]float64, error)
}

// Entailer judges whether one text follows from another.
type Entailer interface {
	// Judge returns a verdict for each pair.
	Judge(ctx context.Context, pairs []Pair) ([]Verdict, error)
}

// Pair is a text, and a statement that may follow from it.
type Pair struct {
	Premise    string
	Hypothesis string
}

// Verdict holds three probabilities that add up to 1.
type Verdict struct {
	Entailment    float64
	Neutral       float64
	Contradiction float64
	// Truncated says that the pair was too long, so the model did not read all of it.
	Truncated bool
}

// Off is a Provider without models.
type Off struct{}

// Embedder returns ErrOff.
func (Off) Embedder(context.Context, Family) (Embedder, error) { return nil, ErrOff }

// Reranker returns ErrOff.
func (Off) Reranker(context.Context, Family) (Reranker, error) { return nil, ErrOff }

// Entailer returns ErrOff.
func (Off) Entailer(context.Context) (Entailer, error) { return nil, ErrOff }

type backgroundKey struct{}

// Background marks the work that is done under a context as able to wait, as indexing is.
// It gets a core only when no other work wants one.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}
