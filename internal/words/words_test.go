package words_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "krawl/internal/seeded"
	"krawl/internal/words"
)

func TestFormsOfAWordShareTheirTerms(t *testing.T) {
	for _, c := range []struct {
		lang words.Language
		a, b string
	}{
		{words.English, "The Panthers' defenses", "panther defense"},
		{words.English, "wrote", "writing"},
		{words.English, "Café ＡＢＣ ﬁle", "cafe\u0301 abc file"},
		{words.English, "15,023", "15023"},
		{words.English, "hy\u00adphen", "hyphen"},
		{words.German, "den Häusern der Straße", "Haus Strasse"},
		{words.French, "les maisons", "maison"},
		{words.English, "о книгах ёлки", "книга елка"},
		{words.English, "والمَكْتَبَة ٣٠٨", "المكتبة 308"},
	} {
		if a, b := words.Terms(c.a, c.lang), words.Terms(c.b, c.lang); len(a) == 0 || !slices.Equal(a, b) {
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
		if got := strings.Join(words.Terms(text, words.English), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]words.Language{
		"Paris":                                    words.English,
		"The man was in the war.":                  words.English,
		"Der Mann war mit dem Hund im Haus.":       words.German,
		"Où est le chat qui dort dans la maison ?": words.French,
		"¿Cuál es el precio del billete?":          words.Spanish,
	} {
		if got := words.Detect(text); got != want {
			t.Errorf("Detect(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestQueryClassesItsDistinctWords(t *testing.T) {
	var got []string
	for _, word := range words.Query("Bridges: which year was the bridge of Avignon painted?") {
		got = append(got, fmt.Sprint(word.Text, word.Class))
	}
	want := []string{fmt.Sprint("Bridges", words.Ordinary), fmt.Sprint("year", words.Common), fmt.Sprint("Avignon", words.Name), fmt.Sprint("painted", words.Ordinary)}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNames(t *testing.T) {
	got := words.Names("In 1990 Leslie S. Hiscott joined the Bank of England, near Saint-Denis of old.", words.English)
	if want := []string{"Leslie S. Hiscott", "Bank of England", "Saint-Denis"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAkin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"turbin", "dampfturbin"}: true, {"defend", "defens"}: true,
		{"car", "carpet"}: false, {"1999", "19990"}: false, {"bridg", "bright"}: false,
	} {
		if words.Akin(pair[0], pair[1]) != want || words.Akin(pair[1], pair[0]) != want {
			t.Errorf("Akin(%q) is not %v", pair, want)
		}
	}
}

func TestWithin(t *testing.T) {
	const base = "The old harbour bridge carries 400 cars an hour at a toll of $5 and is safe."
	for _, c := range []struct {
		from, to string
		want     bool
	}{
		{"The old harbour", "An Old Harbour", true},
		{"carries", "now carries", true},
		{"400", "401", false},
		{"400", "-400", false},
		{"400", "400 thousand", false},
		{"$5", "€5", false},
		{"is safe", "is not safe", false},
		{"is safe", "isn't safe", false},
		{"safe", "unsafe", false},
	} {
		if got := words.WordingOf(base).Within(words.WordingOf(strings.Replace(base, c.from, c.to, 1))); got != c.want {
			t.Errorf("%q for %q: got %v", c.to, c.from, got)
		}
	}
	if words.WordingOf("这座大桥对行人开放。").Within(words.WordingOf("这座大桥对行人不开放。")) {
		t.Error("a Chinese negation was overlooked")
	}
}

func TestATextIsFoundByItsOwnWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 60, -1).Draw(t, "text")
		lang := words.Detect(text)
		terms := words.Terms(text, lang)
		for _, word := range words.Query(text) {
			if term := word.Terms[lang]; term == "" || !utf8.ValidString(term) || !slices.Contains(terms, term) {
				t.Fatalf("%q is not among %q", term, terms)
			}
		}
		for _, name := range words.Names(text, lang) {
			if !strings.Contains(text, name) {
				t.Fatalf("the name %q is not in the text", name)
			}
		}
	})
}
