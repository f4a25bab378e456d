package index

import (
	"fmt"
	"sync"
	"sync/atomic"

	"krawl/internal/adapter/infer"
	"krawl/internal/text/lang"
)

// summary is what is kept in memory of a folder's index. A refresh that finds changes makes a new one.
type summary struct {
	totals
	commonTokens sync.Map // the count of passages, by token
	recentFiles  sync.Map // an indexedFile, by URL
	recentBytes  atomic.Int64
	// These are found when they are first needed.
	skippedDocuments atomic.Pointer[[]Skipped]
	sha256           atomic.Pointer[string]
}

// totals count what one or more folders hold.
type totals struct {
	documents   int
	passages    int
	terms       int
	hasLanguage [lang.Languages]bool
	hasFamily   [infer.Families]bool
}

func (t *totals) add(other *totals) {
	t.documents += other.documents
	t.passages += other.passages
	t.terms += other.terms
	for language, has := range other.hasLanguage {
		t.hasLanguage[language] = t.hasLanguage[language] || has
	}
	for family, has := range other.hasFamily {
		t.hasFamily[family] = t.hasFamily[family] || has
	}
}

func (t *totals) languages() []lang.Language {
	var languages []lang.Language
	for language := range lang.Languages {
		if t.hasLanguage[language] {
			languages = append(languages, language)
		}
	}
	return languages
}

func readTotals(c *conn) (*totals, error) {
	type row struct {
		totals
		language lang.Language
		family   infer.Family
	}
	fields := func(r *row) []any { return []any{&r.language, &r.family, &r.documents, &r.passages, &r.terms} }
	rows, err := all(c, fields, `SELECT language, family, documents, passages, terms FROM totals WHERE documents > 0`)
	if err != nil {
		return nil, err
	}
	var sum totals
	for _, r := range rows {
		if r.language >= lang.Languages || r.family >= infer.Families {
			return nil, fmt.Errorf("%w: it has an unknown language", errDamaged)
		}
		r.hasLanguage[r.language] = true
		r.hasFamily[r.family] = true
		sum.add(&r.totals)
	}
	return &sum, nil
}
