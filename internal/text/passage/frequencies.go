package passage

import "math"

// Frequencies say how common each word of a query is in some passages.
type Frequencies struct {
	// Counts has the number of passages that contain each word, in the query's order.
	Counts []int
	// Total is the number of passages.
	Total int
}

// Rarity is the weight of a word that is in count of total passages. Unlike the
// usual inverse document frequency, it stays well above zero on a tiny corpus.
func Rarity(count, total int) float64 {
	return math.Log(float64(total+10) / (float64(count) + 1))
}
