package passage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

// maxSubjectTerms tells a name from a headline, which nobody mentions whole.
const maxSubjectTerms = 12

// definition matches what a sentence such as "Get Him to the Greek is a film" defines.
var definition = regexp.MustCompile(
	`^["“]?(\p{Lu}[^,("”]{0,60}?)["”]?(?: \(|, | (?:is|was|are|were|ist|war|est|es|—) )`)

// subjects returns a document's title without its qualifier, and the name that its
// text opens with, which is all that a file without a title has.
func subjects(doc *Document) []string {
	var found []string
	add := func(name string) {
		name = strings.TrimSpace(name)
		terms := len(lang.Terms(name, doc.Language))
		if terms > 0 && terms <= maxSubjectTerms && !slices.Contains(found, name) {
			found = append(found, strings.Clone(name))
		}
	}
	title := withoutQualifier(doc.Title)
	add(title)

	if len(doc.Passages) == 0 {
		return found
	}
	opening := doc.Passages[0].TextOf(doc.Passages[0].Sentences[0])
	untitled := len(found) == 0 || !strings.Contains(doc.Text, title)
	for _, name := range openingNames(opening, doc.Language) {
		isFullName := strings.Contains(name, " ") && strings.Contains(opening, name)
		// "Acme Cookie Policy" may open with "Acme", and is not about Acme.
		if (untitled || isFullName) && !strings.Contains(title, name) {
			add(name)
		}
	}
	return found
}

// withoutQualifier returns "Mercury" for "Mercury (planet)", and "Pricing" for "Pricing | Acme".
func withoutQualifier(title string) string {
	title = textutil.Cut(title, MaxChars)
	for _, separator := range []string{" (", " | ", " - ", " — ", ", "} {
		title, _, _ = strings.Cut(title, separator)
	}
	return title
}

// openingNames returns the forms of the name that a sentence opens with.
func openingNames(sentence string, language lang.Language) []string {
	names := lang.Names(sentence, language)
	if len(names) == 0 {
		return nil
	}
	name := names[0]
	before, _, _ := strings.Cut(sentence, name)
	before = strings.TrimFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })
	if before != "" && before != "The" {
		return nil
	}
	forms := []string{name}
	defined := definition.FindStringSubmatch(sentence)
	if defined != nil && !strings.HasSuffix(defined[1], name) {
		name = defined[1]
		forms = append(forms, name)
	}
	if before == "" {
		forms = append(forms, shortNames(name, language)...)
	}
	return forms
}

// shortNames returns the two-word forms of a name of three or four words,
// since a person is seldom mentioned by all their given names.
func shortNames(name string, language lang.Language) []string {
	words := strings.Fields(name)
	if len(words) < 3 || len(words) > 4 || name != strings.Join(lang.Names(name, language), "") {
		return nil
	}
	last := words[len(words)-1]
	return []string{words[0] + " " + last, words[len(words)-2] + " " + last}
}
