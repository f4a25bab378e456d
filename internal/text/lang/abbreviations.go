package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// leading abbreviations are always followed by more of their sentence.
	leading = Set(`Mr Mrs Ms Messrs Mme Mlle Dr Dra Prof Rev Hon Gen Col Maj Capt Lt Sgt Cpl Adm Cmdr Brig Gov Sen Rep
		Pres Fr Sra Mt Ft vs Vs v cf Cf e.g E.g i.e I.e viz approx Approx ca incl excl esp feat lit bzw bspw vgl Vgl sog
		ggf inkl zzgl evtl geb gest engl lat Hr Hl z.B d.h u.a ул им проф акад ок напр т.е т.к англ лат св ср`)
	// numbering abbreviations are known as such by the number after them.
	numbering = Set(`no nos nr vol vols pp fig figs eq art sec sect ch chap para op ver rev ext tel est pop al abs bd
		jan feb mar apr jun jul aug sep sept oct okt nov dec dez стр рис табл см ст гл`)
	// trailing abbreviations may also be a sentence's last word.
	trailing = Set(`St Jr Sr Inc Ltd Co Corp Bros Dept Univ Assn Ave Blvd Rd Ste etc al Ph.D Esq
		usw Mio Mrd Chr Jh Str гг вв др млн млрд тыс руб`)
	// sentenceStarters are words that are seldom capitalised except to open a sentence.
	sentenceStarters = Set(`The A An It Its He She They We You I His Her Their Our This That These Those There In On At
		As By For From With After Before But And However When While If Since Although Some Many Most Both Each What Who
		Why How Then Today During Der Die Das Ein Eine Er Sie Es Wir Im Am Diese Dieser Dieses Nach Bei Mit Von Für Aber
		Auch Als В Во На Он Она Они Это Этот Эта По После При Но Однако Для Как`)
	// ordinalArticles come before a German ordinal: "im 18. Jahrhundert".
	ordinalArticles = Set(`der die das des dem den am im vom zum zur beim ins ihr ihre ihrem ihren sein seine seinem
		seinen seiner frühen späten`)
	ordinalNouns = Set(`Januar Februar März April Mai Juni Juli August September Oktober November Dezember
		Jahrhundert Jahrhunderts Jahrhunderte Jh Jahrtausend Platz Auflage Mal Klasse und`)
)

// isAbbreviation reports whether the full stop after before is part of a word, and
// no sentence's end. next is the text after it, and nextWord is next's first word.
func isAbbreviation(before, nextWord, next string) bool {
	word, rest := lastWord(before)
	startsSentence := sentenceStarters[nextWord] && !strings.HasPrefix(next[len(nextWord):], ".")
	switch {
	case word == "":
		return false
	case leading[word]:
		return true
	case len(word) <= 3 && IsDigits(word):
		rest = strings.TrimRightFunc(rest, unicode.IsSpace)
		if rest == "" {
			return true // an item's number
		}
		previous, _ := lastWord(rest)
		return !startsSentence && (ordinalNouns[nextWord] || ordinalArticles[strings.ToLower(previous)])
	case unicode.IsDigit(FirstRune(next)) && numbering[strings.ToLower(word)]:
		return true
	case trailing[word] || isInitials(word) && !strings.ContainsRune("°'’/", LastRune(rest)):
		return !startsSentence
	}
	return false
}

// lastWord splits off the letters, digits and inner full stops that end text.
func lastWord(text string) (word, rest string) {
	at := len(text)
	for at > 0 && len(text)-at < 24 {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		if r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		at -= size
	}
	return text[at:], text[:at]
}

// isInitials matches "J", "U.S" and "p.m".
func isInitials(word string) bool {
	for part := range strings.SplitSeq(word, ".") {
		r, size := utf8.DecodeRuneInString(part)
		if size != len(part) || !unicode.IsLetter(r) || r >= 0x2e80 {
			return false
		}
	}
	return true
}

// EndsInAbbreviation reports whether a full stop after text may belong to its last word, as in "Acme Inc".
func EndsInAbbreviation(text string) bool {
	word, _ := lastWord(text)
	return trailing[word] || len(word) > 1 && isInitials(word)
}
