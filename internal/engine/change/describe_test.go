package change_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestChangesReadWell(t *testing.T) {
	expectEach(t, `
		$30/month ¦ <s>$30</s> $24/month ¦ $30 → $24
		Fast, honest repairs ¦ Repairs that last a lifetime ¦ Fast, honest repairs → Repairs that last a lifetime
		Build 1.4 of 2026-05-01 ¦ Build 1.4 of 2026-05-01 [WITHDRAWN] ¦ =`)
	const faq = "<details><summary>Do you ship abroad?</summary><p>%s</details>" +
		"<details><summary>Do you rent lamps?</summary><p>%s</details>"
	expect(t,
		fmt.Sprintf(faq, "Yes.", "No."),
		fmt.Sprintf(faq, "No.", "Yes."),
		"Do you ship abroad? = Yes. → No.", "Do you rent lamps? = No. → Yes.")

	const kept = "<h2>v1.2.0</h2><ul><li>Faster start.</ul>"
	expect(t, kept+"<h2>v1.1.0</h2><ul><li>Added CSV export.</ul>", "<h2>v1.3.0</h2><ul><li>Added PDF export.</ul>"+kept,
		"+v1.3.0", "+Added PDF export.", "-v1.1.0", "-Added CSV export.")
	for _, job := range []string{"<h3>%s</h3>", "<li>%s</li>"} {
		jobs := func(title string) string { return fmt.Sprintf(job+job, "Night Porter", title) }
		expect(t, jobs("Head Pastry Chef"), jobs("Head Grill Chef"), "+Head Grill Chef", "-Head Pastry Chef")
	}
	expect(t, "<h2>Arc $10</h2><h2>Orb $20</h2>", "<h2>Orb $20</h2><h2>Arc $12</h2>", "$10 → $12")
}

func TestChangesCarryTheirValues(t *testing.T) {
	for _, c := range []struct {
		page, text string // the page is compared with "9" and with the text in place of its %s
		want       string // the number and its unit
	}{
		{page: "<p>The Pro plan costs %s EUR a month.", text: "19.50", want: "19.5 EUR"},
		{page: "<p>The Pro plan costs %s SEK a month.", text: "199", want: "199 SEK"},
		{page: "<p>The Pro plan costs CA$%s a month.", text: "25", want: "25 CAD"},
		{page: "<p>Acme raised $%s million.", text: "1.5", want: "1500000 USD"},
		{page: "<p>Der Preis ist %s € für die Lampe.", text: "1.200,50", want: "1200.5 EUR"},
		{page: "<p>Die Stadt hat %s Einwohner.", text: "1.200", want: "1200"},
		{page: "<p>It has twenty %s seats.", text: "five", want: "25"},
		{page: "<p>The rate moved by %s today.", text: ".5", want: "0.5"},
		{page: "<table><tr><th>Plan<th>Price<tr><td>Pro<td>$%s / month</table>", text: "25", want: "25 USD"},
		{page: "<p>The rate is %s%%.", text: "4.5", want: "4.5 %"},
		{page: "<p>Storage is %s GB.", text: "10", want: "10 gb"},
		{page: "<p>The deadline is %s May 2026.", text: "12"},
		{page: "<p>Latest version: %s", text: "1.2.3"},
		{page: "<p>Rooms cost %s-99 € a night.", text: "20"},
	} {
		other, page := fmt.Sprintf(c.page, "9"), fmt.Sprintf(c.page, c.text)
		forward := compare(t, other, page)
		if len(forward) != 1 {
			t.Errorf("%s: got %+v", page, forward)
			continue
		}
		got := ""
		if number := forward[0].NewNumber; number != nil {
			got = strings.TrimSpace(strconv.FormatFloat(*number, 'f', -1, 64) + " " + forward[0].Unit)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", page, got, c.want)
		}
	}
}

func TestAmountsInAnyLocale(t *testing.T) {
	for price, want := range map[string]string{
		"%d\u00a0649,00\u00a0€": "EUR", "CHF %d'649.00": "CHF", "%d 649 Kč": "CZK", "₹%d,649": "INR", "R$ %d649": "BRL",
	} {
		changes := compare(t, "<p>Prix : "+fmt.Sprintf(price, 1), "<p>Prix : "+fmt.Sprintf(price, 2))
		if len(changes) != 1 || changes[0].NewNumber == nil || *changes[0].NewNumber != 2649 || changes[0].Unit != want {
			t.Errorf("%s: got %+v", price, changes)
		}
	}
}
