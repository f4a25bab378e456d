package research_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
)

// These tests ask what any ranking must give: the answer near the top, verbatim, and no report
// where there is no answer. How often the answer is first is for the evaluations to measure.

// nearTheTop is how many claims a reader will look at.
const nearTheTop = 3

var manual = files{
	"language.md": "# Reference\n\nThis is the reference for Loom.\n\n" +
		"## Keywords\n\nThe following words are reserved.\n\n```\nwarp weft knot\n```\n\n" +
		"## Line ends\n\nLoom programs may leave out the semicolon after keywords.\n\n" +
		"## Operator precedence\n\nKnots bind tightest, then twists.\n\n" +
		"## Threads\n\nQueued threads are woven in reverse order. " +
		"That is, the order in which queued threads are pulled is last to first.\n\n" +
		"## Flags\n\nIf TAUT is not given, the tension must be.\n\n" +
		"- SLACK = 1. Let the thread hang.\n- TAUT = 2. Pull the thread before each row.\n\n" +
		"## Patterns\n\nThe last row may end in a star. A pattern with such a row is called endless. " +
		"A border must use one pattern that is not endless.\n",
	"tools.md": "# Tools\n\nThe dye mixer follows Loom's operator precedence.\n\n" +
		"## Install\n\n    make loom\n\n" +
		"## Backup\n\n    loom backup monday.db\n\nThat copies the database while the shuttle runs.\n\n" +
		"## Upgrade\n\nThe way back is the backup, since the database changes.\n\n" +
		"## Completion\n\nYou can add completion to your shell by running\n\n    loom complete >> ~/.profile\n\n" +
		"## Replies\n\n| Answer | What Loom does |\n|---|---|\n| 410 | Drops the order. |\n\n" +
		"## Watching\n\n| Case | What happens |\n|---|---|\n| A page answers 404 or 410 | It is forgotten. |\n\n" +
		"## Client\n\n```\nloom.Ask(\"How is a parcel sealed?\")\n```\n\nIt also has Wait and Cancel.\n\n" +
		"## Parcels\n\nEvery parcel is sealed with wax.\n",
	"console.md": "# Console\n\n## Signing in\n\nGuests need nothing. Otherwise sign in with a key. " +
		"The cookie opens the console only.\n",
}

var pricing = files{"pricing.html": `<title>Pricing | Kiln</title><h1>Fair pricing</h1><p>Used by 900 potters.</p>
	<h3>Hobby</h3><div>$0/month</div><ul><li>2 firings</li></ul>
	<h3>Studio</h3><div>$20/month</div><ul><li>30 firings</li><li>5 GB storage</li></ul>
	<h3>Factory</h3><div>75 EUR a month</div><ul><li>Unlimited firings</li></ul>
	<h2>Compare plans</h2><table><tr><th>Feature<th>Hobby<th>Studio<th>Factory
	<tr><td>Glazes<td>no<td>yes<td>yes<tr><td>Seats<td>1<td>10<td>50</table>`}

var languages = files{
	"de.txt": "Der Hafen ist sehr alt. Die Brücken wurden im Jahr 1901 gebaut.",
	"ru.txt": "Порт очень старый. Мосты построили в 1902 году.",
	"ar.txt": "الميناء قديم جدا. افتتحت المكتبة في عام 1903.",
	"zh.txt": "港口非常古老。这座大桥于1904年建成通车。",
	"ja.txt": "港はとても古いです。図書館は1905年に開館しました。",
}

var japanese = files{
	"a.md": "# 富士山\n\n富士山は静岡県と山梨県にまたがる活火山である。標高は3776メートルで、日本で最も高い。最後の噴火は1707年に起きた。",
	"b.md": "# 新幹線\n\n東海道新幹線は1964年に開業した。東京と新大阪を結んでいる。最高速度は時速285キロメートルです。",
	"c.md": "# 料金\n\nプロプランの料金は月額2000円です。解約はいつでも設定画面から行えます。サポートはメールで受け付けています。",
}

var folders = []struct {
	name string
	docs files
	// answers can be found by the question's words, and inOtherWords only by its meaning.
	answers      map[string]string
	inOtherWords map[string]string
	unanswerable []string
}{
	{
		name: "handbook",
		docs: handbook,
		answers: map[string]string{
			"When did the Harbour Bridge open?": "1932",
			"who designed the bridge":           "Mara Quill",
			"When was the bridge inaugurated?":  "1932",
			"How much does the Pro plan cost?":  "$20",
			"What is the refund policy?":        "30 days",
			"How do I export data?":             "CSV",
			"How long is the warranty period?":  "two years",
			"Where is the office located?":      "Lisbon",
			"seagull":                           "nuisance",
			"LISBON":                            "office",
			"1932":                              "opened",
		},
		unanswerable: []string{
			"What is the capital of Mongolia?",
			"what is the boiling point of tungsten",
			"Who invented the telephone?",
			"In which year did dinosaurs vanish?",
			"How many days does a comet orbit take?",
			"Which airline flies penguins to Lisbon?",
			"Which year did the Zorblax festival open?",
			"What is it?",
			"???",
		},
	},
	{
		name: "manual",
		docs: manual,
		answers: map[string]string{
			"What is the operator precedence in Loom?": "Knots bind tightest",
			"In what order are queued threads pulled?": "last to first",
			"What does TAUT mean?":                     "Pull the thread",
			"How do I install Loom?":                   "make loom",
			"How do I add completion to my shell?":     "loom complete",
			"What happens if my server answers 410?":   "Drops the order",
			"How do I sign in to the console?":         "with a key",
			"How is a parcel sealed?":                  "wax",
		},
		inOtherWords: map[string]string{
			"What are the keywords in Loom?":     "warp weft knot",
			"How do I write an endless pattern?": "end in a star",
			"How do I back up the database?":     "loom backup",
		},
		unanswerable: []string{"Does Loom have a ternary operator?", "How do I install Loom on Plan Nine?"},
	},
	{
		name: "pricing",
		docs: pricing,
		answers: map[string]string{
			"How much is Studio?":                "$20",
			"How much storage does Studio have?": "5 GB",
			"How many seats does Factory have?":  "50",
		},
		inOtherWords: map[string]string{
			"Hobby plan fee":                         "$0",
			"What does the Studio plan cost?":        "$20",
			"What is the price of the Factory plan?": "75 EUR",
		},
		unanswerable: []string{"What does a Tesla cost?"},
	},
	{
		name: "languages",
		docs: languages,
		answers: map[string]string{
			"Wann wurde die Brücke gebaut?": "1901",
			"Когда построен мост?":          "1902",
			"متى افتتحت المكتبة؟":           "1903",
			"大桥是什么时候建成的？":                   "1904",
			"図書館はいつ開館しましたか？":                "1905",
		},
		unanswerable: []string{"火星的大气非常稀薄吗？"},
	},
	{
		name: "japanese",
		docs: japanese,
		answers: map[string]string{
			"富士山の標高はどれくらいですか？":   "3776",
			"富士山が最後に噴火したのはいつですか": "1707",
			"新幹線の最高速度を教えてください":   "285",
			"プロプランはいくらですか？":      "2000",
			"どうやって解約すればいいですか？":   "設定画面",
			"東海道新幹線の開業は何年？":      "1964",
		},
		unanswerable: []string{"フランスの首都はどこですか？", "日本で人気のある料理は何ですか？", "火星の大気について教えてください"},
	},
}

func wantAnswer(t *testing.T, rep *report.Report, answer string) {
	t.Helper()
	top := rep.Claims[:min(len(rep.Claims), nearTheTop)]
	at := slices.IndexFunc(top, func(claim report.Claim) bool { return strings.Contains(claim.Text, answer) })
	if at < 0 {
		t.Errorf("none of the first claims has %q:\n%s", answer, rep.Markdown)
		return
	}
	for _, citation := range top[at].Citations {
		if !strings.Contains(rep.Sources[citation.Source-1].FullText(), citation.Quote) {
			t.Errorf("%q is not verbatim", citation.Quote)
		}
	}
}

func TestTheAnswerIsNearTheTop(t *testing.T) {
	for _, folder := range folders {
		engine := newEngine(t, folder.docs)
		for question, answer := range folder.answers {
			t.Run(folder.name+"/"+question, func(t *testing.T) { wantAnswer(t, ask(t, engine, question), answer) })
		}
	}
}

// wantDeclined checks that a question ends in no_evidence, or in a report that says that it may not answer.
func wantDeclined(t *testing.T, engine *research.Engine, question string) {
	t.Helper()
	rep, err := engine.Run(t.Context(), account, research.Request{Query: question}, research.Journal{})
	if failure, ok := errors.AsType[*research.Error](err); ok && failure.Code == research.NoEvidence {
		return
	}
	must(t, err)
	if rep.Confidence != report.Low {
		t.Errorf("want low confidence:\n%s", rep.Markdown)
	}
}

func TestASharedWordIsNoAnswer(t *testing.T) {
	for _, folder := range folders {
		engine := newEngine(t, folder.docs)
		for _, question := range folder.unanswerable {
			wantDeclined(t, engine, question)
		}
	}
}

func TestAnAnswerAtTheEndOfALongDocumentIsFound(t *testing.T) {
	const entry = "The keeper walked to the lighthouse and wrote down the weather as on any other day.\n\n"
	filler := strings.Repeat(entry, 13_000) // long enough to be kept compressed
	docs := files{"log.md": "# Log\n\n" + filler + "The lighthouse lamp was replaced in 1987.\n"}
	req := research.Request{Query: "When was the lighthouse lamp replaced?", URLs: []string{serve(t, docs) + "/log.md"}}
	rep, _ := run(t, newEngine(t, nil), req)
	wantAnswer(t, rep, "1987")
}

func TestAReportIsNotPadded(t *testing.T) {
	if rep := ask(t, newEngine(t, handbook), "How many years does the warranty last?"); len(rep.Claims) != 1 {
		t.Errorf("want one claim:\n%s", rep.Markdown)
	}
}
