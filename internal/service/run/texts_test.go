package run

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"krawl/internal/platform/store"
	"krawl/internal/platform/textutil"
)

// pageVersion returns a page on which the first few prices have been raised.
func pageVersion(raised int) Text {
	var page strings.Builder
	for i := range 300 {
		price := textutil.SHA256(fmt.Append(nil, i, i < raised))[:12]
		fmt.Fprintf(&page, "Item %d costs %s.\n", i, price)
	}
	return Text{SHA256: textutil.SHA256([]byte(page.String())), Text: page.String()}
}

func TestVersionsAreStoredAsDifferencesAndDeletedWithTheirLastUser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "krawl.db")
	db, err := store.OpenServer(t.Context(), path, time.Now, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const versions = 100
	var hashes []string
	err = db.Write(t.Context(), func(tx *store.Tx) error {
		for i := range versions {
			texts, err := encodeVersions(tx, pageVersion(i), pageVersion(i+1))
			for _, text := range texts {
				err = errors.Join(err, saveText(tx, text))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}

	q := db.Reader(t.Context())
	for i := range versions + 1 {
		want := pageVersion(i)
		hashes = append(hashes, want.SHA256)
		if got, err := readText(q, want.SHA256); err != nil || string(got) != want.Text {
			t.Fatalf("version %d is not read back: %v", i, err)
		}
	}
	stored, err := store.Value[int](q, `SELECT sum(length(body)) FROM texts`)
	whole := versions * len(compress([]byte(pageVersion(0).Text)))
	if err != nil || stored > whole/4 {
		t.Errorf("%d bytes are stored, against %d for whole versions: %v", stored, whole, err)
	}

	if err := db.Write(t.Context(), func(tx *store.Tx) error { return deleteUnusedTexts(tx, hashes) }); err != nil {
		t.Fatal(err)
	}
	if hash, err := store.Value[string](q, `SELECT sha256 FROM texts`); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("text %s is left: %v", hash, err)
	}
}
