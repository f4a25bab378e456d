package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/change"
	"krawl/internal/text/document"
)

func TestRows(t *testing.T) {
	table := func(head string, rows ...string) string {
		body := strings.ReplaceAll(strings.Join(rows, "<tr><td>"), ",", "<td>")
		return "<table><tr><th>" + strings.ReplaceAll(head, ",", "<th>") + "<tr><td>" + body + "</table>"
	}
	older := table("Plan,Price,SSO", "Free,$0,✗", "Pro,$20,✗", "Team,$50,✓")
	expect(t, older, table("Plan,SSO,Price", "Team,✓,$50", "Free,✗,$0", "Pro,✗,$20"))
	expect(t, table("Plan,SSO", "Pro,👍"), table("Plan,SSO", "Pro,👎"), "Pro, SSO = 👍 → 👎")
	expect(t, older, table("Plan,Fine,SSO", "Free,$0,✗", "Pro,$20,✗", "Team,$50,✓"), "Column = Price → Fine")
	expect(t,
		older,
		table("Plan,Price,SSO", "Max,$50,✓", "Pro,$25,✓", "Free,,✗"),
		"Pro, Price = $20 → $25", "Pro, SSO = ✗ → ✓", "Free, Price = $0 → ",
		"+Plan: Max; Price: $50; SSO: ✓", "-Plan: Team; Price: $50; SSO: ✓")
	expect(t,
		table("#,Lamp,Views,Price", "1,Arc,5,$9", "2,Orb,7,$8"),
		table("#,Lamp,Views,Price", "1,Orb,9,$8", "2,Arc,6,$7"),
		"Orb, Views = 7 → 9", "Arc, Views = 5 → 6", "Arc, Price = $9 → $7")
	expect(t,
		table("OS,CPU,Size", "Linux,arm,5", "Linux,x86,6"),
		table("OS,CPU,Size", "Linux,x86,5", "Linux,arm,6"),
		"Linux x86, Size = 6 → 5", "Linux arm, Size = 5 → 6")
	expect(t,
		"<table><tr><th>Status<td>Boarding<tr><th>Gate<td>B</table>",
		"<table><tr><th>Gate<td>B<tr><th>Status<td>Left on time</table>",
		"Status = Boarding → Left on time")
}

func TestManyChangedCellsQuoteThemselves(t *testing.T) {
	head := "<table><tr><th>Lamp<th>Note"
	older := "<tr><td>Arc<td>"
	newer := "<tr><td>Arc<td>New"
	for i := range 100 {
		head += fmt.Sprint("<th>Shop ", i)
		older += fmt.Sprint("<td>$", i)
		newer += fmt.Sprint("<td>$", i+1)
	}
	changes := compare(t, head+older, head+newer)
	at := slices.IndexFunc(changes, func(c change.Change) bool { return c.Field == "Arc, Shop 99" })
	if len(changes) != 101 || at < 0 {
		t.Fatalf("%d changes, with the last shop's at %d", len(changes), at)
	}
	if c := changes[at]; c.OldQuote != "Shop 99: $99" || c.NewQuote != "Shop 99: $100" {
		t.Errorf("%+v", c)
	}
}

func TestDataFiles(t *testing.T) {
	for _, c := range []struct{ name, page, older, newer, want string }{
		{"a.csv", "Holder,Shares\nAnn,%s", "1200000", "300000", "Ann, Shares: 1200000 → 300000"},
		{"a.csv", "Motion,No\nBudget,%s", "3", "9", "Budget, No: 3 → 9"},
		{"a.csv", "Lamp,Stock\nArc,%s", "3", "3.0", "No changes"},
		{"a.csv", "Lamp,Stock\nArc,%s", "1200", "1.200E+03", "No changes"},
		{"a.csv", "Lamp,From\nArc,%s", "2024-03-05", "05.03.2024", "No changes"},
		{"a.csv", "Lamp,From\nArc,%s", "2024-03-05", "3/5/24", "No changes"},
		{"a.csv", "From,Price\n%s,5\n2025-01-01,6", "2024-03-05", "05.03.2024", "No changes"},
		{"a.csv", "App,Version\nArc,%s", "1.1", "1.10", "Arc, Version: 1.1 → 1.10"},
		{"pool.json", `{"nodes_online":%s}`, "12", "0", "pool, nodes_online: 12 → 0"},
		{"a.json", `[{"Id":3370,"Name":"Ridge fire","Acres":%s}]`, "410", "900", "Ridge fire, Acres: 410 → 900"},
		{"a.json", `[{"text":"Tour","video":{"play_count":%s}}]`, "5", "6", "No changes"},
		{"a.json", `{"updatedAt":"2026-12-29T%s:41Z","level":2}`, "09:12", "10:12", "No changes"},
		{
			"a.json", `{"starts":"2026-12-29T%s:00Z"}`, "09:00", "10:00",
			"a, starts: 2026-12-29T09:00:00Z → 2026-12-29T10:00:00Z",
		},
		{"deps.txt", "flask==3.0\nrequests%s2.31", ">=", "<", "deps: requests>=2.31 → requests<2.31"},
		{"app.txt", "port=80\n%sdebug=true", "# ", "", "app: # debug=true → debug=true"},
	} {
		var versions [2]*document.Document
		for i, value := range []string{c.older, c.newer} {
			doc, err := document.Read(fmt.Appendf(nil, c.page, value), document.Hint{Name: c.name, Whole: true})
			if err != nil {
				t.Fatal(err)
			}
			versions[i] = doc
		}
		if got := change.Diff(change.Compare(versions[0], versions[1], change.Options{}).Changes).Summary; got != c.want {
			t.Errorf("%s, from %s to %s: got %q, want %q", c.page, c.older, c.newer, got, c.want)
		}
	}
}
