package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// maxUnpacked bounds the XML that is read of one office file.
const maxUnpacked = 4 * MaxBytes

var (
	errOfficeDamaged = errors.New("the office file is damaged or cut short")
	errOfficeLarge   = fmt.Errorf("the office file unpacks to more than the limit of %d MiB", maxUnpacked>>20)
)

// sniffOffice returns a function that recognises a zip file by a part that it has.
// One that is declared to be of the format and does not open is taken too, so that its error names the cause.
func sniffOffice(part string) func(*input, bool) bool {
	return func(in *input, declared bool) bool {
		if !isZip(in.data) {
			return false
		}
		file, err := openOffice(in.file)
		if err != nil {
			return declared
		}
		return file.has(part)
	}
}

func isZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// officeFile is a zip file of XML parts.
type officeFile struct {
	archive  *zip.Reader
	unpacked int // bytes so far
}

func openOffice(file *io.SectionReader) (*officeFile, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errOfficeDamaged
	}
	return &officeFile{archive: archive}, nil
}

func (f *officeFile) has(part string) bool {
	return slices.ContainsFunc(f.archive.File, func(file *zip.File) bool { return file.Name == part })
}

// part parses one of the file's parts. One that the file lacks is an empty element.
func (f *officeFile) part(name string) (*xmlNode, error) {
	file, err := f.archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return &xmlNode{}, nil
	}
	if err != nil {
		return nil, errOfficeDamaged
	}
	defer file.Close()
	var text strings.Builder
	size, err := io.Copy(&text, io.LimitReader(file, int64(maxUnpacked-f.unpacked+1)))
	f.unpacked += int(size)
	switch {
	case err != nil:
		return nil, errOfficeDamaged
	case f.unpacked > maxUnpacked:
		return nil, errOfficeLarge
	}
	root, err := parseXML(xmlDeclaration.ReplaceAllString(strings.TrimPrefix(text.String(), "\ufeff"), ""))
	if err != nil && !errors.Is(err, errTooManyParts) && !errors.Is(err, errTooDeep) {
		return nil, errOfficeDamaged
	}
	return root, err
}

// attr returns an attribute's value, whatever its namespace.
func (n *xmlNode) attr(name string) string {
	for _, a := range n.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// count returns an attribute that is a number of rows or columns, or else 1.
func (n *xmlNode) count(name string) int {
	count, err := strconv.Atoi(n.attr(name))
	if err != nil {
		return 1
	}
	return max(count, 1)
}

// child returns the element at a path of names below n. One that is missing is an empty element.
func (n *xmlNode) child(path ...string) *xmlNode {
	for _, name := range path {
		i := slices.IndexFunc(n.children, func(child *xmlNode) bool { return child.name == name })
		if i < 0 {
			return &xmlNode{}
		}
		n = n.children[i]
	}
	return n
}

func (n *xmlNode) exists() bool { return n.name != "" }

// all returns the outermost elements below n that have a name.
func (n *xmlNode) all(name string) []*xmlNode { return n.appendAll(nil, name) }

func (n *xmlNode) appendAll(found []*xmlNode, name string) []*xmlNode {
	for _, child := range n.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = child.appendAll(found, name)
		}
	}
	return found
}

// addTable adds a table. Its header is found as a sheet's is, since few writers mark one.
func addTable(b *builder, rows [][]string) {
	isLayout := !slices.ContainsFunc(rows, func(row []string) bool { return len(row) > 1 })
	for _, row := range rows {
		if isLayout && len(row) > 0 {
			b.add(Paragraph, row[0])
		}
	}
	if !isLayout {
		outline := b.outline
		addGrid(b, rows)
		b.outline = outline
	}
}
