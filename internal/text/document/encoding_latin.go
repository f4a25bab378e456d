package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/encoding/charmap"
)

var (
	centralEuropean = []*charmap.Charmap{charmap.Windows1250, charmap.ISO8859_2}
	baltic          = []*charmap.Charmap{charmap.Windows1257}
)

// otherLatin has the languages that Windows-1252 cannot spell, with their letters outside ASCII.
var otherLatin = map[whatlanggo.Lang]struct {
	letters   string
	encodings []*charmap.Charmap
}{
	whatlanggo.Ces: {"áäčďéěíĺľňóôŕřšťúůýž", centralEuropean}, // with Slovak's, which the detector takes for it
	whatlanggo.Hrv: {"čćđšž", centralEuropean},
	whatlanggo.Slv: {"čćđšž", centralEuropean},
	whatlanggo.Hun: {"áéíóöőúüű", centralEuropean},
	whatlanggo.Pol: {"ąćęłńóśźż", centralEuropean},
	whatlanggo.Ron: {"ăâîşţ", centralEuropean},
	whatlanggo.Lav: {"āčēģīķļņšūž", baltic},
	whatlanggo.Lit: {"ąčęėįšųūž", baltic},
	whatlanggo.Est: {"äõöüšž", baltic},
	whatlanggo.Tur: {"âçğıiöşü", []*charmap.Charmap{charmap.Windows1254}},
}

// latinEncoding returns the encoding in which a text reads as one of otherLatin, and is best spelled in its letters.
// Otherwise, and for too few words to show a language, that is Windows-1252.
func latinEncoding(data []byte) *charmap.Charmap {
	const minWords = 8
	sample := sampleOf(data, func(field []byte) bool { return !utf8.Valid(field) })
	best := charmap.Windows1252
	if len(bytes.Fields(sample)) < minWords {
		return best
	}
	mostLetters := 0
	candidates := []*charmap.Charmap{charmap.ISO8859_2, charmap.Windows1250, charmap.Windows1254, charmap.Windows1257}
	if slices.ContainsFunc(sample, func(c byte) bool { return c >= 0x80 && c < 0xa0 }) {
		candidates = candidates[1:] // in ISO 8859 those are control characters
	}
	for _, candidate := range candidates {
		text, _ := candidate.NewDecoder().String(string(sample)) // every byte has a character
		language := otherLatin[whatlanggo.DetectLang(text)]
		own, others := countLetters(text, language.letters)
		if slices.Contains(language.encodings, candidate) && own > mostLetters && own > 10*others {
			best = candidate
			mostLetters = own
		}
	}
	return best
}

// countLetters counts a text's letters outside ASCII that are in an alphabet, and those that are not.
func countLetters(text, alphabet string) (own, others int) {
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf || !unicode.IsLetter(r):
		case strings.ContainsRune(alphabet, unicode.ToLower(r)):
			own++
		default:
			others++
		}
	}
	return own, others
}
