package websearch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"krawl/internal/platform/textutil"
	"krawl/internal/text/lang"
)

// maxWordsRead bounds the words that are read of a query.
const maxWordsRead = 256

// maxWordLength keeps a few keywords within every service's limit on a query.
const maxWordLength = 40

func isOperator(word string) bool {
	return slices.Contains([]string{"and", "or", "not", "andnot"}, strings.ToLower(word))
}

// firstWords returns words such as node.js, GPT-4, 1,000 and C++, up to maxWordsRead of them.
func firstWords(text string) (words []string) {
	for token := range lang.Tokens(text, lang.Compounds) {
		words = append(words, token.Text)
		if len(words) == maxWordsRead {
			break
		}
	}
	return words
}

func hasWords(text string) bool {
	for range lang.Tokens(text, lang.Compounds) {
		return true
	}
	return false
}

// replaceWords rewrites each word of a text, and keeps what is between them.
func replaceWords(text string, replace func(word string) string) string {
	var out strings.Builder
	end := 0
	for token := range lang.Tokens(text, lang.Compounds) {
		out.WriteString(text[end:token.Start])
		out.WriteString(replace(token.Text))
		end = token.End()
	}
	return out.String() + text[end:]
}

// wordsIn returns words that no service reads as operators. Each starts with a letter or
// digit and holds no colon, quotation mark, bracket or wildcard, and AND, OR and NOT are in lower case.
func wordsIn(text string) []string {
	words := firstWords(text)
	for i, word := range words {
		if isOperator(word) {
			words[i] = strings.ToLower(word)
		}
	}
	return words
}

// phrase is the text without operators, for a service that ranks loosely. Text
// that is too long gives way to its keywords.
func phrase(text string, maxWords, maxLength int) string {
	all := wordsIn(text)
	whole := strings.Join(all, " ")
	if len(all) <= maxWords && utf8.RuneCountInString(whole) <= maxLength {
		return whole
	}
	return textutil.Cut(strings.Join(keywords(text, maxWords), " "), maxLength)
}

// keywords picks the most informative words, in their order, for a service that
// wants every word to match. Text with any word gives at least one.
func keywords(text string, most int) []string {
	all := wordsIn(text)
	for i, word := range all {
		all[i] = textutil.Cut(strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s"), maxWordLength)
	}
	class := classes(text, all)
	seen := map[string]bool{}
	all = slices.DeleteFunc(all, func(word string) bool {
		again := seen[strings.ToLower(word)]
		seen[strings.ToLower(word)] = true
		return again
	})
	byClass := func(a, b string) int { return cmp.Compare(class[b], class[a]) }
	ranked := slices.SortedStableFunc(slices.Values(all), byClass)
	// Common words are wanted only when fewer than two say more, and stop words
	// only when there is nothing else, as in "The Who".
	count := 1
	for count < min(most, len(ranked)) {
		next := class[ranked[count]]
		isNeedlessStopWord := next == stopWord && class[ranked[0]] != stopWord
		isNeedlessCommon := next == lang.Common && count >= 2
		if isNeedlessStopWord || isNeedlessCommon {
			break
		}
		count++
	}
	return slices.DeleteFunc(all, func(word string) bool { return !slices.Contains(ranked[:count], word) })
}

// stopWord is the least informative class.
const stopWord = lang.Fragment

// classes rates each word by its most informative part. A number counts as a name.
func classes(text string, all []string) map[string]lang.Class {
	ofPart := map[string]lang.Class{}
	for _, part := range lang.Query(text) {
		ofPart[strings.ToLower(part.Text)] = part.Class
	}
	class := map[string]lang.Class{}
	for _, word := range all {
		class[word] = ofPart[strings.ToLower(word)]
		for _, part := range lang.Query(word) {
			class[word] = max(class[word], ofPart[strings.ToLower(part.Text)])
		}
		if strings.ContainsAny(word, "0123456789+#") {
			class[word] = lang.Name
		}
	}
	return class
}

// literals puts in quotation marks the keywords that a strict parser would stumble on.
func literals(keywords []string) []string {
	isSpecial := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	for i, word := range keywords {
		if isOperator(word) || strings.ContainsFunc(word, isSpecial) {
			keywords[i] = `"` + word + `"`
		}
	}
	return keywords
}

// loosening searches for many keywords, then for few if that finds nothing. It
// suits a service whose requests are cheap.
func loosening(text string, search func(terms string) ([]Hit, error)) ([]Hit, error) {
	many := keywords(text, 6)
	few := keywords(text, 3)
	hits, err := search(strings.Join(many, " "))
	if len(hits) > 0 || err != nil || len(few) == len(many) {
		return hits, err
	}
	return search(strings.Join(few, " "))
}

var domainPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)

// maxDomains is within every service's limit, and fits in a URL.
const maxDomains = 50

// domainFilters returns the filters that are safe to send. They may let more
// through than was asked, never less: a list of domains to include goes whole
// or not at all.
func domainFilters(q Query) (include, exclude []string) {
	hosts := func(domains []string) (clean []string) {
		for _, domain := range domains[:min(len(domains), maxDomains)] {
			domain = strings.ToLower(strings.Trim(domain, "*. "))
			if len(domain) <= 253 && domainPattern.MatchString(domain) {
				clean = append(clean, domain)
			}
		}
		return clean
	}
	include = hosts(q.IncludeDomains)
	if len(include) < len(q.IncludeDomains) {
		include = nil
	}
	return include, hosts(q.ExcludeDomains)
}
