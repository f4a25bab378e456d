package document

import (
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestUndeclaredLatinEncodings(t *testing.T) {
	const polish = "Prom odpływa z przystani codziennie o dziewiątej, " +
		"a bilety można kupić także na pokładzie. Śniadanie jest."
	const czech = "Přívoz odplouvá každý den v devět hodin a jízdenky se dají koupit také na palubě, když přijdete včas."
	for encoding, texts := range map[*charmap.Charmap][]string{
		charmap.Windows1250: {
			polish, czech,
			"A komp minden nap kilenc órakor indul a kikötőből, és a jegyeket a fedélzeten is meg lehet vásárolni.",
			"Bacul pleacă în fiecare zi la ora nouă, iar biletele se pot cumpăra şi la bord de la însoţitor.",
			"Trajekt polazi svaki dan u devet sati, a karte se mogu kupiti i na brodu ako dođete na vrijeme i noću.",
		},
		charmap.ISO8859_2: {polish, czech},
		charmap.Windows1254: {"Vapur her gün saat dokuzda iskeleden kalkıyor " +
			"ve biletleri güvertede de satın alabilirsiniz, değil mi?"},
		charmap.Windows1257: {
			"Keltas išplaukia kiekvieną dieną devintą valandą, o bilietų galima nusipirkti ir laive, jei atvyksite laiku.",
			"Prāmis atiet katru dienu pulksten deviņos, un biļetes var nopirkt arī uz klāja, ja ierodaties laikā.",
		},
		charmap.Windows1252: {
			"Le bac part tous les jours à neuf heures, et les billets s'achètent à bord après le départ.",
			"Fergen går hver dag klokken ni, og du kan kjøpe billetter om bord før avgang på søndager.",
			"Ferjan fer á hverjum degi klukkan níu og það er hægt að kaupa miða um borð þegar lagt er af stað.",
			"O barco não sai às nove horas, e as informações estão disponíveis na estação de manhã.",
			"Il traghetto è già partito, perché così può arrivare in città più presto di lunedì.",
			"Crème brûlée, café, piñata, smørrebrød, Zoë, São Paulo, Müller, à la carte, £5, 3 m³",
		},
	} {
		for _, text := range texts {
			data, err := encoding.NewEncoder().Bytes([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := DecodeText(data); got != text {
				t.Errorf("%s: got %q and %v", encoding, got, err)
			}
		}
	}
}
