package document_test

import (
	"strings"
	"testing"
)

func TestHTMLBlocks(t *testing.T) {
	checkBlocks(t, "a.html", []blocksCase{
		{
			name:    "blocks",
			content: "<h1>T<a href='#t'>¶</a></h1>Loose <b>te</b>xt<ul><li><p>a<ul><li>b</ul></ul><pre>x\n  y</pre>",
			want:    []string{"# T", "Loose text", "- a", "- b", "` x\n  y"},
		},
		{name: "breaks", content: "<p>a<br>b<br> <br>c&nbsp;d", want: []string{"a b", "c d"}},
		{
			name:    "entries",
			content: "<p>Arc $10<br>Orb $20<p>Price<br>$30",
			want:    []string{"Arc $10", "Orb $20", "Price $30"},
		},
		{
			name:    "struck out",
			content: `<p><s>$30</s> <del>$28</del> <span style="text-decoration: line-through">$26</span> $24`,
			want:    []string{"$24"},
		},
		{
			name:    "price above name",
			content: "<div><p>$10<h3>Arc</h3></div><div><p>$20<h3>Orb</h3></div>",
			want:    []string{"# Arc", "$10", "# Orb", "$20"},
		},
		{name: "powers", content: "<p>10<sup>6</sup> on the 1<sup>st</sup>", want: []string{"10^6 on the 1st"}},
		{name: "definitions", content: "<dl><dt>Weight<dd>2 kg</dl>", want: []string{"| Weight: 2 kg"}},
		{
			name: "hidden",
			content: `<p>a</p><p hidden>b<p style="display: none">c</p><template>d</template>` +
				`<div role=tabpanel hidden>e</div>`,
			want: []string{"a", "e"},
		},
		{
			name:    "deep",
			content: strings.Repeat("<div><font>", 2000) + "a<script>x()</script><div>b",
			want:    []string{"a", "b"},
		},
		{name: "unclosed heading", content: "<h1>T<p>Text.", want: []string{"T", "Text."}},
	})
}

func TestHTMLTables(t *testing.T) {
	checkBlocks(t, "a.html", []blocksCase{
		{
			name: "spans",
			content: `<table><caption>Plans</caption><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year
			<tr><td rowspan=2>Pro<td>$2<td>$20<tr><td colspan=2>Ask</table>`,
			want: []string{
				"Plans",
				"| Plan: Pro; Price Month: $2; Price Year: $20",
				"| Plan: Pro; Price Month: Ask; Price Year: Ask",
			},
		},
		{
			name:    "span in the last column",
			content: `<table><tr><th>A<th>B<th>C<tr><td>1<td>2<td rowspan=0>3<tr><td>4</table>`,
			want:    []string{"| A: 1; B: 2; C: 3", "| A: 4; C: 3"},
		},
		{
			name: "row headers",
			content: `<table><tr><td><th>Free<th>Pro<tr><th colspan=3>Extras<tr><th>SSO<td><td><svg aria-label=Yes>` +
				`<path/></svg></table>`,
			want: []string{"Extras", "| SSO; Pro: Yes"},
		},
		{
			name:    "keys and values",
			content: `<table><tr><th>Born<td>1815<tr><th>Died<td>1852</table>`,
			want:    []string{"| Born: 1815", "| Died: 1852"},
		},
		{
			name:    "bold header",
			content: `<table><tr><td><b>A</b><td><b>B</b><tr><td>1<td>2</table>`,
			want:    []string{"| A: 1; B: 2"},
		},
		{name: "no header", content: `<table><tr><td>a<td>b<tr><td>1<td>2</table>`, want: []string{"| a; b", "| 1; 2"}},
		{
			name:    "body inside thead",
			content: `<table><thead><tr><th>A<th>B<tr><td>1<td>2</table>`,
			want:    []string{"| A; B", "| 1; 2"},
		},
		{
			name: "layout",
			content: `<table><tr><td>Left<td><h2>T</h2><table><tr><th>A<th>B<tr><td>1<td>2</table><tr>` +
				`<td>x<td>y</table>`,
			want: []string{"Left", "# T", "| A: 1; B: 2", "x", "y"},
		},
		{
			name:    "huge spans",
			content: `<table><tr><th colspan=999999999>A<tr><td rowspan=999999999>1<td>2<tr><td>3</table>`,
			want:    []string{"A", "| 1; 2", "| 1; 3"},
		},
	})
}

func TestMainContent(t *testing.T) {
	const (
		dated = `<meta property="article:published_time" content="2024-03-05">`
		top   = `<header><a href=/>Acme</a> Beside</header><nav><a href=/a>UNWANTED</a></nav>
			<div class="cookie-banner">UNWANTED cookies</div>`
		bottom    = `<div class="sidebar"><p>Beside</div><footer>© Beside</footer>`
		table     = `<table><tr><th>Plan<th>Price<tr><td>Pro<td>$20</table>`
		paragraph = "<p>The council met on Monday, and after a long debate, it agreed to build the bridge by May.</p>"
	)
	prose := strings.Repeat(paragraph, 8)
	cases := []struct {
		name, page string
		want       []string
	}{
		{
			name: "article",
			page: dated + top + `<div><article>` + prose + table + `<ul><li>Short item</ul>
				<figure><figcaption>UNWANTED</figcaption></figure></article></div>
				<div><div><p>UNWANTED: more stories</div></div>` + bottom,
			want: []string{"The council met", "Plan: Pro; Price: $20", "Short item"},
		},
		{
			name: "documentation",
			page: top + `<main><section id=comments><h2>Comments</h2><p>Use #.</section>
				<aside>Beware.</aside>` + prose + `</main>` + bottom,
			want: []string{"Comments", "Use #.", "Beware.", "Beside"},
		},
		{
			name: "pricing that calls itself an article",
			page: dated + top + `<div><div><div><h3>Free</h3><span>$0</span></div>
				<div><h3>Pro</h3><span>$20/month</span></div></div></div><div><div>` + prose + `</div></div>` + bottom,
			want: []string{"Free", "$0", "Pro", "$20/month"},
		},
		{
			name: "small page",
			page: top + `<h1>Shop</h1>Open at 9.<p>Closed on Sundays and holidays.` + bottom,
			want: []string{"Open at 9."},
		},
		{
			name: "wrapper named like boilerplate",
			page: `<div class="sidebar-layout">` + prose + `</div>` + bottom,
			want: []string{"The council met"},
		},
		{
			name: "nothing but boilerplate",
			page: `<nav><a href=/a>Guide</a></nav><nav><a href=/b>Reference</a></nav>`,
			want: []string{"Guide"},
		},
		{name: "two mains", page: `<main>One.</main><main>Two.</main>`, want: []string{"One.", "Two."}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			unwanted := []string{"UNWANTED"}
			if c.name == "article" {
				unwanted = append(unwanted, "Beside")
			}
			checkText(t, read(t, "a.html", c.page), c.want, unwanted)
		})
	}
}
