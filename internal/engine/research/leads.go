package research

import (
	"context"
	"slices"
	"strings"

	"krawl/internal/engine/rank"
	"krawl/internal/text/lang"
)

// followLeads plans the next round from the best passages so far.
func (c *collector) followLeads(ctx context.Context, leads []rank.Lead) round {
	var next round
	if len(c.corpora) > 0 {
		next.corpusQueries = c.leadQueries(ctx, leads)
	}
	// Words from a local document never enter an outside search.
	public := slices.DeleteFunc(slices.Clone(leads), func(lead rank.Lead) bool {
		return c.documents[lead.Document].corpus != nil
	})
	// Only a service that has helped is worth more of its quota. A lead from a given page may go to any.
	for _, service := range c.services {
		helped := slices.ContainsFunc(public, func(lead rank.Lead) bool {
			tool := c.documents[lead.Document].source.Tool
			return tool == service.Name() || tool == toolURL
		})
		if helped {
			next.services = append(next.services, service)
		}
	}
	if len(next.services) > 0 {
		next.serviceQueries = c.leadQueries(ctx, public)
	}
	return next
}

// leadQueries makes one query from each of the best leads: the names that it
// brings up, with the words of the question that it leaves open.
func (c *collector) leadQueries(ctx context.Context, leads []rank.Lead) []string {
	var queries []string
	for _, lead := range leads {
		names := c.newNames(ctx, lead)
		if len(names) == 0 {
			continue
		}
		query := strings.Join(names, ", ")
		for _, word := range lead.MissingWords {
			query += " " + word
		}
		if !c.sent[query] && !slices.Contains(queries, query) {
			queries = append(queries, query)
		}
		if len(queries) == c.req.breadth() {
			break
		}
	}
	return queries
}

// newNames lists the names in a lead, other than its document's own and those in the question.
func (c *collector) newNames(ctx context.Context, lead rank.Lead) []string {
	doc := c.documents[lead.Document]
	var all []string
	// The titles of local documents count only in a local passage, whose leads never leave this machine.
	if doc.corpus != nil {
		var err error
		all, err = doc.corpus.Mentioned(ctx, lead.Passage.Text)
		if err != nil {
			c.progress.fail(doc.corpus.Name(), "", err)
		}
	}
	all = append(all, lang.Names(lead.Sentence, doc.info.Language)...)

	known := append([]string{c.question}, doc.info.Subjects...)
	var names []string
	for _, name := range all {
		if !slices.ContainsFunc(known, func(text string) bool { return strings.Contains(text, name) }) {
			names = append(names, name)
			known = append(known, name)
		}
	}
	return names
}
