package lang

import "unicode"

const (
	// englishSampleBytes is how much of a text IsEnglish looks at.
	englishSampleBytes = 4000
)

// IsEnglish reports whether a text is in English, or shows no language, as code and tables of numbers do.
func IsEnglish(text string) bool {
	sample := text[:min(len(text), englishSampleBytes)]
	var letters, latin int
	for _, r := range sample {
		if unicode.IsLetter(r) {
			letters++
		}
		if unicode.Is(unicode.Latin, r) {
			latin++
		}
	}
	return 4*latin >= 3*letters && Detect(sample) == English
}
