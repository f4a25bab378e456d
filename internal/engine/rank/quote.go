package rank

import (
	"context"
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

const (
	// maxSentencesRead bounds the reranker's work on a passage of many short rows.
	maxSentencesRead = 12
	// logitMargin is how far a sentence's logit may be behind the best of its passage.
	logitMargin = 4.0
	// logitSlack is how far the best sentence may be behind the whole passage. Beyond it,
	// the answer is spread over several, or in one that makes no sense alone.
	logitSlack = 0.5

	// By words, a passage is cut only if one sentence has leastCoverage of the query. Another
	// is then kept if it has coverageRatio of that.
	leastCoverage = 0.6
	coverageRatio = 0.3
)

// span is the sentences of a passage from first to last.
type span struct {
	first, last int
}

// quote cuts each passage down to the sentences that answer, and what they need to read well.
func (r *Ranker) quote(ctx context.Context, chosen []choice) []Finding {
	findings := quoteWhole(chosen)
	for i, c := range chosen {
		answering := r.answeringSentences(ctx, c)
		if answering == nil {
			continue
		}
		markLinks(answering, c, chosen)
		quoted := selfContained(&c.Passage, spanOf(answering))
		findings[i].Sentences = c.Sentences[quoted.first : quoted.last+1]
	}
	return findings
}

// answeringSentences marks those of a passage. It returns nil if it is not clear which they are:
// a sentence too many costs the reader less than the answer does.
func (r *Ranker) answeringSentences(ctx context.Context, c choice) []bool {
	// The reranker has time only for the best passage of each part of the question.
	isBest := c.entry == c.list.entries[0] && !c.list.isPlanned
	if isBest && c.isReranked && len(c.Sentences) > 1 && len(c.Sentences) <= maxSentencesRead {
		if !c.seemsToAnswer() {
			return nil
		}
		logits := r.sentenceLogits(ctx, c)
		if logits == nil || slices.Max(logits) < c.logit-logitSlack {
			return nil
		}
		return atLeast(logits, slices.Max(logits)-logitMargin)
	}
	if c.sentenceCoverage < leastCoverage {
		return nil
	}
	return atLeast(c.list.weights.sentenceCoverages(c.candidate), coverageRatio*c.sentenceCoverage)
}

func quoteWhole(chosen []choice) []Finding {
	var findings []Finding
	for _, c := range chosen {
		isBest := c.entry == c.list.entries[0]
		findings = append(findings, Finding{
			Document:  c.doc.index,
			Passage:   &c.Passage,
			Sentences: c.Sentences,
			Answers:   isBest && c.list.isAnswered,
		})
	}
	return findings
}

// sentenceLogits has the reranker read each sentence of a passage. It returns nil if it cannot.
func (r *Ranker) sentenceLogits(ctx context.Context, c choice) []float64 {
	var texts []string
	for _, s := range c.Sentences {
		texts = append(texts, c.UnderHeading(c.TextOf(s)))
	}
	return r.models.logits(ctx, r.models.rerankerFor(c.doc), c.list.query.text, texts)
}

func atLeast(scores []float64, least float64) []bool {
	marked := make([]bool, len(scores))
	for i, score := range scores {
		marked[i] = score >= least
	}
	return marked
}

// markLinks marks the sentences that tie the steps of an answer together: the one that says what a
// named document's subject is, and any that names the document of another finding.
func markLinks(marked []bool, c choice, chosen []choice) {
	isNamed := c.namedShare > 0
	for _, other := range chosen {
		arePartners := c.partner == other.entry || other.partner == c.entry
		if !arePartners {
			continue
		}
		isNamed = isNamed || other.mentions(c.doc)
		for i, s := range c.Sentences {
			marked[i] = marked[i] || c.linksTo(other.candidate, c.TextOf(s))
		}
	}
	if isNamed && c.Number == 0 {
		marked[0] = true
	}
}

func spanOf(marked []bool) span {
	s := span{first: slices.Index(marked, true)}
	for i, isMarked := range marked {
		if isMarked {
			s.last = i
		}
	}
	return s
}

// selfContained widens a span until it reads well alone, and drops a question that it opens with.
func selfContained(p *passage.Passage, s span) span {
	sentences := p.Sentences
	if first := sentences[s.first]; s.first > 0 && !first.StartsBlock && lang.HasPronoun(p.TextOf(first)) {
		s.first--
	}
	for s.first > 0 && dependsOnPrevious(p, s.first) {
		s.first--
	}
	for s.last+1 < len(sentences) && continuesAfter(sentences, s) {
		s.last++
	}
	for s.first < s.last && sentences[s.first].IsQuestion && sentences[s.first+1].StartsBlock {
		s.first++
	}
	return s
}

func dependsOnPrevious(p *passage.Passage, i int) bool {
	sentence := p.Sentences[i]
	previous := p.Sentences[i-1]
	switch {
	case previous.IsLeadIn:
		return true
	case sentence.Kind == document.Code:
		return previous.Kind != document.Code
	case sentence.Kind == document.Item && !sentence.StartsBlock:
		return true // an item's first words are often its label
	}
	return lang.NeedsPrevious(p.TextOf(sentence))
}

// continuesAfter reports whether the sentence after a span belongs with it: it answers a question
// or follows a lead-in that the span has, it is code, or it is the rest of an item.
func continuesAfter(sentences []passage.Sentence, s span) bool {
	last := sentences[s.last]
	next := sentences[s.last+1]
	if last.IsLeadIn || next.Kind == document.Code || next.Kind == document.Item && !next.StartsBlock {
		return true
	}
	isList := next.Kind != document.Paragraph && next.Kind == last.Kind
	return slices.ContainsFunc(sentences[s.first:s.last+1], func(earlier passage.Sentence) bool {
		return earlier.IsQuestion || earlier.IsLeadIn && isList
	})
}
