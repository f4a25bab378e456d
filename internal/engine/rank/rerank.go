package rank

import (
	"cmp"
	"context"
	"slices"

	"krawl/internal/adapter/infer"
)

// The reranker's budget for a question, in tokens of an English model. With the budget for quotes,
// it keeps a question under a second of one core.
const (
	rerankTokens = 1400
	// leadTokens is for each later ranking, when leads have brought more passages.
	leadTokens = 250
	// plannedTokens is for each planned query. An LLM takes far longer than that to plan one.
	plannedTokens = 700
	// minReranked passages are read whatever their length and the question's.
	minReranked = 8
)

// cost is how much longer than an English model a family's takes for a token.
var cost = [infer.Families]int{infer.English: 1, infer.Multilingual: 2}

// tokensOf estimates what the reranker reads for a question and a text. It errs high for scripts
// that take several bytes a letter, which its vocabulary also cuts finer.
func tokensOf(question, text string) int {
	const (
		bytesPerToken     = 4.5
		maxQuestionTokens = 64
		separators        = 3
	)
	questionTokens := min(float64(len(question))/bytesPerToken, maxQuestionTokens)
	return int(questionTokens+float64(len(text))/bytesPerToken) + separators
}

// rerank has the reranker read the likeliest entries that it has not read, and gives each entry its logit.
func (r *Ranker) rerank(ctx context.Context, l *list) {
	shortlist := r.shortlist(l)
	for family := range infer.Families {
		var own []*entry
		var texts []string
		for _, e := range shortlist {
			if r.models.rerankerFor(e.doc) == family {
				own = append(own, e)
				texts = append(texts, e.WithContext())
			}
		}
		for i, logit := range r.models.logits(ctx, family, l.query.text, texts) {
			l.query.logits[own[i].candidate] = logit
		}
	}
	r.setLogits(l)
}

func (r *Ranker) setLogits(l *list) {
	for _, e := range l.entries {
		e.scale = &wordScale
		e.isReranked = false
		if r.models.canRead(e.doc) {
			e.logit, e.isReranked = l.query.logits[e.candidate]
			e.scale = &modelScales[r.models.rerankerFor(e.doc)]
		}
	}
}

// shortlist returns the entries that are worth the reranker's time now.
func (r *Ranker) shortlist(l *list) []*entry {
	r.setLogits(l)
	l.setPriorities()
	entries := slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool { return !r.models.canRead(e.doc) })
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(b.priority, a.priority) })

	read := len(l.query.logits)
	least := minReranked / len(r.parts)
	budget := rerankTokens / len(r.parts)
	switch {
	case read >= least:
		budget = leadTokens
		entries = firstN(entries, read) // a newcomer must look better than one that was read
	case l.isPlanned:
		budget = plannedTokens
	}
	var shortlist []*entry
	for _, e := range entries {
		if e.isReranked {
			continue
		}
		if budget <= 0 && read+len(shortlist) >= least {
			break
		}
		budget -= cost[r.models.rerankerFor(e.doc)] * tokensOf(l.query.text, e.WithContext())
		shortlist = append(shortlist, e)
	}
	return shortlist
}
