package document_test

import (
	"slices"
	"strings"
	"testing"

	"krawl/internal/text/document"
)

var regionMarks = map[document.Region]string{
	document.Margin:     "margin ",
	document.Navigation: "navigation ",
	document.Advert:     "advert ",
	document.Metadata:   "metadata ",
}

const shopIntro = "<h1>Shop</h1><p>We make every lamp by hand in our workshop, and send it anywhere within a week.</p>"

// checkWhole reads each content whole, after shopIntro. Each block is marked with its labels.
func checkWhole(t *testing.T, cases []blocksCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			doc := readWith(t, document.Hint{Name: "https://a.test/shop/", Whole: true}, shopIntro+c.content)
			var got []string
			for _, block := range doc.Blocks[2:] {
				marks := regionMarks[block.Region] + kindMarks[block.Kind]
				if block.Hidden {
					marks = "hidden " + marks
				}
				got = append(got, marks+block.Text)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestNoNameOrTagHidesAFact(t *testing.T) {
	const fact = "We never sell your data."
	for _, tag := range []string{
		"div id=data-sharing", "div class=ad", "div class=related", "div class=sponsored", "div class=menu",
		"div class=cookie-banner", "div class=recommendations", "nav", "aside", "header", "footer", "dialog",
		"div role=navigation", "div hidden",
	} {
		name, _, _ := strings.Cut(tag, " ")
		doc := readWith(t, document.Hint{Name: "a.html", Whole: true}, shopIntro+"<"+tag+"><p>"+fact+"</p></"+name+">")
		last := doc.Blocks[len(doc.Blocks)-1]
		if last.Text != fact || last.Region > document.Margin {
			t.Errorf("in <%s>: %+v", tag, last)
		}
	}
}

func TestRegions(t *testing.T) {
	checkWhole(t, []blocksCase{
		{
			name:    "menu",
			content: "<nav><a href=/>Home</a> <a href=/a>About</a><p>Closed today</p></nav>",
			want:    []string{"navigation Home About", "margin Closed today"},
		},
		{
			name: "links of a footer",
			content: "<footer><ul><li><a href=/a>A</a><li><a href=/b>B</a><li><a href=/c>C</a></ul>" +
				"<a href=/s>20% off</a></footer>",
			want: []string{"navigation - A", "navigation - B", "navigation - C", "margin 20% off"},
		},
		{
			name:    "cookie prompt",
			content: "<div id=cookie-notice>We use cookies.<button>OK</button></div>",
			want:    []string{"navigation We use cookies.", "navigation * OK"},
		},
		{
			name:    "paid",
			content: "<div><small>Advertisement</small><p>Fly from $9</div><p>Dogs are welcome.",
			want:    []string{"advert Advertisement", "advert Fly from $9", "Dogs are welcome."},
		},
		{
			name:    "a paid entry",
			content: "<ul><li><b>Welder</b><p><span>Sponsored</span><li>Baker</ul>",
			want:    []string{"advert - Welder", "advert - Sponsored", "- Baker"},
		},
		{
			name:    "suggestions with no box",
			content: "<h2>You may also like</h2><ul><li>Jug $4</ul><p>Dogs are welcome.",
			want:    []string{"advert # You may also like", "advert - Jug $4", "Dogs are welcome."},
		},
		{
			name:    "a plan that is recommended",
			content: "<div class='plan recommended'><p>Recommended<p>Pro $20<p><a href=/buy>Buy</a></div>",
			want:    []string{"margin Recommended", "margin Pro $20", "margin Buy"},
		},
	})
}

func TestHiddenText(t *testing.T) {
	checkWhole(t, []blocksCase{
		{
			name:    "badge",
			content: "<p>It is <span hidden>in stock</span><span>sold out</span> now",
			want:    []string{"It is sold out now", "hidden in stock"},
		},
		{
			name:    "panel",
			content: "<button aria-controls=p>Fees</button><p>More<div id=p hidden>$18</div>",
			want:    []string{"* Fees", "More", "$18"},
		},
		{name: "streamed", content: `<div hidden id="S:0"><p>Late</div>`, want: []string{"Late"}},
		{
			name:    "cell",
			content: "<table><tr><th>Plan<th>Price<tr><td>Pro<td>$2<span class=hidden>$20</span></table>",
			want:    []string{"| Plan: Pro; Price: $2", "hidden $20"},
		},
	})
	doc := read(t, "a.html", `<main><div hidden id="S:0"><p>Late</div><p hidden>Stale</main>`)
	checkText(t, doc, []string{"Late"}, []string{"Stale"})
}

func TestControlsAndPictures(t *testing.T) {
	checkWhole(t, []blocksCase{
		{name: "button", content: "<button disabled>Buy</button>", want: []string{"* Buy (disabled)"}},
		{
			name:    "in a sentence",
			content: "<p>You can <button>opt out</button> here",
			want:    []string{"You can opt out here"},
		},
		{
			name:    "inputs",
			content: "<input type=hidden value=x><input type=submit value=Go><label><input type=radio disabled>Small</label>",
			want:    []string{"* Go", "Small (disabled)"},
		},
		{
			name:    "choices",
			content: "<select><option>3 May<option disabled>4 May</select>",
			want:    []string{"* 3 May", "* 4 May (disabled)"},
		},
		{name: "picture", content: "<p>Stock: <img alt='Sold out'>", want: []string{"Stock: Sold out"}},
		{name: "picture with its caption", content: "<div><img alt=Jug><p>Jug $4</div>", want: []string{"Jug $4"}},
		{
			name:    "icons",
			content: "<ul><li>Lift <i title=Open></i><li>Tow <svg><title>Shut</title></svg></ul>",
			want:    []string{"- Lift Open", "- Tow Shut"},
		},
	})
}

func TestPricesAsShopsWriteThem(t *testing.T) {
	for markup, want := range map[string]string{
		"<span>$19</span><span class=cents>99</span>":                                               "$19.99",
		"$1,299<sup>00</sup>":                                                                       "$1,299.00",
		"<span>$</span> <span>19</span> <span class=price__fraction>99</span>":                      "$ 19.99",
		"<span>1.299</span><sup>95</sup> €":                                                         "1.299,95 €",
		"19€<sup>99</sup>":                                                                          "19,99€",
		"<span>$19.99</span><span aria-hidden=true><span>$</span>19<span>99</span></span>":          "$19.99",
		"<style>.p .was{text-decoration:line-through}</style><b class=p><i class=was>$9</i> $5</b>": "$5",
		"10<sup>12</sup>":                 "10^12",
		"<b>$19</b> <span>24</span> left": "$19 24 left",
	} {
		if got := read(t, "a.html", "<p>"+markup).Text; got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestStructuredData(t *testing.T) {
	jsonLD := func(text string) string { return `<script type="application/ld+json">` + text + `</script>` }
	checkWhole(t, []blocksCase{
		{
			name: "JSON-LD",
			content: jsonLD(`{"@graph":[{"@type":"WebSite","name":"A","alternateName":"B"},{"@type":"Product","image":"x",` +
				`"offers":{"price":5,"priceCurrency":"EUR","availability":"https://schema.org/OutOfStock"},"name":"Jug"}]}`),
			want: []string{"metadata | name: Jug; price: 5 EUR; availability: Out of stock"},
		},
		{name: "broken JSON-LD", content: jsonLD(`{"name":`)},
		{
			name: "microdata",
			content: `<div itemscope itemtype="https://schema.org/Product"><b itemprop=name>Jug</b>` +
				`<div itemprop=offers itemscope><link itemprop=availability href="https://schema.org/InStock"></div></div>`,
			want: []string{"Jug", "metadata | name: Jug; availability: In stock"},
		},
		{
			name:    "OpenGraph",
			content: `<meta property="product:price:amount" content="5"><meta property="og:price:currency" content="EUR">`,
			want:    []string{"metadata | price: 5; currency: EUR"},
		},
		{
			name:    "what a script is to draw",
			content: `<div id=root></div><script type=application/json>{"stock":3}</script>`,
			want:    []string{"metadata | stock: 3"},
		},
		{name: "other data of scripts", content: `<script type=application/json>{"flag":3}</script>`},
	})
}

func TestLinksAndFrames(t *testing.T) {
	const page = shopIntro + `<p>Get <a href="../v2.zip">it</a></p><h2>Times</h2><iframe src=times.csv></iframe>` +
		`<iframe src="https://other.test/ad"></iframe><meta http-equiv=refresh content="600; url=/x">`
	hint := document.Hint{Name: "https://a.test/shop/", ContentType: "text/html", Whole: true}
	found := document.FindReferences([]byte(page), hint)
	if found.Redirect != "" || !slices.Equal(found.Frames, []string{"https://a.test/shop/times.csv"}) {
		t.Fatalf("got %+v", found)
	}
	hint.Frames = []document.Frame{{URL: found.Frames[0], Body: []byte("Day,Opens\nMonday,9")}}
	blocks := readWith(t, hint, page).Blocks
	if want := []document.Link{{Text: "it", URL: "https://a.test/v2.zip"}}; !slices.Equal(blocks[2].Links, want) {
		t.Errorf("got %+v, want %+v", blocks[2].Links, want)
	}
	last := blocks[len(blocks)-1]
	if last.Text != "Day: Monday; Opens: 9" || !slices.Equal(last.Section, []string{"Shop", "Times"}) {
		t.Errorf("got %+v", last)
	}
}

func TestAnyOtherFileIsWatchedByItsHash(t *testing.T) {
	hint := document.Hint{Name: "a.bin", Whole: true}
	first := readWith(t, hint, "\x89PNG\r\n\x1a\n\x01\x02\x03\x04")
	second := readWith(t, hint, "\x89PNG\r\n\x1a\n\x01\x02\x03\x05")
	if !first.Opaque || first.Text == second.Text || !strings.Contains(first.Text, "image/png") {
		t.Errorf("got %q and %q", first.Text, second.Text)
	}
}
