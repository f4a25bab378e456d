package lang

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

// Each list of numerals has the words for 0, 1, 2 and so on to 20, and then the tens. "_" skips a number.
const (
	englishCardinals = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
		sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`
	englishOrdinals = `_ first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
		fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`
)

var (
	cardinals = numeralTable(englishCardinals)
	ordinals  = numeralTable(englishOrdinals)

	// numerals leave out a word for one that is also an article. English and other scripts apply in every language.
	numerals = [Languages]map[string]int64{
		English: numeralTable(
			englishCardinals,
			englishOrdinals,
			`ноль один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать`,
			`_ одна две`,
			`_ _ двух трех четырех пяти шести семи восьми девяти десяти`,
			`صفر واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة`,
			`_ _ اثنين ثلاث أربع خمس ست سبع ثماني تسع عشر`,
			`零 一 二 三 四 五 六 七 八 九`,
			`〇 _ 两`,
			`_ _ 兩`,
		),
		German:     numeralTable(`null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf`),
		French:     numeralTable(`zéro _ deux trois quatre cinq six sept huit neuf dix onze douze`),
		Spanish:    numeralTable(`cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce`),
		Italian:    numeralTable(`zero _ due tre quattro cinque sei sette otto nove dieci undici dodici`),
		Portuguese: numeralTable(`zero _ dois três quatro cinco seis sete oito nove dez onze doze`),
		Dutch:      numeralTable(`nul één twee drie vier vijf zes zeven acht negen tien elf twaalf`),
	}

	// multipliers are the words that multiply the number before them.
	multipliers = Table(map[int64]string{
		10:  "十",
		12:  "dozen",
		100: "hundred hundert 百",
		1e3: "thousand tausend mille тысяч тысяча тысячи тыс ألف آلاف 千",
		1e4: "万 萬",
		1e5: "lakh",
		1e6: `million millions millionen mio millón millones milione milioni milhão milhões miljoen
			миллион миллиона миллионов млн مليون`,
		1e7: "crore",
		1e8: "亿 億",
		1e9: `billion milliarde milliarden mrd milliard milliards miliardo miliardi miljard
			миллиард миллиарда миллиардов млрд مليار`,
		1e12: "trillion",
	})
)

func numeralTable(lists ...string) map[string]int64 {
	table := map[string]int64{}
	for _, list := range lists {
		for i, word := range strings.Fields(list) {
			value := i
			if i > 20 {
				value = 20 + 10*(i-20)
			}
			table[word] = int64(value)
		}
	}
	delete(table, "_")
	return table
}

// SpelledNumber returns the number below 100 that a word in lower case names, as "twelve" and "third" do.
func SpelledNumber(word string, language Language) (value int64, ok bool) {
	if value, ok := numerals[language][word]; ok {
		return value, true
	}
	value, ok = numerals[English][word]
	return value, ok
}

// IsNumberWord reports whether a word in lower case is a spelled number, or a multiplier such as "million".
func IsNumberWord(word string, language Language) bool {
	_, spelled := SpelledNumber(word, language)
	return spelled || multipliers[word] > 0
}

// Notation is how a text writes its numbers.
type Notation struct {
	Language Language
	// DecimalComma says that 1,200 is a fraction and that 1.200 is above a thousand.
	DecimalComma bool
}

// NotationOf returns the notation of a text in that language.
func NotationOf(text string, language Language) Notation {
	isCyrillic := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Cyrillic, r) }
	return Notation{Language: language, DecimalComma: language != English || strings.ContainsFunc(text, isCyrillic)}
}

var (
	groupedByCommas = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$`)
	groupedByPoints = regexp.MustCompile(`^-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$`)
	ungrouped       = regexp.MustCompile(`^-?\d{1,40}([.,]\d{1,40})?$`)
)

// maxNumberBytes bounds a number in digits. A longer one is an identifier.
const maxNumberBytes = 60

// decimal rewrites a number in digits with no grouping and with a decimal point.
// It fails for what is not one number, such as 1.2.3.
func (n Notation) decimal(written string) (plain string, ok bool) {
	separators := strings.Count(written, ",") + strings.Count(written, ".")
	switch {
	case len(written) > maxNumberBytes:
		return "", false
	case IsDigits(written):
		return written, true
	case (!n.DecimalComma || separators > 1) && groupedByCommas.MatchString(written):
		return strings.ReplaceAll(written, ",", ""), true
	case (n.DecimalComma || strings.Contains(written, ",")) && groupedByPoints.MatchString(written):
		written = strings.ReplaceAll(written, ".", "")
	case !ungrouped.MatchString(written):
		return "", false
	}
	return strings.ReplaceAll(written, ",", "."), true
}

// maxNumberWords bounds the words of one number.
const maxNumberWords = 24

// ReadNumber reads the number that words start with, in digits, in words or in
// both, as "1.2 million", "twenty - five" and "三 万 五 千" are. It returns the exact
// value and how many words it took, or nil and 0.
func (n Notation) ReadNumber(words []string) (value *big.Rat, length int) {
	words = words[:min(len(words), maxNumberWords)]
	if len(words) == 0 {
		return nil, 0
	}
	sum := numberSum{limit: 1 << 62}
	if StartsWithDigit(strings.TrimPrefix(words[0], "-")) {
		plain, ok := n.decimal(words[0])
		if !ok {
			return nil, 0
		}
		sum.addDigits(plain)
		length = 1
	}
	for ; length < len(words); length++ {
		word := strings.ToLower(words[length])
		small, spelled := SpelledNumber(word, n.Language)
		switch {
		case word == "零": // Chinese says zero for a place that it skips
			sum.addSmall(0, sum.limit)
		case spelled && small < sum.limit && small >= 20:
			sum.addSmall(small, 10)
		case spelled && small < sum.limit:
			sum.addSmall(small, 0)
		case word == "-" && sum.limit == 10 && length+1 < len(words):
		case multipliers[word] >= 1000 && word != "千":
			sum.multiplyGroup(multipliers[word], length == 0)
		case multipliers[word] > 0:
			sum.multiplyLast(multipliers[word])
		default:
			return sum.result(length)
		}
	}
	return sum.result(length)
}

// numberSum adds up the words of a number. In "two million three hundred five",
// total is 2,000,000, group is 300 and last is 5.
type numberSum struct {
	total, group, last big.Rat
	limit              int64 // only a number below this may follow
	largest            int64 // the largest multiplier so far
}

func (s *numberSum) addDigits(plain string) {
	whole, fraction, _ := strings.Cut(plain, ".")
	s.last.SetString(whole + "." + fraction + "0") // with a point, a leading zero does not mean octal
	s.limit = 0
}

func (s *numberSum) addSmall(value, limit int64) {
	s.flush()
	s.last.SetInt64(value)
	s.limit = limit
}

// multiplyLast applies a word such as "hundred".
func (s *numberSum) multiplyLast(multiplier int64) {
	if s.last.Sign() == 0 {
		s.last.SetInt64(1)
	}
	s.last.Mul(&s.last, big.NewRat(multiplier, 1))
	s.flush()
	s.limit = multiplier
}

// multiplyGroup applies a word such as "million", which alone means one million.
func (s *numberSum) multiplyGroup(multiplier int64, alone bool) {
	s.flush()
	if alone {
		s.group.SetInt64(1)
	}
	if multiplier > s.largest { // as in "two thousand million"
		s.group.Add(&s.group, &s.total)
		s.total.SetInt64(0)
		s.largest = multiplier
	}
	s.group.Mul(&s.group, big.NewRat(multiplier, 1))
	s.total.Add(&s.total, &s.group)
	s.group.SetInt64(0)
	s.limit = multiplier
}

func (s *numberSum) flush() {
	s.group.Add(&s.group, &s.last)
	s.last.SetInt64(0)
}

func (s *numberSum) result(length int) (*big.Rat, int) {
	if length == 0 {
		return nil, 0
	}
	s.flush()
	return new(big.Rat).Add(&s.total, &s.group), length
}
