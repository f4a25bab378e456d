// Package change compares two documents. Whatever differs in their text is either a [Change], or is
// set aside with a [Reason]: silence needs a reason, and in doubt it tells. Order and markup are neither.
//
// It does no I/O and reads no clock. The entailment model and the time come in through [Options].
//
// # Pipeline
//
// [Compare] parses each document into facts. A fact is a sentence, a heading, a table row or a
// line of code, with its tokens and the headings above it (extract.go, token.go). Tokens that
// change with the clock or the visitor are left out of a fact's tokens, and give it a reason (noise*.go).
//
//  1. Align (align*.go) pairs each fact with its version in the other document. A
//     fact that is left without a partner is [New] or [Removed].
//  2. Judge (judge*.go) finds the edits between two partners. Another number, name or negation
//     always counts. Other edits are wording if each version follows from the other.
//  3. Describe (describe*.go) makes a [Change] of each difference, with its subject and its values.
//  4. Sort (result.go) applies the user's lists, and puts each among the changes or sets it aside.
//
// Table rows are judged cell by cell (rows.go), and links by their targets (links.go). Feeds are
// aligned by the ids of their entries (feed.go). Documents too large for memory are compared
// in parts (large.go). [Known] and [Contrast] apply the same rules to single sentences.
//
// # Terms
//
//   - A token is a word, or several that make one value or set phrase. Its class says
//     how much a change to it matters.
//   - A section is the path of headings above a fact.
//   - A card is a group of lines about one thing that has no heading of its own, such as
//     a product's name, price and stock. Its title is the line that names the thing.
//   - A fact's location is its section and its card.
//   - An edit is a run of tokens in one version that is replaced by a run in the other.
package change
