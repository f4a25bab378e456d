package change

import "hash/fnv"

// hash, unlike the runtime's, is the same in every process, so that ties are always broken alike.
func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// mix combines two hashes. Their order matters.
func mix(a, b uint64) uint64 {
	h := (a*31 + b + 1) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}
