package lang

import (
	"strings"
	"unicode"
)

// currency is what a sign, a code or a name of money stands for.
type currency struct {
	code  string // of ISO 4217
	sign  string // if it has one that no other currency is assumed for
	names string // in lower case
	// major currencies are part of an amount's canonical spelling. The codes of others may be words.
	major bool
}

var currencyList = []currency{
	{code: "USD", sign: "$", names: "dollar dollars", major: true},
	{code: "EUR", sign: "€", names: "euro euros", major: true},
	{code: "GBP", sign: "£", major: true},
	{code: "CHF", names: "francs", major: true},
	{code: "JPY", sign: "円", names: "yen", major: true},
	{code: "CNY", sign: "元", names: "yuan", major: true},
	{code: "INR", sign: "₹", names: "rupees", major: true},
	{code: "CAD", major: true},
	{code: "AUD", major: true},
	{code: "SEK", names: "kronor"},
	{code: "NOK"},
	{code: "DKK"},
	{code: "PLN", sign: "zł"},
	{code: "CZK", sign: "Kč", names: "kč"},
	{code: "HUF"},
	{code: "UAH", sign: "₴", names: "грн"},
	{code: "BRL", names: "reais"},
	{code: "MXN"},
	{code: "KRW", sign: "₩", names: "원"},
	{code: "ILS", sign: "₪"},
	{code: "THB", sign: "฿"},
	{code: "ZAR"},
	{code: "NZD"},
	{code: "SGD"},
	{code: "HKD"},
	{code: "AED"},
	{code: "RUB", sign: "₽", names: "руб рублей рубля"},
}

// vagueCurrencies are words for money that do not identify a currency, or have another meaning too.
var vagueCurrencies = Set("pound pounds cent cents pence kr")

// dollarPrefixes are the letters that say which dollar is meant, as in CA$20.
var dollarPrefixes = Table(map[string]string{"USD": "us", "CAD": "c ca", "AUD": "a au", "BRL": "r"})

// currencies are indexed by code in lower case, by sign and by name.
var currencies = func() map[string]currency {
	index := map[string]currency{}
	for _, c := range currencyList {
		for word := range strings.FieldsSeq(strings.ToLower(c.code) + " " + c.sign + " " + c.names) {
			index[word] = c
		}
	}
	return index
}()

// IsCurrencySign reports whether r is a symbol such as $ or €.
func IsCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// IsCurrency reports whether a word in lower case is the sign, the code or a name of a currency.
func IsCurrency(word string) bool {
	return currencies[word].code != "" || vagueCurrencies[word] || IsCurrencySign(FirstRune(word))
}

// CurrencySign returns $, € or £ for a word in lower case that is their code or name, and otherwise "".
func CurrencySign(word string) string {
	switch sign := currencies[word].sign; sign {
	case word:
		return ""
	case "$", "€", "£":
		return sign
	}
	return ""
}

// isMajorCurrency matches the codes of the major currencies, and the characters for yen and yuan.
func isMajorCurrency(word string) bool {
	c := currencies[word]
	return c.major && (strings.EqualFold(word, c.code) || IsUnspaced(FirstRune(word)))
}
