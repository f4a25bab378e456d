// Package lang holds what Krawl knows about written language. It is pure, and
// safe for concurrent use.
//
//   - [Sentences] splits a text into sentences, and [Tokens] into words.
//   - [Terms] and [Query] turn words into search terms: folded, stemmed, and without stop words.
//   - [Values] and [ParseValue] read numbers, prices, percentages, quantities and dates.
//   - [NegationOf], [SpelledNumber], [IsYear], [IsCurrency] and [IsUnspaced] are the shared word lists.
//   - [Ask] has the rules by which research ranks sentences.
package lang
