package index

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"krawl/internal/adapter/infer"
	"krawl/internal/platform/textutil"
	"krawl/internal/text/document"
	"krawl/internal/text/passage"
)

// compressFrom is the size from which a document's text is stored compressed.
const compressFrom = 1 << 20

// record is what is to be written of one file. It is made outside the transaction, which is then short.
type record struct {
	file   file
	isGone bool
	state  fileState
	doc    *encodedDocument // nil if the file is skipped or gone
}

type encodedDocument struct {
	info         passage.Info
	infoJSON     []byte
	text         []byte
	isCompressed bool
	passages     []encodedPassage
	terms        int
}

type encodedPassage struct {
	hash   passage.ID
	body   []byte
	tokens string
	terms  int
}

// size is about the memory that the record takes.
func (r *record) size() int {
	const perFile, perPassage = 512, 1024
	if r.doc == nil {
		return perFile
	}
	return perFile + len(r.doc.text) + perPassage*len(r.doc.passages)
}

// readDocument reads a file and cuts it into passages. Its error is the reason to skip the file.
func readDocument(ctx context.Context, f file, size int64, permit *document.Permit) (*encodedDocument, error) {
	original, err := f.read(ctx, size, permit)
	if err != nil {
		return nil, err
	}
	return splitDocument(f, original.Document)
}

func splitDocument(f file, parsed *document.Document) (*encodedDocument, error) {
	doc := passage.Split(f.url(), parsed)
	if len(doc.Passages) == 0 {
		return nil, errOnlyHeadings
	}
	if len(doc.Passages) > maxDocumentPassages {
		return nil, errors.New("the file has too many passages")
	}
	return encodeDocument(doc)
}

func encodeDocument(doc *passage.Document) (*encodedDocument, error) {
	infoJSON, err := json.Marshal(doc.Info)
	if err != nil {
		return nil, fmt.Errorf("its title and date cannot be stored: %w", err)
	}
	encoded := &encodedDocument{
		info:         doc.Info,
		infoJSON:     infoJSON,
		isCompressed: len(doc.Text) >= compressFrom,
		passages:     make([]encodedPassage, len(doc.Passages)),
	}
	if encoded.isCompressed {
		encoded.text = textutil.Compress(doc.Text)
	} else {
		encoded.text = []byte(doc.Text)
	}
	for i := range doc.Passages {
		p := &doc.Passages[i]
		terms := p.Terms(doc.Language)
		encoded.terms += len(terms)
		encoded.passages[i] = encodedPassage{
			hash:   p.ID(),
			body:   encodePassage(p),
			tokens: phraseOf(terms, doc.Language),
			terms:  len(terms),
		}
	}
	return encoded, nil
}

func familyOf(info *passage.Info) infer.Family {
	if info.IsEnglish {
		return infer.English
	}
	return infer.Multilingual
}
