package document_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"krawl/internal/text/document"
)

func TestMDX(t *testing.T) {
	checkBlocks(t, "a.mdx", []blocksCase{
		{
			name: "imports and exports",
			content: "import A from '@theme/A';\nimport {\n  B,\n} from \"b\"\nimport './a.css'\nFirst.\n\n" +
				"export const C = () => (\n  <p>It's {')'}</p>\n\n);\n\nexport default C\n\nLast.",
			want: []string{"First.", "Last."},
		},
		{
			name: "indented components",
			content: "<Tabs\n  values={[{a: '>'}]}\n  onChange={() => 1}>\n  <TabItem label=\"On Linux\">\n" +
				"    Run **this**:\n\n    ```sh\n    a <X/>\nb\n    ```\n\n  </TabItem>\n</Tabs>\n\n    <Kept />",
			want: []string{"On Linux", "Run this:", "` a <X/>\nb", "` <Kept />"},
		},
		{
			name:    "content that is indented less than its tags",
			content: "<X>\n    <Y>\n\nOne.\n\n    </Y>\n    <Y title='Two'>\n\nThree.\n\n    </Y>\n</X>",
			want:    []string{"One.", "Two", "Three."},
		},
		{
			name:    "within a line",
			content: "# T {/* #t */}\n\nPress <Key\nbig>Enter</Key><Icon /> now.{/* a\nb */}\n\n{/*\n\n# No\n\n*/}",
			want:    []string{"# T", "Press Enter now."},
		},
		{
			name:    "wrappers",
			content: "<div className=\"a\" style={{b: 1}}>\n[One](/1)\n</div>\n\n<div markdown>\n*Two*\n</div>",
			want:    []string{"One", "Two"},
		},
	})
}

func TestNotes(t *testing.T) {
	checkBlocks(t, "a.md", []blocksCase{
		{
			name: "colons",
			content: ":::note\nOne.\n:::\n\n::::tip[A *title*]{#a}\n::: warning Mind this\nTwo.\n:::\n::::\n" +
				":::tip Three. :::",
			want: []string{"One.", "A title", "Mind this", "Two.", "Three."},
		},
		{
			name: "MkDocs",
			content: "!!! note\n    One.\n\n??? tip inline \"Title\"\n\n    === \"Tab\"\n\n" +
				"\t\tTwo.\n\n            code\n\nThree.",
			want: []string{"One.", "Title", "Tab", "Two.", "` code", "Three."},
		},
		{name: "PyMdown", content: "/// note | Title\nOne.\n///", want: []string{"Title", "One."}},
		{name: "GitHub", content: "> [!NOTE]\n> One.\n\n> [!tip] Title\n> Two.", want: []string{"One.", "Title", "Two."}},
		{
			name:    "in a list",
			content: "- One.\n\n  :::note\n  Two.\n  :::\n- Three.",
			want:    []string{"- One.", "- Two.", "- Three."},
		},
		{
			name:    "in a definition",
			content: "Term\n\n:   !!! note\n\n        One.\n\n    Two.",
			want:    []string{"Term", "One.", "Two."},
		},
	})
}

func TestTemplates(t *testing.T) {
	checkBlocks(t, "a.md", []blocksCase{
		{
			name:    "statements and values",
			content: "{% include a.html %}\nIt needs\n{%- if a_b %}\nRuby {{ version }}.\n{% endif %}\n\n{{ content }}",
			want:    []string{"It needs Ruby …."},
		},
		{name: "a site's value", content: "Ask {{ site.email }} for {{ name }}.", want: []string{"Ask … for {{ name }}."}},
		{
			name:    "comments",
			content: "{% comment %}\n\n# No\n\n{% endcomment %}\nOne{# no #}.",
			want:    []string{"One."},
		},
		{
			name:    "raw",
			content: "Write {% raw %}{{ page.title }} or {% seo %}{% endraw %}.",
			want:    []string{"Write {{ page.title }} or {% seo %}."},
		},
		{
			name: "highlighted code",
			content: "Run:\n{% highlight sh %}\n# a\n\n{{ b }}\n{% endhighlight %}\n" +
				"{{< highlight go >}}\nc\n{{< /highlight >}}",
			want: []string{"Run:", "` # a\n\n{{ b }}", "` c"},
		},
		{
			name:    "shortcodes",
			content: "{{% note title=\"Title\" %}}\nOne {{< new-in 1.2 />}} {{</* shown */>}}.\n{{% /note %}}",
			want:    []string{"Title", "One … {{</* shown */>}}."},
		},
		{
			name: "targets",
			content: "[a]({{ site.url }}/a) [b]({% link b.md %}#b) [c]({{< ref \"c\" >}}) [d][] ![e]({{ '/e' | x }}) " +
				"`[f]({{ g }})`\n\n[d]: {{ site.url }}/d",
			want: []string{"a b c d [f]({{ g }})"},
		},
		{
			name:    "in HTML",
			content: "<p>{% if a %}One <code>{% b %}</code>{% endif %}</p>",
			want:    []string{"One {% b %}"},
		},
		{
			name:    "attributes",
			content: "# A {#a .b}\n## B \\{#b}\n## `{#if}`\n[C](/c){: .d } ![](e){ width=\"3\" }\n{ .note }\n\n* D\n{:toc}",
			want:    []string{"# A", "# B", "# {#if}", "C", "- D"},
		},
	})
}

func TestTextInATagsArgumentsIsKept(t *testing.T) {
	checkBlocks(t, "a.mdx", []blocksCase{
		{
			name:    "within a sentence",
			content: `Each {{< term text="Pod" id="pod" >}} is <Badge text="free" />. {% include tip content="Ask us." %}`,
			want:    []string{"Each Pod is free. Ask us."},
		},
		{
			name:    "a shortcode that fills in a value",
			content: `Version {{< param "version" >}} is {{< b title="No" >}}needed{{< /b >}}.`,
			want:    []string{"Version … is needed."},
		},
		{
			name:    "strings of JSX",
			content: "<Card title={\"Pro plan\"} description={`It costs $20.`} label={name} />",
			want:    []string{"Pro plan", "It costs $20."},
		},
		{
			name:    "an argument with no name",
			content: "{{< alert \"Back up first.\" >}}\n\n{{< include \"a.md\" >}}",
			want:    []string{"Back up first."},
		},
	})
}

func TestWhatOnlyLooksLikeASitesMarkupIsKept(t *testing.T) {
	for _, prose := range []string{
		"import duties rose in May.",
		"import the file from 'Downloads' first.",
		"export default settings before you upgrade.",
		"export PATH=/bin",
		"export class notes as PDF",
		"Dear {{ name }}, set ${{ secrets.TOKEN }} and {{.Title}}.",
		"Start a loop with {% for a in b %}.",
		"Press <Enter>, or type <Your Name> when a<X and c=d or e>f.",
		"It returns {:ok, value}, {a=1} or {#fff}",
		"!!! do not do this",
		"??? what was that",
		"=== Results ===",
		":::) is a smile, and std::vector a type.",
		"/// Returns the sum.",
		"[!NOTE] is GitHub's way.",
	} {
		if got := read(t, "a.mdx", prose).Text; got != prose {
			t.Errorf("got %q, want %q", got, prose)
		}
	}
}

func TestCodeKeepsASitesMarkup(t *testing.T) {
	const code = "import A from 'a'\n<X b=\"c\" />\n:::note\n{% raw %}{{ site.url }}{% endraw %}\n# T {#t}"
	checkBlocks(t, "a.mdx", []blocksCase{
		{name: "fenced", content: "```\n" + code + "\n```", want: []string{"` " + code}},
		{name: "indented", content: "    :::note\n    {% seo %}", want: []string{"` :::note\n{% seo %}"}},
		{name: "inline", content: "`{% seo %}` and `<X />` {{ a }}", want: []string{"{% seo %} and <X /> {{ a }}"}},
	})
}

func TestBlocksThatAreOnlyLinks(t *testing.T) {
	files := map[string]string{
		"a.md": "- [**Leave**](#a)\n- 2.1 [Pay](#b) | [`Tax`](#c)\n- See [this](#d).\n- [Pro](#e) $20\n\n" +
			"[Next](b.md) →\n\n<https://a.test>\n\nPlain.",
		"a.html": `<ul><li><a href="#a"><b>Leave</b></a><li>2.1 <a href="#b">Pay</a> | <a href="#c">Tax</a>` +
			`<li>See <a href="#d">this</a>.<li><a href="#e">Pro</a> $20</ul>` +
			`<a href="b"><p>Next →</p></a><p><a name="x">A place with a name is no link.</a><p>Plain.`,
	}
	for name, content := range files {
		var got []string
		for _, block := range readWith(t, document.Hint{Name: name, Whole: true}, content).Blocks {
			if block.IsLink {
				got = append(got, block.Text)
			}
		}
		if want := []string{"Leave", "2.1 Pay | Tax", "Next →"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnyMixOfMarkupCanBeRead(t *testing.T) {
	markup := mixOf(
		"\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "> ", "# ", "word", "é", "|", "\n-|-\n",
		"```", "`", "\\", "'", `"`,
		"<X>", "</X>", "<X ", "/>", ` title="a"`, "<div markdown>", "<p>", "{", "}", "{{ site.a", "}}", "{% a", "%}",
		"{% raw %}", "{% endraw %}", "{% highlight a %}", "{% endhighlight %}", "{/*", "*/}", "{#a}", "[a](", ")", "[a]: ",
		":::", ": ", "!!! note", `=== "a"`, "[!NOTE]", "import 'a'", "export const a = ",
	)
	rapid.Check(t, func(t *rapid.T) {
		readAndCheck(t, markup.Draw(t, "content"), document.Hint{Name: "a.mdx"})
	})
}
