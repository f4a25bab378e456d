package words_test

import (
	"testing"

	"krawl/internal/words"
)

func TestTheFormOfAnAnswer(t *testing.T) {
	for _, c := range []struct {
		question, sentence string
		want               words.Form
	}{
		{"How long is the warranty?", "It covers the X200.", words.Unfit},
		{"How long is the warranty?", "See clause 7.", words.Loose},
		{"How long is the warranty?", "It lasts one year.", words.Exact},
		{"How tall is the mast?", "It reaches 88m.", words.Exact},
		{"How tall is the mast?", "It stood for 88 years.", words.Loose},
		{"How many guests come?", "Some 900 paying guests come.", words.Exact},
		{"How many guests come?", "On day 9 of the fair, guests come.", words.Loose},
		{"What does Pro cost?", "20 € a month", words.Priced},
		{"How much is Pro?", "CHF 20", words.Priced},
		{"Pro price", "twenty dollars", words.Priced},
		{"Was kostet Pro?", "20 Euro im Monat", words.Priced},
		{"What does Pro cost?", "Price: 20", words.Loose},
		{"What does Pro cost?", "Seats: 20", words.Unfit},
		{"Why did the price of oil fall?", "It was $20.", words.Unfit},
		{"What does TAUT mean?", "Flag: TAUT; Effect: Pulls the thread.", words.Exact},
		{"What does TAUT mean?", "If TAUT is set, wait.", words.Unfit},
	} {
		if got := words.AskOf(c.question).FormOf(c.sentence); got != c.want {
			t.Errorf("%q to %q has form %d, want %d", c.sentence, c.question, got, c.want)
		}
	}
}
