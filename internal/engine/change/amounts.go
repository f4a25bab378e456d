package change

import (
	"slices"

	"krawl/internal/text/document"
	"krawl/internal/text/lang"
)

// NewAmounts returns the amount that a value changed to, or else the prices that only the new text has.
func (c Change) NewAmounts() []float64 {
	if c.NewNumber != nil {
		return []float64{*c.NewNumber}
	}
	older, newer := c.Old, c.New
	if c.Kind != Changed {
		older, newer = c.OldQuote, c.NewQuote
	}
	before := pricesIn(older)
	return slices.DeleteFunc(pricesIn(newer), func(price float64) bool { return slices.Contains(before, price) })
}

func pricesIn(text string) (prices []float64) {
	language := lang.Detect(text)
	f := newParser(language).fact(text, document.Paragraph)
	for i, t := range f.tokens {
		if !t.isPrice() {
			continue
		}
		if value := f.valueOf(single(i), language); value.Kind == lang.MoneyValue {
			prices = append(prices, value.Number)
		}
	}
	return prices
}
