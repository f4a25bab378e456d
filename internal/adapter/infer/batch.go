package infer

import (
	"cmp"
	"slices"
)

// The tokens that a batch should hold. Larger batches are hardly quicker, and a question may have to
// wait for a background batch to end. A sequence is never split, so a long one can exceed these.
const (
	foregroundBatchTokens = 384
	backgroundBatchTokens = 256
)

// planBatches groups sequences, given by their lengths, into batches of about batchTokens tokens or
// fewer, and returns each batch's indexes. The encoder needs no padding, so lengths may be mixed.
// The batches are of like size and their number is a multiple of cores, so that the cores end together.
func planBatches(lengths []int, batchTokens, cores int) [][]int {
	total := 0
	longestFirst := make([]int, len(lengths))
	for i, length := range lengths {
		total += length
		longestFirst[i] = i
	}
	slices.SortStableFunc(longestFirst, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })

	rounds := total/(batchTokens*cores) + 1
	batches := make([][]int, min(rounds*cores, len(lengths)))
	// Deal forwards, then backwards, so that the batch which got the longest gets the shortest next.
	for rank, index := range longestFirst {
		batch := rank % len(batches)
		if backwards := rank/len(batches)%2 == 1; backwards {
			batch = len(batches) - 1 - batch
		}
		batches[batch] = append(batches[batch], index)
	}
	return batches
}
