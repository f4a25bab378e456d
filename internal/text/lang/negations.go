package lang

import "strings"

// Negation is the way in which a word negates.
type Negation uint8

// The kinds of negation.
const (
	NoNegation Negation = iota
	Denial              // of a whole statement: "not", "never"
	Absence             // of one thing: "without", "nothing"
)

// negationLists are in lower case. English and other scripts apply in every language.
// A common word negates in a text of any language.
var negationLists = []struct {
	language      Language
	kind          Negation
	common, other string
}{
	{language: English, kind: Denial, common: "no not never neither", other: "nor"},
	{language: English, kind: Absence, common: "non none nothing nobody without", other: "nowhere"},
	{language: English, kind: Denial, common: "не нет никогда", other: "ни нельзя"},
	{language: English, kind: Absence, common: "без"},
	{language: English, kind: Denial, common: "لا لم لن ليس", other: "ليست ولا ولم"},
	{language: English, kind: Absence, other: "غير بدون"},
	{language: English, kind: Denial, common: "不 没 沒 未"},
	{language: English, kind: Absence, common: "无 無 非", other: "否 못"},
	{language: German, kind: Denial, common: "nicht kein keine keinen keiner keinem nie niemals", other: "keines weder"},
	{language: German, kind: Absence, common: "ohne", other: "nichts"},
	{language: French, kind: Denial, common: "pas jamais", other: "ne n ni"},
	{language: French, kind: Absence, common: "sans aucun aucune", other: "rien"},
	{language: Spanish, kind: Denial, common: "nunca", other: "jamás ni tampoco"},
	{language: Spanish, kind: Absence, common: "sin", other: "ningún ninguna nada"},
	{language: Italian, kind: Denial, other: "mai né"},
	{language: Italian, kind: Absence, common: "senza", other: "nessun nessuna nessuno"},
	{language: Portuguese, kind: Denial, common: "não nunca", other: "nem"},
	{language: Portuguese, kind: Absence, common: "sem", other: "nenhum nenhuma"},
	{language: Dutch, kind: Denial, common: "niet geen nooit"},
	{language: Dutch, kind: Absence, common: "zonder", other: "niets"},
}

// negationTable is negationLists, indexed for each use.
type negationTable struct {
	byLanguage [Languages]map[string]Negation
	common     map[string]bool
}

var negations = newNegationTable()

func newNegationTable() negationTable {
	table := negationTable{common: map[string]bool{}}
	for language := range Languages {
		table.byLanguage[language] = map[string]Negation{}
	}
	for _, list := range negationLists {
		common := Set(list.common)
		for word := range strings.FieldsSeq(list.common + " " + list.other) {
			for language := range Languages {
				if list.language == language || list.language == English {
					table.byLanguage[language][word] = list.kind
				}
			}
			if common[word] {
				table.common[word] = true
			}
		}
	}
	delete(table.byLanguage[Portuguese], "no") // "in the"
	return table
}

// NegationOf says how a word in lower case negates in a text of that language, if it does.
func NegationOf(word string, language Language) Negation { return negations.byLanguage[language][word] }

// IsCommonNegation reports whether a word in lower case is among the most
// frequent negations of any language. It suits a text whose language is uncertain.
func IsCommonNegation(word string) bool { return negations.common[word] }
