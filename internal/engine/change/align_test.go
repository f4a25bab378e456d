package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/change"
)

func TestOrderAndLocation(t *testing.T) {
	expect(t, "<ul><li>Anvil<li>Bolt<li>Cog</ul>", "<ul><li>Cog<li>Anvil<li>Bolt</ul>")
	expect(t, "<ul><li>Item A<li>Item B<li>Item C</ul>", "<ul><li>Item C<li>Item A<li>Item B<li>Item D</ul>", "+Item D")
	expect(t,
		"<ul><li>Plan A costs $10<li>Plan B costs $20</ul>",
		"<ul><li>Plan B costs $10<li>Plan A costs $20</ul>",
		"Plan B = $20 → $10", "Plan A = $10 → $20")
	expect(t,
		"<h2>Old</h2><p>Acme was founded in 1990.<h2>Team</h2><p>We are ten.",
		"<h2>Old</h2><h2>Team</h2><p>We are ten.<p>Acme was founded in 1990.")
	for _, card := range []string{
		"<ul><li>NAME: PRICE</ul>",
		"<p>NAME costs PRICE.",
		"<h2>NAME</h2><p>PRICE",
		"<h2>NAME</h2><p>This plan is billed at PRICE for each seat in your team every month.",
		"<h2>NAME</h2><h3>Price</h3><p>PRICE a month",
		"<div><div>NAME</div><div>PRICE</div><button>Buy</button></div>",
		"<div><p>PRICE<p>NAME</div>",
		"<ul><li><div>NAME</div><div>PRICE</div></ul>",
		"<dl><dt>NAME<dd>PRICE</dl>",
		"<h2>NAME</h2><table><tr><th>Term<th>Price<tr><td>Monthly<td>PRICE<tr><td>Trial<td>$0</table>",
	} {
		of := func(name, price string) string {
			return strings.NewReplacer("NAME", name, "PRICE", price).Replace(card)
		}
		older := "<h1>Shop</h1>" + of("Anvil", "$10") + of("Bolt", "$20")
		expect(t, older, "<h1>Shop</h1>"+of("Bolt", "$20")+of("Anvil", "$10"))
		swapped := "<h1>Shop</h1>" + of("Anvil", "$20") + of("Bolt", "$10")
		expect(t, older, swapped, "$10 → $20", "$20 → $10")
		expect(t, older, "<h1>Shop</h1>"+of("Anvil", "$20")+of("Bolt", "$20"), "$10 → $20")
		c := compare(t, older, swapped)
		named := len(c) == 2 && strings.Contains(c[0].Field, "Anvil") && strings.Contains(c[1].Field, "Bolt")
		if !named {
			t.Errorf("%s: %+v", card, c)
		}
	}
	expect(t,
		"<h2>Basic</h2><ul><li>Email</ul><h2>Pro</h2><ul><li>SSO<li>Phone</ul>",
		"<h2>Basic</h2><ul><li>Email<li>SSO</ul><h2>Pro</h2><ul><li>Phone</ul>",
		"Basic = +SSO", "Pro = -SSO")
	expect(t,
		"<h2>Basic</h2><p>Support is included.<h2>Pro</h2><p>Support is included.",
		"<h2>Basic</h2><h2>Pro</h2><p>Support is included.",
		"Basic = -Support is included.")
}

func TestAValueInJoinedSentences(t *testing.T) {
	expect(t,
		"<p>The lamp weighs 2 kg.<p>It ships from Leeds in 3 days.",
		"<p>The lamp weighs 2 kg and ships from Leeds in 4 days.",
		"3 days → 4 days")
}

func TestShapesOfAListing(t *testing.T) {
	for _, shape := range []struct{ before, item, between, after string }{
		{item: "<div><div>PRICE</div><div><a href=/x>NAME</a></div></div>"},
		{before: "<p>New this week", item: "<div><p>PRICE<p>NAME</div>", after: "<p>More below"},
		{item: "<article><p>Sale<p>PRICE<h3>NAME</h3></article>"},
		{item: "<p>PRICE<p>NAME"},
		{item: "<p>#RANK NAME PRICE"},
		{before: "<p>", item: "NAME PRICE", between: "<br>"},
		{before: "<p>On sale: ", item: "NAME (PRICE)", between: ", ", after: "."},
	} {
		page := func(items ...string) string {
			for i, item := range items {
				name, price, _ := strings.Cut(item, "=")
				items[i] = strings.NewReplacer("NAME", name, "PRICE", price, "RANK", fmt.Sprint(i+1)).Replace(shape.item)
			}
			const intro = "<h1>Lamps</h1><p>We make every lamp by hand in Leeds.</p>"
			return intro + shape.before + strings.Join(items, shape.between) + shape.after
		}
		older := page("Arc lamp=$10", "Desk light=$20", "Wall sconce=$30")
		expect(t, older, page("Wall sconce=$30", "Arc lamp=$10", "Desk light=$20"))
		longer := page("Wall sconce=$30", "Night torch=$5", "Arc lamp=$10", "Desk light=$20")
		added := change.Diff(compare(t, older, longer))
		if len(added.ChangedData)+len(added.RemovedClaims) > 0 || !strings.Contains(added.Summary, "Night torch") {
			t.Errorf("%s: %+v", shape.item, added)
		}
		c := compare(t, older, page("Arc lamp=$20", "Desk light=$10", "Wall sconce=$30"))
		if len(c) != 2 || !strings.HasSuffix(c[0].Brief(), "Arc lamp: $10 → $20") ||
			!strings.HasSuffix(c[1].Brief(), "Desk light: $20 → $10") {
			t.Errorf("%s: %+v", shape.item, c)
		}
	}
	expect(t, "<p>#1 Best Seller", "<p>#2 Best Seller", "1 → 2")
	expect(t,
		"<p>Here: arc ($1), orb ($2), cog ($3).<p>Gone: pin ($4), nut ($5).",
		"<p>Here: arc ($1), orb ($2).<p>Gone: pin ($4), nut ($5), cog ($3).",
		"Gone = +cog ($3)", "Here = -cog ($3)")
}

func TestCardsWhoseTitlesLookLikeValues(t *testing.T) {
	titles := []string{
		"Lamp L%d", "X%d00", "iPhone 1%d", "SKU-%d00", "%d-bed flat", "1%d March 2027", "v1.%d.0", "1%d:30", "%d56 GB",
		"A brass lamp that is made by hand in workshop number %d of our yard.",
	}
	cards := []string{
		"<p>TITLE<p>$20<p>STATE",
		"<p>TITLE<p>STATE",
		"<p>TITLE<p>Price<p>$20<p>STATE<p>2 kg",
		"<p>TITLE<p>Weighs WEIGHT kg<p>$20<p>STATE",
	}
	for _, title := range titles {
		for _, card := range cards {
			for _, intro := range []string{"", "<h1>Shop</h1>", "<h1>Shop</h1><p>New this week"} {
				page := func(order []int, soldOut ...int) string {
					html := intro
					for _, n := range order {
						state := "In stock"
						if slices.Contains(soldOut, n) {
							state = "Sold out"
						}
						fields := strings.NewReplacer("TITLE", fmt.Sprintf(title, n), "STATE", state, "WEIGHT", fmt.Sprint(n))
						html += fields.Replace(card)
					}
					return html
				}
				older := page([]int{1, 2, 3, 4}, 2, 4)
				expect(t, older, page([]int{3, 1, 4, 2}, 2, 4))
				expect(t, older, page([]int{4, 3, 2, 1}, 2, 3, 4), "In stock → Sold out")
			}
		}
	}
}
