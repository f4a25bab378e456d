package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
)

// CopyID tells this copy of the folders from one on another machine, or at other paths.
func (d *Docs) CopyID() string {
	if len(d.folders) == 0 {
		return ""
	}
	host, _ := os.Hostname() // without one, the paths still tell copies apart
	hash := sha256.New()
	fmt.Fprintln(hash, host)
	for _, f := range d.folders {
		fmt.Fprintln(hash, f.path)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Copy is what a folder holds here.
type Copy struct {
	Folder    string
	Documents int
	SHA256    string // of its documents' names and texts
}

// Copies describes each folder, as it is indexed.
func (d *Docs) Copies(ctx context.Context) ([]Copy, error) {
	var copies []Copy
	for _, f := range d.folders {
		summary := f.summary.Load()
		if summary.sha256.Load() == nil {
			sum, err := f.hashDocuments(ctx)
			if err != nil {
				return nil, err
			}
			summary.sha256.Store(&sum)
		}
		copies = append(copies, Copy{Folder: f.name, Documents: summary.documents, SHA256: *summary.sha256.Load()})
	}
	return copies, nil
}

func (f *folder) hashDocuments(ctx context.Context) (string, error) {
	hash := sha256.New()
	var info []byte
	add := func() bool {
		hash.Write(info)
		return true
	}
	err := f.read(ctx, func(c *conn) error {
		return c.each([]any{&info}, add, `SELECT info FROM documents ORDER BY url`)
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}
