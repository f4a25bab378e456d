package lang

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// amount is a number with its sign, and with its currency or its unit.
type amount struct {
	sign     string // "-" or ""
	digits   string
	suffix   string // a unit, or a magnitude that is not written out in digits
	currency string
	role     Role
}

// amountReader reads an amount from the start of some tokens.
type amountReader struct {
	amount
	tokens []NormalToken
	taken  int
}

// readAmount reads the amount that tokens start with, and says how many it took.
func readAmount(tokens []NormalToken) (a amount, length int) {
	r := amountReader{tokens: tokens}
	if r.peek(0).Word == "-" {
		r.sign = r.take()
	}
	if r.peek(0).Role.Has(CurrencyRole) {
		r.currency = r.take()
	}
	if !r.peek(0).Number {
		return amount{}, 0
	}
	r.readDigits()
	r.readMagnitude()
	r.readCurrencyOrUnit()
	r.simplify()
	return r.amount, r.taken
}

// peek returns a token by its offset from the next one to be taken.
func (r *amountReader) peek(offset int) NormalToken { return tokenAt(r.tokens, r.taken+offset) }

func (r *amountReader) take() string {
	r.taken++
	return r.peek(-1).Word
}

// nextIs reports whether the next token has one of the roles, and follows after a space or a hyphen.
func (r *amountReader) nextIs(roles Role) bool {
	next := r.peek(0)
	return next.Role.Has(roles) && (next.Mark == 0 || next.Mark == '-' && r.peek(-1).touches(next))
}

// maxSpacedDigits bounds a number whose thousands are separated by spaces. A longer run is a list of numbers.
const maxSpacedDigits = 16

func (r *amountReader) readDigits() {
	r.digits, r.suffix = cutLetters(r.take())
	if r.suffix != "" {
		return
	}
	for IsDigits(r.digits) && len(r.digits) < maxSpacedDigits && len(r.peek(-1).Word) <= 3 {
		group := r.peek(0)
		hasOnlyFigures := strings.Trim(group.Word, asciiDigits+".,") == ""
		isApostrophe := group.Mark == '\'' && r.peek(-1).touches(group)
		if LeadingDigits(group.Word) != 3 || !hasOnlyFigures || group.Mark != 0 && !isApostrophe {
			break
		}
		r.digits += r.take()
	}
	if next := r.peek(0).Word; (next == "a" || next == "p") && r.peek(1).Word == "m" { // "9 a.m."
		r.suffix = next + "m"
		r.taken += 2
	}
}

// cutLetters splits "40mb" into "40" and "mb".
func cutLetters(word string) (digits, letters string) {
	end := len(word)
	for end > 0 && 'a' <= word[end-1] && word[end-1] <= 'z' {
		end--
	}
	return word[:end], word[end:]
}

// readMagnitude turns "1.2 million" into "1200000".
func (r *amountReader) readMagnitude() {
	if r.suffix == "" && r.nextIs(MagnitudeRole) {
		r.suffix = r.take()
	}
	if r.suffix == "" {
		return
	}
	power := zeros[r.suffix]
	mayBeUnit := r.currency == "" && len(r.suffix) == 1 && r.suffix != "k" // metres or bytes
	whole, fraction, _ := strings.Cut(r.digits, ".")
	if power == 0 || mayBeUnit || strings.Contains(fraction, ".") || len(fraction) > power {
		return
	}
	digits := whole + fraction + strings.Repeat("0", power-len(fraction))
	r.digits = cmp.Or(strings.TrimLeft(digits, "0"), "0")
	r.suffix = ""
}

func (r *amountReader) readCurrencyOrUnit() {
	if r.currency != "" {
		return
	}
	next := r.peek(0)
	isCurrencyName := next.Mark == 0 && CurrencySign(next.Word) != ""
	belongsToNextNumber := r.peek(1).Number && next.touches(r.peek(1)) // as in "2 $5"
	isSpaced := next.Start == r.peek(-1).End+1
	switch {
	case isCurrencyName, r.nextIs(CurrencyRole) && !belongsToNextNumber:
		r.currency = r.take()
	case r.suffix == "" && r.nextIs(UnitRole|PeriodRole) && (next.Word != "s" || isSpaced):
		r.suffix = r.take()
	}
}

// simplify removes the differences between spellings of one amount.
func (r *amountReader) simplify() {
	if r.suffix != "" {
		r.role = roles[r.suffix] & (UnitRole | PeriodRole)
	}
	if r.role == PeriodRole && len(r.suffix) > 2 {
		r.suffix = strings.TrimSuffix(r.suffix, "s")
	}
	if r.isTimeOfDay() {
		r.digits = strings.TrimSuffix(r.digits, ":00")
	}
	if r.currency != "" {
		r.role = CurrencyRole
		r.currency = cmp.Or(CurrencySign(r.currency), r.currency)
		r.digits = strings.TrimSuffix(strings.TrimSuffix(r.digits, ".00"), ",00")
	}
}

func (a amount) isTimeOfDay() bool { return a.suffix == "am" || a.suffix == "pm" }

func (a amount) canonical() string { return a.sign + a.digits + a.suffix + a.currency }

// value is the zero Value for what only looks like an amount, such as a time or a version.
func (a amount) value() Value {
	hasLetters := strings.ContainsFunc(a.digits, unicode.IsLetter) // ParseFloat would accept "1e5"
	hasTwoUnits := a.currency != "" && a.suffix != ""
	number, err := strconv.ParseFloat(a.sign+a.digits, 64)
	if err != nil || hasLetters || hasTwoUnits || a.isTimeOfDay() {
		return Value{}
	}
	switch {
	case a.currency != "":
		code := currencies[a.currency].code
		if code == "" {
			code = strings.Clone(strings.ToUpper(a.currency))
		}
		return Value{Kind: MoneyValue, Number: number, Unit: code}
	case a.suffix == "%":
		return Value{Kind: PercentValue, Number: number}
	case a.suffix != "":
		return Value{Kind: QuantityValue, Number: number, Unit: strings.Clone(a.suffix)}
	}
	return Value{Kind: NumberValue, Number: number}
}
