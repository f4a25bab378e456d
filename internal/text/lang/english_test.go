package lang_test

import (
	"testing"

	"krawl/internal/text/lang"
)

func TestIsEnglish(t *testing.T) {
	tests := map[string]bool{
		"":                   true,
		"turn off telemetry": true,
		"de facto standard":  true,
		"Plan: Pro; Price: $20; Site: a.com, b.com, c.com, d.com":             true,
		"The town of Tver (Тверь) lies on the Volga, to the north of Moscow.": true,

		"Wie viele Urlaubstage habe ich?":  false,
		"Quelle est la durée du préavis ?": false,
		"Сколько стоит билет?":             false,
		"出差住宿每晚可以报销多少？":                    false,
		"Pracownik ma prawo do dwudziestu sześciu dni urlopu w roku. " +
			"Wniosek należy złożyć najpóźniej dwa tygodnie wcześniej u kierownika działu.": false,
		"Setiap karyawan berhak atas dua belas hari cuti tahunan. " +
			"Permohonan harus diajukan kepada atasan paling lambat dua minggu sebelumnya.": false,
	}
	for text, want := range tests {
		if got := lang.IsEnglish(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
