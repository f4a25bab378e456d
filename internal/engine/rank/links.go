package rank

import (
	"slices"
	"strings"

	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// links are what ties a passage to other documents.
type links struct {
	isKnown bool
	terms   []string // of its text
	names   []string // of several words

	// These depend on the other documents, so each ranking sets them.
	mentions    []*Candidates // the documents that it names
	sharedNames []string      // those of its names that just one other document has
}

// fewDocuments is a number of them that may all mention another for a reason.
const fewDocuments = 3

// link finds the documents that each passage mentions, and the names that tie two documents together.
func link(documents []*Candidates) {
	if len(documents) < 2 {
		return
	}
	subjects := subjectIndexes{documents: documents}
	documentsWith := map[string][]*Candidates{}
	mentionedBy := map[*Candidates][]*Candidates{}
	for _, doc := range documents {
		for _, c := range doc.passages {
			c.findNames()
			c.setMentions(subjects.in(doc.info.Language))
			for _, name := range c.links.names {
				documentsWith[name] = appendOnce(documentsWith[name], doc)
			}
			for _, mentioned := range c.links.mentions {
				mentionedBy[mentioned] = appendOnce(mentionedBy[mentioned], doc)
			}
		}
	}
	isUnshared := func(name string) bool { return len(documentsWith[name]) != 2 }
	// A name that most documents have, such as a manual's product, ties no two of them together.
	isEverywhere := func(doc *Candidates) bool { return len(mentionedBy[doc]) > max(len(documents)/2, fewDocuments) }
	for _, doc := range documents {
		for _, c := range doc.passages {
			c.links.mentions = slices.DeleteFunc(c.links.mentions, isEverywhere)
			c.links.sharedNames = slices.DeleteFunc(slices.Clone(c.links.names), isUnshared)
		}
	}
}

func appendOnce(documents []*Candidates, doc *Candidates) []*Candidates {
	if slices.Contains(documents, doc) {
		return documents
	}
	return append(documents, doc)
}

func (c *candidate) findNames() {
	if c.links.isKnown {
		return
	}
	language := c.doc.info.Language
	c.links = links{isKnown: true, terms: lang.Terms(c.Text, language)}
	for _, s := range c.Sentences {
		for _, name := range lang.Names(c.TextOf(s), language) {
			if strings.Contains(name, " ") {
				c.links.names = append(c.links.names, name)
			}
		}
	}
}

func (c *candidate) setMentions(subjects *passage.NameIndex[*Candidates]) {
	c.links.mentions = nil
	for _, mention := range subjects.Find(c.Text, c.links.terms) {
		if !slices.Contains(c.doc.info.Subjects, mention.Name) {
			c.links.mentions = append(c.links.mentions, mention.Value)
		}
	}
}

func (c *candidate) mentions(doc *Candidates) bool {
	return slices.Contains(c.links.mentions, doc)
}

// sharesNameWith reports whether two passages have a name that no other document has, and the query lacks.
func (c *candidate) sharesNameWith(other *candidate, q *query) bool {
	return slices.ContainsFunc(c.links.sharedNames, func(name string) bool {
		return slices.Contains(other.links.sharedNames, name) && !strings.Contains(q.text, name)
	})
}

// hasNameOf reports whether a passage has a name of several words that a query has.
func (c *candidate) hasNameOf(q *query) bool {
	return slices.ContainsFunc(c.links.names, func(name string) bool { return strings.Contains(q.text, name) })
}

// linksTo reports whether a sentence of one passage has a name that ties it to another.
func (c *candidate) linksTo(other *candidate, sentence string) bool {
	hasName := func(name string) bool { return strings.Contains(sentence, name) }
	if c.mentions(other.doc) && slices.ContainsFunc(other.doc.info.Subjects, hasName) {
		return true
	}
	return slices.ContainsFunc(c.links.sharedNames, func(name string) bool {
		return hasName(name) && slices.Contains(other.links.sharedNames, name)
	})
}

// subjectIndexes finds documents by their names, in texts of any language.
type subjectIndexes struct {
	documents  []*Candidates
	byLanguage [lang.Languages]*passage.NameIndex[*Candidates]
}

func (s *subjectIndexes) in(language lang.Language) *passage.NameIndex[*Candidates] {
	if s.byLanguage[language] == nil {
		s.byLanguage[language] = new(passage.NameIndex[*Candidates])
		for _, doc := range s.documents {
			for _, name := range doc.info.Subjects {
				s.byLanguage[language].Add(name, language, doc)
			}
		}
	}
	return s.byLanguage[language]
}

// namedShares returns, for each document that a list's query names, the share of the query that its name is.
func (r *Ranker) namedShares(l *list, documents []*Candidates) map[*Candidates]float64 {
	language := lang.Detect(l.query.text)
	subjects := subjectIndexes{documents: documents}
	shares := map[*Candidates]float64{}
	for _, mention := range subjects.in(language).Find(l.query.text, lang.Terms(l.query.text, language)) {
		share := 0.0
		for _, word := range l.query.words {
			if slices.Contains(mention.Terms, r.vocabulary.words[word].Terms[language]) {
				share += l.weights[word]
			}
		}
		shares[mention.Value] = max(shares[mention.Value], share)
	}
	return shares
}
