package lang_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "krawl/internal/testutil/seeded"
	"krawl/internal/text/lang"
)

func TestFormsOfAWordShareTheirTerms(t *testing.T) {
	for _, c := range []struct {
		lang lang.Language
		a, b string
	}{
		{lang.English, "The Panthers' defenses", "panther defense"},
		{lang.English, "wrote", "writing"},
		{lang.English, "Café ＡＢＣ ﬁle", "cafe\u0301 abc file"},
		{lang.English, "15,023", "15023"},
		{lang.English, "hy\u00adphen", "hyphen"},
		{lang.German, "den Häusern der Straße", "Haus Strasse"},
		{lang.French, "les maisons", "maison"},
		{lang.English, "о книгах ёлки", "книга елка"},
		{lang.English, "والمَكْتَبَة ٣٠٨", "المكتبة 308"},
	} {
		a, b := lang.Terms(c.a, c.lang), lang.Terms(c.b, c.lang)
		if len(a) == 0 || !slices.Equal(a, b) {
			t.Errorf("%q gives %q, but %q gives %q", c.a, a, c.b, b)
		}
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Who is it?":            "",
		"the WHO and IT":        "who it",
		"v1.2.3, then 4.":       "v1.2.3 4",
		"黑豹的防守308分":             "黑 黑豹 豹 防 防守 守 308 分",
		"タワーはどこですか":             "タワ ワー",
		"vitamin C":             "vitamin c",
		strings.Repeat("x", 99): strings.Repeat("x", 80),
	} {
		if got := strings.Join(lang.Terms(text, lang.English), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]lang.Language{
		"Paris":                                    lang.English,
		"The man was in the war.":                  lang.English,
		"Der Mann war mit dem Hund im Haus.":       lang.German,
		"Où est le chat qui dort dans la maison ?": lang.French,
		"¿Cuál es el precio del billete?":          lang.Spanish,
	} {
		if got := lang.Detect(text); got != want {
			t.Errorf("Detect(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestQueryClassesItsDistinctWords(t *testing.T) {
	var got []string
	for _, word := range lang.Query("Bridges: which year was the bridge of Avignon painted?") {
		got = append(got, fmt.Sprint(word.Text, word.Class))
	}
	want := []string{
		fmt.Sprint("Bridges", lang.Ordinary),
		fmt.Sprint("year", lang.Common),
		fmt.Sprint("Avignon", lang.Name),
		fmt.Sprint("painted", lang.Ordinary),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNames(t *testing.T) {
	got := lang.Names("In 1990 Leslie S. Hiscott joined the Bank of England, near Saint-Denis of old.", lang.English)
	if want := []string{"Leslie S. Hiscott", "Bank of England", "Saint-Denis"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATextIsFoundByItsOwnWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 60, -1).Draw(t, "text")
		language := lang.Detect(text)
		terms := lang.Terms(text, language)
		for _, word := range lang.Query(text) {
			if term := word.Terms[language]; term == "" || !utf8.ValidString(term) || !slices.Contains(terms, term) {
				t.Fatalf("%q is not among %q", term, terms)
			}
		}
		for _, name := range lang.Names(text, language) {
			if !strings.Contains(text, name) {
				t.Fatalf("the name %q is not in the text", name)
			}
		}
	})
}
