package rank

import (
	"cmp"
	"context"
	"slices"

	"krawl/internal/adapter/infer"
)

// The reranker's budget for a question, in tokens of an English model. A core reads about 3,500 a second.
// Reading more than the dozen passages that this pays for was not found to help.
const (
	rerankTokens = 1300
	// secondTryTokens are spent if none of those seems to answer. Its sentences are then not read, which pays for it.
	secondTryTokens = 750
	// leadTokens is for each later ranking, when leads have brought more passages.
	leadTokens = 200
	// plannedTokens is for each planned query. An LLM takes far longer than that to plan one.
	plannedTokens = 700
	// minReranked passages are read whatever their length and the question's.
	minReranked = 6
	// answerLogit is a logit from which the reranker has found what it takes for an answer.
	answerLogit = 0
)

// cost is how much longer than an English model a family's takes for a token.
var cost = [infer.Families]int{infer.English: 1, infer.Multilingual: 2}

// tokensOf estimates what the reranker reads for a question and a text.
func tokensOf(question, text string) int {
	const (
		bytesPerToken     = 4.3
		maxQuestionTokens = 64
		separators        = 3
	)
	questionTokens := min(float64(len(question))/bytesPerToken, maxQuestionTokens)
	return int(questionTokens+float64(len(text))/bytesPerToken) + separators
}

// rerank has the reranker read the likeliest entries that it has not read, and gives each entry its logit.
func (r *Ranker) rerank(ctx context.Context, l *list) {
	r.setLogits(l)
	parts := len(r.parts)
	least := minReranked / parts
	read := len(l.query.logits)
	switch {
	case read >= least:
		// A newcomer must look better than one that was read.
		r.readWithin(ctx, l, firstN(l.byPriority(), read), leadTokens, 0)
	case l.isPlanned:
		r.readWithin(ctx, l, l.byPriority(), plannedTokens, least)
	default:
		entries := l.byPriority()
		r.readWithin(ctx, l, entries, rerankTokens/parts, least)
		if !slices.ContainsFunc(entries, (*entry).seemsToAnswer) {
			r.readWithin(ctx, l, entries, secondTryTokens/parts, least/2)
		}
	}
}

func (e *entry) seemsToAnswer() bool {
	return e.isReranked && e.logit >= answerLogit
}

// readWithin has the reranker read the first entries that it has not, until the budget is spent and it has read least.
func (r *Ranker) readWithin(ctx context.Context, l *list, entries []*entry, budget, least int) {
	var chosen [infer.Families][]*entry
	var texts [infer.Families][]string
	for _, e := range entries {
		if e.isReranked || !r.models.canRead(e.doc) {
			continue
		}
		if budget <= 0 && least <= 0 {
			break
		}
		family := r.models.rerankerFor(e.doc)
		text := e.WithContext()
		chosen[family] = append(chosen[family], e)
		texts[family] = append(texts[family], text)
		budget -= cost[family] * tokensOf(l.query.text, text)
		least--
	}
	for family := range infer.Families {
		for i, logit := range r.models.logits(ctx, family, l.query.text, texts[family]) {
			l.query.logits[chosen[family][i].candidate] = logit
		}
	}
	r.setLogits(l)
}

// setLogits gives each entry the scale of the models that can read it, and what they said.
func (r *Ranker) setLogits(l *list) {
	for _, e := range l.entries {
		e.scale = &wordScale
		e.isReranked = false
		if r.models.canRead(e.doc) {
			e.scale = &modelScales[r.models.rerankerFor(e.doc)]
			e.logit, e.isReranked = l.query.logits[e.candidate]
		}
	}
}

// byPriority returns the entries in the order in which they are worth the reranker's time.
func (l *list) byPriority() []*entry {
	l.score()
	priority := map[*entry]float64{}
	for _, e := range l.entries {
		priority[e] = e.weighted(e.scale.priority)
		// Only a partner that has been read says much.
		if e.partner != nil && e.partner.isReranked {
			priority[e] += e.total - e.alone
		}
	}
	entries := slices.Clone(l.entries)
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(priority[b], priority[a]) })
	return entries
}
