package document

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Fingerprint is the same for two documents that a visitor could not tell apart: by their
// text, by what is hidden, or by where their links lead.
func (d *Document) Fingerprint() string {
	hash := sha256.New()
	_, _ = io.WriteString(hash, d.Text) // a hash cannot fail
	var labels []byte
	for _, block := range d.Blocks {
		labels = append(labels[:0], 0)
		if block.Hidden {
			labels = append(labels, 1)
		}
		for _, link := range block.Links {
			labels = append(labels, link.URL...)
		}
		if block.Entry != nil {
			labels = append(labels, block.Entry.ID...)
		}
		hash.Write(labels)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
