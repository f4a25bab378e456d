package lang

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
)

// Language says how words in the Latin script are read. Other scripts are read
// the same in every Language: Cyrillic as Russian, Arabic as Arabic.
type Language uint8

// The languages that have a stemmer and stop words.
const (
	English Language = iota
	German
	French
	Spanish
	Italian
	Portuguese
	Dutch
	Languages // their number
)

var stemmers = [Languages]func(*snowballstem.Env) bool{
	english.Stem, german.Stem, french.Stem, spanish.Stem, italian.Stem, portuguese.Stem, dutch.Stem,
}

// Detect names the language whose stop words are commonest near the start of
// text. It is English when nothing shows another.
func Detect(text string) Language {
	var votes [Languages]int
	for token := range Tokens(text[:min(len(text), 2000)], Words) {
		for _, language := range stopLanguages[fold(token.Text)] {
			votes[language]++
		}
	}
	best := English
	for language := range Languages {
		if votes[language] > votes[best] {
			best = language
		}
	}
	return best
}

func (l Language) stem(word string) string {
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return word
	}
	env := snowballstem.NewEnv(word)
	first := FirstRune(word)
	switch {
	case unicode.Is(unicode.Cyrillic, first):
		russian.Stem(env)
	case unicode.Is(unicode.Arabic, first):
		// The stemmer knows the article only at the very start of a word.
		if rest, ok := strings.CutPrefix(word, "وال"); ok && len(rest) > 4 {
			env.SetCurrent("ال" + rest)
		}
		arabic.Stem(env)
	case unicode.Is(unicode.Latin, first):
		if base, ok := irregular[word]; ok && l == English {
			env.SetCurrent(base)
		}
		stemmers[l](env)
	}
	return env.Current()
}

// irregular gives the base of English forms that no suffix rule reaches.
var irregular = func() map[string]string {
	bases := map[string]string{}
	for entry := range strings.FieldsSeq(`become:became begin:began,begun break:broke,broken bring:brought build:built
		buy:bought catch:caught child:children choose:chose,chosen come:came die:died,dying draw:drew,drawn
		drive:drove,driven eat:ate,eaten fall:fell,fallen fight:fought fly:flew,flown foot:feet get:got give:gave,given
		go:went,gone,goes grow:grew,grown hide:hid,hidden hold:held keep:kept know:knew,known lead:led lose:lost
		make:made man:men mean:meant meet:met pay:paid run:ran say:said see:seen sell:sold send:sent sing:sang,sung
		sink:sank,sunk speak:spoke,spoken spend:spent stand:stood take:took,taken teach:taught tell:told think:thought
		throw:threw,thrown win:won woman:women write:wrote,written`) {
		base, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			bases[form] = base
		}
	}
	return bases
}()
