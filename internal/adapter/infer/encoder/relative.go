package encoder

import (
	"math"
	"sync"

	"krawl/internal/adapter/infer/kernel"
)

// DeBERTa adds two terms to the score of a query and a key: the query times a key for their
// distance, and the key times a query for their distance. Distances are sorted into buckets,
// each of which has an embedding.

// relativeStep is the number of tokens whose relative scores are computed together.
// The fewer they are, the fewer distances they need.
const relativeStep = kernel.Lanes

type relativeEmbeddings struct {
	table kernel.Matrix // a row for each bucket
	norm  norm

	mutex     sync.Mutex
	projected *projectedDistances // made on first need, so that Open is quick
}

// projectedDistances is what DeBERTa's attention needs that does not depend on the input.
type projectedDistances struct {
	// keys and queries have a matrix for each layer, with a column for each bucket.
	keys    []kernel.Matrix
	queries []kernel.Matrix
	// buckets is indexed by a query's position, less the key's, plus maxTokens.
	buckets   []int
	maxTokens int
}

func (n *network) projectedDistances() *projectedDistances {
	n.relative.mutex.Lock()
	defer n.relative.mutex.Unlock()
	if n.relative.projected == nil {
		n.relative.projected = n.projectDistances()
	}
	return n.relative.projected
}

func (n *network) projectDistances() *projectedDistances {
	table := n.relative.table
	var embedded kernel.Matrix
	embedded.Resize(table.Cols, table.Rows)
	for bucket := range table.Rows {
		setColumn(embedded, bucket, table.Row(bucket))
	}
	n.relative.norm.apply(embedded)

	p := &projectedDistances{
		keys:      make([]kernel.Matrix, len(n.layers)),
		queries:   make([]kernel.Matrix, len(n.layers)),
		buckets:   make([]int, 2*n.config.maxTokens()),
		maxTokens: n.config.maxTokens(),
	}
	for i, layer := range n.layers {
		layer.key.apply(&p.keys[i], embedded.Right())
		layer.query.apply(&p.queries[i], embedded.Right())
	}
	for i := range p.buckets {
		p.buckets[i] = bucketOf(i-p.maxTokens, n.config.Buckets, n.config.MaxDistance)
	}
	return p
}

// bucketOf returns the row of the relative embeddings for a distance. There are as many rows
// as buckets in each direction. A short distance has its own, and longer ones share on a log scale.
func bucketOf(distance, buckets, maxDistance int) int {
	exact := float64(buckets / 2)
	steps := math.Abs(float64(distance))
	if steps > exact {
		share := math.Log(steps/exact) / math.Log(float64(maxDistance-1)/exact)
		steps = exact + math.Ceil(share*(exact-1))
	}
	bucket := buckets + int(math.Copysign(steps, float64(distance)))
	return min(max(bucket, 0), 2*buckets-1)
}

// bucketsFrom returns the buckets of count distances, in rising order.
func (p *projectedDistances) bucketsFrom(distance, count int) []int {
	return p.buckets[p.maxTokens+distance:][:count]
}

// scoreBuckets sets s.byBucket to the products of the tokens with a range of the distances'
// columns, which runs from the first of buckets to the last. It returns the first.
func scoreBuckets(s *scratch, tokens, distances kernel.Matrix, buckets []int) int {
	first := buckets[0]
	count := buckets[len(buckets)-1] - first + 1
	s.byBucket.Resize(count, tokens.Cols)
	kernel.Mul(s.byBucket, distances.ColRange(first, count).Transposed(), tokens.Right(), nil)
	return first
}

// addQueryScores adds the term "content to position" to s.scores.
func (p *projectedDistances) addQueryScores(s *scratch, queries, distanceKeys kernel.Matrix) {
	keys := s.scores.Rows
	for start := 0; start < queries.Cols; start += relativeStep {
		count := min(relativeStep, queries.Cols-start)
		needed := p.bucketsFrom(start-(keys-1), keys+count-1)
		first := scoreBuckets(s, queries.ColRange(start, count), distanceKeys, needed)
		products, stride := s.byBucket.Data, s.byBucket.Stride
		for key := range keys {
			scores := s.scores.Row(key)[start:][:count]
			for i, bucket := range p.bucketsFrom(start-key, count) {
				scores[i] += products[(bucket-first)*stride+i]
			}
		}
	}
}

// addKeyScores adds the term "position to content" to s.scores.
func (p *projectedDistances) addKeyScores(s *scratch, keys, distanceQueries kernel.Matrix) {
	queries := s.scores.Cols
	for start := 0; start < keys.Cols; start += relativeStep {
		count := min(relativeStep, keys.Cols-start)
		needed := p.bucketsFrom(-(start + count - 1), queries+count-1)
		first := scoreBuckets(s, keys.ColRange(start, count), distanceQueries, needed)
		products, stride := s.byBucket.Data, s.byBucket.Stride
		for i := range count {
			scores := s.scores.Row(start + i)
			for query, bucket := range p.bucketsFrom(-(start + i), queries) {
				scores[query] += products[(bucket-first)*stride+i]
			}
		}
	}
}
