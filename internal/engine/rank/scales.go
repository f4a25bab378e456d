package rank

import "krawl/internal/adapter/infer"

// scale holds the weights for one way of reading passages: by words alone, or with a family of models.
// They were fitted by logistic regression and rounded; docs/quality.md says on which questions.
type scale struct {
	// score turns what is known of a passage into its log-odds of being the answer, among those of one query.
	score scoreWeights
	// priority estimates that before the reranker has read it.
	priority scoreWeights
	// noAnswer is the score that competes with the passages' for there being no answer.
	noAnswer float64
	// confidence turns what is known of the best passage into the log-odds that it answers at all.
	confidence confidenceWeights
	// close is what the best passage must reach in one respect, to be about the query.
	close closeness
	// margin is how far a passage may be behind the best, and still be reported.
	margin float64
}

type scoreWeights struct {
	// base puts the scales side by side, for a ranking of documents in several languages.
	base  float64
	logit float64
	// unreadLogit stands in for the logit of a passage that the reranker had no time for.
	unreadLogit      float64
	similarity       float64
	bm25             float64
	coverage         float64
	sentenceCoverage float64
	topicShare       float64
	namedShare       float64
	length           float64 // for the logarithm of its length: a fragment seldom answers
	continuation     float64 // if it does not open its section, where the main point tends to be
}

type confidenceWeights struct {
	base          float64
	logit         float64
	agreement     float64 // if the reranker alone would have put it first
	similarityGap float64 // for how much more like the query it is than others on the topic are
	share         float64 // for its probability among its rivals
	coverage      float64
	matches       float64 // for the logarithm of the number of the query's words that it has
	absentShare   float64 // for the share of the query's words that no searched text has
	length        float64 // for the logarithm of its length
}

type closeness struct {
	coverage   float64
	similarity float64
	logit      float64
}

var wordScale = scale{
	score:      scoreWeights{base: -7, bm25: 7, coverage: 3, topicShare: 2, namedShare: 9, continuation: -0.5},
	noAnswer:   -4,
	confidence: confidenceWeights{base: -5, share: 1.8, coverage: 2.9, matches: 1.6},
	close:      closeness{coverage: 0.25},
	margin:     4,
}

var modelScales = [infer.Families]scale{
	infer.English: {
		score: scoreWeights{
			base:             -9,
			logit:            0.3,
			unreadLogit:      -11,
			similarity:       14.5,
			sentenceCoverage: 3,
			topicShare:       4,
			namedShare:       4,
			length:           0.3,
			continuation:     -1.1,
		},
		priority: scoreWeights{similarity: 18, bm25: 2, sentenceCoverage: 3, namedShare: 4, continuation: -1.2},
		noAnswer: -2,
		confidence: confidenceWeights{
			base:          -1.3,
			logit:         0.05,
			agreement:     0.6,
			similarityGap: 3.5,
			share:         2,
			absentShare:   -0.8,
			length:        0.4,
		},
		close:  closeness{coverage: 0.5, similarity: 0.25, logit: -8},
		margin: 3.5,
	},
	infer.Multilingual: {
		score: scoreWeights{
			base:             -5,
			logit:            0.6,
			unreadLogit:      -7,
			similarity:       6.5,
			sentenceCoverage: 3.5,
			topicShare:       4,
			namedShare:       4,
			length:           0.3,
			continuation:     -0.3,
		},
		priority:   scoreWeights{base: 2, similarity: 11, bm25: 6, sentenceCoverage: 2.5, namedShare: 4},
		noAnswer:   -2,
		confidence: confidenceWeights{base: -0.3, logit: 0.17, similarityGap: 2.5, share: 1.2, absentShare: -0.4},
		close:      closeness{coverage: 0.5, similarity: 0.3, logit: -5},
		margin:     6,
	},
}
