package infer

import (
	"context"
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
)

// The sizes of the caches: about 4 MB of vectors, and 2 MB of logits.
const (
	cachedVectors = 2500
	cachedLogits  = 20_000
)

// cacheKey identifies a model and its input.
type cacheKey [16]byte

func newCacheKey(family Family, question, text string) cacheKey {
	questionSum := sha256.Sum256([]byte(question))
	sum := sha256.Sum256(append(append(questionSum[:], byte(family)), text...))
	return cacheKey(sum[:len(cacheKey{})])
}

// cachingProvider is a Provider that remembers its latest results.
type cachingProvider struct {
	Provider
	vectors *lru.Cache[cacheKey, []float32]
	logits  *lru.Cache[cacheKey, float64]
}

// WithCache returns a Provider that remembers its latest vectors and logits, so that a lookout does
// not pay again for the passages of a page that have not changed. Callers must not modify a vector.
func WithCache(provider Provider) Provider {
	// Only a size below 1 fails.
	vectors, _ := lru.New[cacheKey, []float32](cachedVectors)
	logits, _ := lru.New[cacheKey, float64](cachedLogits)
	return &cachingProvider{Provider: provider, vectors: vectors, logits: logits}
}

func (p *cachingProvider) Embedder(ctx context.Context, family Family) (Embedder, error) {
	embedder, err := p.Provider.Embedder(ctx, family)
	if err != nil {
		return nil, err
	}
	return cachingEmbedder{Embedder: embedder, family: family, cache: p.vectors}, nil
}

func (p *cachingProvider) Reranker(ctx context.Context, family Family) (Reranker, error) {
	reranker, err := p.Provider.Reranker(ctx, family)
	if err != nil {
		return nil, err
	}
	return cachingReranker{Reranker: reranker, family: family, cache: p.logits}, nil
}

type cachingEmbedder struct {
	Embedder
	family Family
	cache  *lru.Cache[cacheKey, []float32]
}

func (e cachingEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	keyOf := func(text string) cacheKey { return newCacheKey(e.family, "", text) }
	return throughCache(e.cache, texts, keyOf, func(missing []string) ([][]float32, error) {
		return e.Embedder.Embed(ctx, missing)
	})
}

type cachingReranker struct {
	Reranker
	family Family
	cache  *lru.Cache[cacheKey, float64]
}

func (r cachingReranker) Score(ctx context.Context, question string, texts []string) ([]float64, error) {
	keyOf := func(text string) cacheKey { return newCacheKey(r.family, question, text) }
	return throughCache(r.cache, texts, keyOf, func(missing []string) ([]float64, error) {
		return r.Reranker.Score(ctx, question, missing)
	})
}

// throughCache returns a result for each text, and computes together those that the cache lacks.
func throughCache[T any](
	cache *lru.Cache[cacheKey, T], texts []string, keyOf func(string) cacheKey, compute func([]string) ([]T, error),
) ([]T, error) {
	results := make([]T, len(texts))
	var missing []string
	var places []int
	for i, text := range texts {
		result, ok := cache.Get(keyOf(text))
		if !ok {
			missing = append(missing, text)
			places = append(places, i)
		}
		results[i] = result
	}
	if len(missing) == 0 {
		return results, nil
	}
	computed, err := compute(missing)
	if err != nil {
		return nil, err
	}
	for i, result := range computed {
		results[places[i]] = result
		cache.Add(keyOf(missing[i]), result)
	}
	return results, nil
}
