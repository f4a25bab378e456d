package rank

import (
	"context"
	"math"
	"slices"
	"strings"

	"krawl/internal/text/lang"
)

// A follow-up is read in two ways: alone, and after its subject. These weights give the log-odds of the second.
// They were fitted by logistic regression and rounded; docs/quality.md says on which conversations.
const (
	followUpBase = 6
	// wordsWeight is for the logarithm of the number of its words: the more it has, the more it says alone.
	wordsWeight   = -4
	pronounWeight = 2
	// absentWeight is for the share of its words that no text has, and that so cannot be about the subject.
	absentWeight = -3
	// aloneLossWeight is for how much worse the second reading's best passage answers the question as it was asked.
	aloneLossWeight = -0.5
	// contextLossWeight is for how much worse the first reading's best passage answers the second reading.
	contextLossWeight = 0.3
)

// ownSimilarityShare is how much of a passage's similarity to the second reading is that to the question's own
// words. It keeps the answer to the earlier question from coming back.
const ownSimilarityShare = 0.3

// A passage bears on a query if it has so much of its words, or is so like it.
const (
	subjectCoverage   = 0.25
	subjectSimilarity = 0.3
	ownSimilarity     = 0.15
)

// followUp is what is known of a question that may lean on an earlier one.
type followUp struct {
	subject *query
	// inContext is the second reading, and parts are those of it.
	inContext *query
	parts     []*query

	isDecided, isDependent bool
}

// InContext returns a follow-up after the question that set its subject, as one text.
func InContext(question, subject string) string {
	return strings.TrimRight(subject, "?？.。 ") + "? " + question
}

// Follow says that the question came after another, whose subject it may have. It must be called first.
func (r *Ranker) Follow(subject string) {
	withSubject := func(own *query) *query {
		q := r.vocabulary.newQuery(InContext(own.text, subject))
		q.blend = own
		q.blendShare = ownSimilarityShare
		return q
	}
	r.followUp = &followUp{subject: r.vocabulary.newQuery(subject), inContext: withSubject(r.question)}
	r.followUp.parts = []*query{r.followUp.inContext}
	if len(r.parts) > 1 {
		r.followUp.parts = nil
		for _, part := range r.parts {
			r.followUp.parts = append(r.followUp.parts, withSubject(part))
		}
	}
}

// IsFollowUp reports whether the question was found to have the subject of the earlier one.
func (r *Ranker) IsFollowUp() bool { return r.followUp != nil && r.followUp.isDependent }

// chooseReading settles how a follow-up is read, once there are passages to judge by.
func (r *Ranker) chooseReading(ctx context.Context, documents []*Candidates) {
	f := r.followUp
	if f == nil || f.isDecided {
		return
	}
	alone := r.matchWords(r.question, documents)
	inContext := r.matchWords(f.inContext, documents)
	if len(alone.entries) == 0 {
		return
	}
	r.scoreAll(ctx, alone, inContext)

	f.isDecided = true
	if !r.joinsBoth(ctx, alone, inContext.entries[0].candidate) {
		return
	}
	odds := followUpBase +
		wordsWeight*math.Log1p(r.countWords(r.question)) +
		absentWeight*alone.absentShare +
		aloneLossWeight*r.loss(ctx, alone, inContext.entries[0].candidate) +
		contextLossWeight*r.loss(ctx, inContext, alone.entries[0].candidate)
	if lang.HasPronoun(r.question.text) {
		odds += pronounWeight
	}
	f.isDependent = odds > 0
	if f.isDependent {
		r.parts = f.parts
	}
}

// joinsBoth reports whether a passage is on the subject, and is not foreign to what the question itself names.
func (r *Ranker) joinsBoth(ctx context.Context, alone *list, c *candidate) bool {
	subject := r.followUp.subject
	coverage := r.vocabulary.weigh(subject, r.vocabulary.frequencies).coverage(c.counts)
	isLike := func(q *query, least float64) bool { return c.vector != nil && r.similarity(ctx, q, c) >= least }
	if coverage < subjectCoverage && !isLike(subject, subjectSimilarity) {
		return false
	}
	namesSomething := slices.ContainsFunc(r.question.words, func(index int) bool {
		return r.vocabulary.words[index].Class > lang.Common
	})
	if !namesSomething || lang.HasPronoun(r.question.text) {
		return true
	}
	return alone.weights.coverage(c.counts) > 0 || isLike(r.question, ownSimilarity)
}

// countWords counts a query's words. A script without spaces has about two pairs of characters for each.
func (r *Ranker) countWords(q *query) (count float64) {
	for _, index := range q.words {
		switch word := r.vocabulary.words[index]; {
		case word.Class == lang.Fragment:
		case len(word.Overlaps) > 0:
			count += 0.5
		default:
			count++
		}
	}
	return count
}

// loss returns how far a passage is behind the best of a list that has been scored.
func (r *Ranker) loss(ctx context.Context, l *list, c *candidate) float64 {
	e := l.entries[slices.IndexFunc(l.entries, func(e *entry) bool { return e.candidate == c })]
	r.readWithin(ctx, l, []*entry{e}, 0, 1)
	return l.entries[0].alone - e.weighted(e.scale.score)
}
