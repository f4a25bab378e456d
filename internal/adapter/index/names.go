package index

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"krawl/internal/text/lang"
	"krawl/internal/text/passage"
)

// mention is a name that a text mentions. Its value is the name's phrase.
type mention = passage.Mention[string]

// findMentions returns the names of documents that a text mentions, the longest first.
func (s *Scope) findMentions(ctx context.Context, text string) ([]mention, error) {
	var mentions []mention
	for _, language := range s.totals().languages() {
		terms := lang.Terms(text, language)
		var names passage.NameIndex[string]
		err := s.readEach(ctx, func(c *conn) error {
			finder := nameFinder{conn: c, language: language, names: &names, continues: map[string]bool{}}
			return finder.addNamesIn(terms)
		})
		if err != nil {
			return nil, err
		}
		mentions = append(mentions, names.Find(text, terms)...)
	}
	slices.SortFunc(mentions, func(a, b mention) int {
		return cmp.Or(len(b.Terms)-len(a.Terms), strings.Compare(a.Value, b.Value), strings.Compare(a.Name, b.Name))
	})
	return slices.CompactFunc(mentions, func(a, b mention) bool { return a.Value == b.Value && a.Name == b.Name }), nil
}

// nameFinder fills a NameIndex with only those names of a folder whose terms are in a text.
type nameFinder struct {
	conn     *conn
	language lang.Language
	names    *passage.NameIndex[string]
	// continues has the phrases that were looked up, and whether a longer name starts with each.
	continues map[string]bool
}

func (f *nameFinder) addNamesIn(terms []string) error {
	for start := range terms {
		for end := start + 1; end <= len(terms); end++ {
			phrase := phraseOf(terms[start:end], f.language)
			if _, isKnown := f.continues[phrase]; !isKnown {
				if err := f.lookUp(phrase); err != nil {
					return err
				}
			}
			if !f.continues[phrase] {
				break
			}
		}
	}
	return nil
}

// lookUp adds the names that have a phrase. It seeks from name to name, since thousands of documents may share one.
func (f *nameFinder) lookUp(phrase string) error {
	const query = `SELECT phrase, name FROM names WHERE (phrase, name) >= (?, ?) ORDER BY phrase, name LIMIT 1`
	type row struct{ phrase, name string }
	after := ""
	for {
		next, err := remember(f.conn, query, row{phrase, after}, func(query string) (next row, bytes int, err error) {
			_, err = f.conn.row([]any{&next.phrase, &next.name}, query, phrase, after)
			return next, len(phrase) + len(after) + len(next.phrase) + len(next.name), err
		})
		if err != nil {
			return err
		}
		if next.phrase != phrase {
			f.continues[phrase] = strings.HasPrefix(next.phrase, phrase+" ")
			return nil
		}
		f.names.Add(next.name, f.language, phrase)
		after = next.name + "\x01"
	}
}

// scoreByName returns the first passages of the documents that are mentioned. A score is the length of a name.
func (s *folderSearch) scoreByName() ([]candidate, error) {
	var candidates []candidate
	seen := map[passageKey]bool{}
	for _, m := range s.mentions {
		keys, err := values[passageKey](s.conn,
			`SELECT (SELECT min(key) FROM passages WHERE key >= document << 34)
			 FROM names CROSS JOIN documents ON id = document
			 WHERE phrase = ? AND name = ? AND (published < ?) IS NOT TRUE
			 ORDER BY names.url LIMIT 0 + ?`, m.Value, m.Name, s.since, s.limit)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if !seen[key] {
				seen[key] = true
				candidates = append(candidates, candidate{key: key, score: float64(len(m.Terms))})
			}
		}
	}
	return candidates, nil
}
