package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/document"
	"krawl/internal/words"
)

// longestSubject is in terms. A longer title is a headline, which nobody mentions whole.
const longestSubject = 12

// hasTitleLine reports whether a document without headings opens with a short
// line that is no sentence, as a plain text file gives its title.
func hasTitleLine(doc *document.Document) bool {
	if len(doc.Blocks) < 2 || doc.Blocks[0].Kind != document.Paragraph {
		return false
	}
	line := doc.Blocks[0].Text
	if line == doc.Title {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(line)
	untitled := doc.Title == "" || !slices.ContainsFunc(doc.Blocks, func(b document.Block) bool { return b.Kind == document.Heading })
	return untitled && utf8.RuneCountInString(line) <= 80 && !strings.ContainsRune(".。:,;", last) && !strings.Contains(line, ": ") &&
		(doc.Title == "" || !strings.Contains(doc.Title, " "))
}

// subjects are the title less any qualifier, as in "Mercury (planet)" or
// "Pricing | Acme", and the name that the text opens with, which is all that a
// file without a title has.
func subjects(page *Page) []string {
	var found []string
	add := func(name string) {
		name = strings.TrimSpace(name)
		if n := len(words.Terms(name, page.Language)); 0 < n && n <= longestSubject && !slices.Contains(found, name) {
			found = append(found, strings.Clone(name))
		}
	}
	title := clip(page.Title)
	for _, mark := range []string{" (", " | ", " - ", " — ", ", "} {
		title, _, _ = strings.Cut(title, mark)
	}
	add(title)

	opening := page.Opening()
	if opening == nil {
		return found
	}
	names := words.Names(opening.Text, page.Language)
	if len(names) == 0 {
		return found
	}
	before, _, _ := strings.Cut(opening.Text, names[0])
	if before = strings.TrimFunc(before, func(r rune) bool { return !unicode.IsLetter(r) }); before != "" && before != "The" {
		return found
	}
	parts := strings.Fields(names[0])
	if len(parts) > 1 || len(found) == 0 || !strings.Contains(page.Text, title) {
		add(names[0])
	}
	if len(parts) == 3 && unicode.IsUpper([]rune(parts[1])[0]) && !strings.Contains(names[0], title) && before == "" {
		add(parts[0] + " " + parts[2]) // a middle name is seldom repeated
	}
	return found
}

// Opening returns the first statement of the page, which tends to say what its
// subject is, or nil if there is none.
func (p *Page) Opening() *Passage {
	for _, part := range p.Parts {
		for i := range part.Passages {
			if !part.Passages[i].Label {
				return &part.Passages[i]
			}
		}
	}
	return nil
}

// Subjects finds the things that a text mentions by name. The zero value is empty.
type Subjects[T comparable] struct {
	byStart map[string][]subject[T] // by their first term
}

type subject[T comparable] struct {
	name  string
	terms []string
	thing T
}

// Add makes thing known by a name, in texts of one language.
func (s *Subjects[T]) Add(name string, lang words.Language, thing T) {
	terms := words.Terms(name, lang)
	if len(terms) == 0 {
		return
	}
	if s.byStart == nil {
		s.byStart = map[string][]subject[T]{}
	}
	s.byStart[terms[0]] = append(s.byStart[terms[0]], subject[T]{name, terms, thing})
}

// Mention is a name that a text holds.
type Mention[T comparable] struct {
	Thing T
	Name  string
	Terms []string
}

// In returns the mentions in a text with these terms. A name inside a longer
// one is no mention, and a name of one word must be spelt just so, or every
// "drive" would be the film.
func (s *Subjects[T]) In(text string, terms []string) []Mention[T] {
	var found []Mention[T]
	covered := 0
	for i, term := range terms {
		from, longest := len(found), 0
		for _, sub := range s.byStart[term] {
			n := len(sub.terms)
			if n < longest || i+n <= covered || i+n > len(terms) || !slices.Equal(terms[i:i+n], sub.terms) ||
				n == 1 && sub.name[0] < utf8.RuneSelf && !strings.Contains(text, sub.name) {
				continue
			}
			if n > longest {
				found, longest = found[:from], n
			}
			found = append(found, Mention[T]{sub.thing, sub.name, sub.terms})
		}
		covered = max(covered, i+longest)
	}
	return found
}

func (s *Subjects[T]) remove(gone func(T) bool) {
	for start, list := range s.byStart {
		if list = slices.DeleteFunc(list, func(sub subject[T]) bool { return gone(sub.thing) }); len(list) > 0 {
			s.byStart[start] = list
		} else {
			delete(s.byStart, start)
		}
	}
}
