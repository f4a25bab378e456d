package change

import (
	"strings"

	"krawl/internal/text/lang"
)

// cue is the set of hints that a word gives of the tokens around it.
type cue uint8

const (
	counterCue  cue = 1 << iota // what a page counts of its visitors
	stampCue                    // says when a page was written
	clockCue                    // says when it was served
	requestCue                  // labels an identifier of one request
	calendarCue                 // weekdays and time zones
	phraseCue                   // begins one of the phrases
)

var cues = func() map[string]cue {
	all := map[string]cue{}
	for c, list := range map[cue]string{
		counterCue: `view views viewed pageviews hits visits visitor visitors like likes shares comment comments reply
			replies reads readers followers upvotes claps reactions retweets viewing watching viewers watchers online
			reviews review ratings applicants applicant applied sold bought purchased bewertungen avis reseñas aufrufe
			kommentare besucher vues commentaires visitas vistas visualizaciones comentarios visualizzazioni visualizações
			weergaven просмотр просмотра просмотров 👁 👀 💬`,
		stampCue: `last updated update change changed modified edited posted published page ago aktualisiert
			zuletzt stand mis mise jour dernière actualizado actualización última aggiornato
			atualizado bijgewerkt обновлено 更 新 最 后 終 于`,
		clockCue: `generated rendered refreshed retrieved accessed fetched cached checked synced served loaded printed
			generiert uhrzeit`,
		requestCue: `request ray trace correlation session nonce csrf xsrf visitor`,
		calendarCue: `mon tue wed thu fri sat sun utc gmt cet cest est edt pst pdt
			cst cdt bst ist jst z uhr`,
	} {
		for word := range strings.FieldsSeq(list) {
			all[word] |= c
		}
	}
	for phrase := range phrases {
		first, _, _ := strings.Cut(phrase, " ")
		all[first] |= phraseCue
	}
	return all
}()

// classes lists the words whose class is not ordinary, except for the negations, which lang lists.
var classes = lang.Table(map[class]string{
	qualifier: `except unless must shall should may might can could only nur muss müssen kann können darf dürfen soll
		sollen vor nach über unter doit doivent peut peuvent debe deben puede pueden deve pode può moet < > ≤ ≥`,
	state: `yes true false open closed available unavailable enabled disabled active inactive operational degraded
		offline pending approved rejected cancelled postponed resolved deprecated discontinued supported unsupported free
		paid backordered outage ausverkauft verfügbar lieferbar geöffnet geschlossen épuisé disponible indisponible
		ouvert fermé agotado abierto cerrado`,
})

// spellings are other ways to write the same word, besides those that lang knows.
var spellings = map[string]string{"&": "and", "canceled": "cancelled", "usa": "us", "till": "until"}

// equivalents are qualifiers that oblige or permit alike.
var equivalents = lang.Table(map[string]string{
	"must": "shall",
	"may":  "might can could",
	">":    "≥",
	"<":    "≤",
})

// Symbols that show a state.
const (
	ticks   = "✓✔✅☑"
	crosses = "✗✘✕✖❌☐⛔🚫"
	lights  = "🟢🟡🟠🔴⚠★☆▲▼↑↓"
)
