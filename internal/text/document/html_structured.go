package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"krawl/internal/text/lang"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// structuredData is what a page says to programs, which its scripts may also show to visitors.
type structuredData struct {
	items    []jsonValue // of schema.org, from JSON-LD and microdata
	offer    []Cell      // from OpenGraph
	payloads []string    // JSON for the page's scripts
	// hasEmptyRoot says that the page has an empty element for a script to draw in.
	hasEmptyRoot bool
}

var (
	// pageTypes describe the page or the site, or repeat its text.
	pageTypes = lang.Set(`BreadcrumbList WebSite WebPage CollectionPage SiteNavigationElement WPHeader WPFooter
		SearchAction ReadAction ImageObject VideoObject Organization Person Article NewsArticle BlogPosting TechArticle
		Blog Review`)
	addressKeys = lang.Set(`url image logo sameAs thumbnailUrl mainEntityOfPage`)
	rootIDs     = lang.Set(`root app __next __nuxt`)
	offerTag    = regexp.MustCompile(`^(?:og|product):(?:(price|sale_price):amount|price:(currency)|(availability))$`)
	schemaTerm  = regexp.MustCompile(`^https?://schema\.org/(\w+)$`)
	wordStart   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// readStructuredData must be called while the page still has its scripts and its head.
func readStructuredData(root *html.Node) structuredData {
	var data structuredData
	for n := range root.Descendants() {
		if len(n.Attr) == 0 {
			continue
		}
		_, isItem := lookupAttr(n, "itemscope")
		switch {
		case n.DataAtom == atom.Script:
			data.addScript(n)
		case isItem && attr(n, "itemprop") == "":
			data.addItem(microdataItem(n))
		case n.DataAtom == atom.Meta:
			if match := offerTag.FindStringSubmatch(attr(n, "property")); match != nil {
				data.offer = appendCell(data.offer, match[1]+match[2]+match[3], attr(n, "content"))
			}
		case rootIDs[attr(n, "id")] && n.DataAtom == atom.Div:
			data.hasEmptyRoot = data.hasEmptyRoot || firstText(n) == nil
		}
	}
	return data
}

func (d *structuredData) addScript(n *html.Node) {
	if n.FirstChild == nil {
		return
	}
	switch strings.ToLower(attr(n, "type")) {
	case "application/json":
		d.payloads = append(d.payloads, n.FirstChild.Data)
	case "application/ld+json":
		// Sites write line breaks into its strings, and search engines accept that.
		if item, err := parseJSON(oneLine(n.FirstChild.Data)); err == nil {
			d.addItem(item)
		}
	}
}

// addItem adds an item, or those in a list or on a page, unless it says nothing but its name.
func (d *structuredData) addItem(item jsonValue) {
	if item.kind == jsonArray {
		for _, member := range item.members {
			d.addItem(member)
		}
		return
	}
	for _, key := range []string{"@graph", "mainEntity", "itemListElement"} {
		if inner, ok := item.member(key); ok && item.textAt("@type") != "BreadcrumbList" {
			d.addItem(inner)
			return
		}
	}
	if item.kind != jsonObject || pageTypes[item.textAt("@type")] {
		return
	}
	facts := factsOf(item)
	if len(facts) > 1 || len(facts) == 1 && facts[0].key != "name" {
		d.items = append(d.items, jsonValue{kind: jsonObject, members: facts})
	}
}

// factsOf returns an item's properties as a person would read them, its name first. Those of its offer count as its
// own.
func factsOf(item jsonValue) []jsonValue {
	var facts []jsonValue
	currency := item.textAt("priceCurrency")
	for _, fact := range item.members {
		if strings.HasPrefix(fact.key, "@") || addressKeys[fact.key] || fact.key == "priceCurrency" {
			continue
		}
		switch fact.kind {
		case jsonScalar:
			fact.text = schemaWords(stripHTML(fact.text))
			if currency != "" && strings.HasSuffix(strings.ToLower(fact.key), "price") {
				fact.text += " " + currency
			}
		case jsonObject:
			fact.members = factsOf(fact)
		case jsonArray:
			fact.members = factsOfEach(fact.members)
		}
		if fact.key == "review" || fact.kind == jsonNull {
			continue
		}
		if fact.key == "offers" || fact.key == "item" {
			fact.key = ""
		}
		facts = append(facts, fact)
	}
	if name := slices.IndexFunc(facts, func(v jsonValue) bool { return v.key == "name" || v.key == "title" }); name > 0 {
		facts = slices.Concat(facts[name:name+1], facts[:name], facts[name+1:])
	}
	return facts
}

func factsOfEach(items []jsonValue) []jsonValue {
	all := slices.Clone(items)
	for i, item := range all {
		all[i].text = schemaWords(item.text)
		all[i].members = factsOf(item)
	}
	return all
}

// schemaWords turns https://schema.org/OutOfStock into "Out of stock".
func schemaWords(value string) string {
	match := schemaTerm.FindStringSubmatch(value)
	if match == nil {
		return value
	}
	words := wordStart.ReplaceAllString(match[1], "$1 $2")
	return words[:1] + strings.ToLower(words[1:])
}

// microdataItem returns an item's name and those of its properties that the page's text does not show.
func microdataItem(scope *html.Node) jsonValue {
	itemType := attr(scope, "itemtype")
	item := jsonValue{kind: jsonObject}
	item.members = []jsonValue{{key: "@type", text: itemType[strings.LastIndex(itemType, "/")+1:]}}
	item.members = appendProperties(item.members, scope)
	return item
}

func appendProperties(properties []jsonValue, n *html.Node) []jsonValue {
	for child := range n.ChildNodes() {
		property := jsonValue{key: attr(child, "itemprop")}
		_, isItem := lookupAttr(child, "itemscope")
		switch {
		case property.key == "" && isItem:
			continue // it is read as an item of its own
		case isItem:
			property.kind = jsonObject
			property.members = microdataItem(child).members
			properties = append(properties, property)
			continue
		case property.key == "":
		case hasTag(child, atom.Meta, atom.Link):
			property.text = cmp.Or(attr(child, "content"), attr(child, "href"))
			properties = append(properties, property)
		case property.key == "name":
			property.text = textOf(child)
			properties = append(properties, property)
		}
		properties = appendProperties(properties, child)
	}
	return properties
}

// write adds the data as rows. The scripts' own JSON is added only if they are to draw a part of the page from it.
func (d *structuredData) write(b *builder) {
	b.outline.close(1)
	b.region = Metadata
	writeJSONRows(b, jsonValue{members: d.items}, "", nil)
	b.addRow(d.offer)
	if !d.hasEmptyRoot {
		return
	}
	b.needsScripts = true
	for _, payload := range d.payloads {
		if value, err := parseJSON(payload); err == nil {
			writeJSON(b, value, "")
			b.needsScripts = false
		}
	}
}

// hasOffer reports whether the data gives a price or says whether something can be had.
func (d *structuredData) hasOffer() bool {
	return len(d.offer) > 0 || slices.ContainsFunc(d.items, hasOfferKey)
}

func hasOfferKey(v jsonValue) bool {
	return v.key == "price" || v.key == "availability" || slices.ContainsFunc(v.members, hasOfferKey)
}
