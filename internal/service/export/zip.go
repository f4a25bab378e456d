// Package export writes a result with all that is needed to check it, and checks such a file.
package export

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"krawl/internal/platform/textutil"
	"krawl/internal/service/run"
)

// The names in the zip file.
const (
	reportName = "report.md"
	resultName = "result.json"
	hashesName = "SHA256SUMS"
)

func sourceName(n int) string { return fmt.Sprintf("sources/%d.txt", n) }

// WriteZip writes a result, its report, its sources' texts and a list of their hashes that sha256sum can check.
func WriteZip(w io.Writer, result run.Result, sourceText func(n int) ([]byte, error)) error {
	archive := zip.NewWriter(w)
	var hashes bytes.Buffer
	add := func(name string, data []byte) error {
		header := zip.FileHeader{Name: name, Method: zip.Deflate, Modified: result.CreatedAt.Std()}
		file, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		fmt.Fprintf(&hashes, "%s  %s\n", textutil.SHA256(data), name)
		return err
	}

	resultJSON, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding result %s: %w", result.ID, err)
	}
	if err := errors.Join(add(reportName, []byte(result.Markdown)), add(resultName, resultJSON)); err != nil {
		return err
	}
	for _, source := range result.Sources {
		text, err := sourceText(source.N)
		if err != nil {
			return err
		}
		if err := add(sourceName(source.N), text); err != nil {
			return err
		}
	}
	if err := add(hashesName, hashes.Bytes()); err != nil {
		return err
	}
	return archive.Close()
}
