package watchlist

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// readOPML makes a lookout of each feed, with the folders above it as its tags.
func (l *list) readOPML(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false // many have a bare & in a URL
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var folders []string // of the open elements; "" for one that is none
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || len(folders) > maxEntries {
			line, _ := decoder.InputPos()
			return fmt.Errorf("its XML is damaged or cut short at line %d", line)
		}
		switch element := token.(type) {
		case xml.EndElement:
			folders = folders[:len(folders)-1]
		case xml.StartElement:
			if len(folders) == 0 && !strings.EqualFold(element.Name.Local, "opml") {
				return errUnknown
			}
			folder, err := l.addOutline(element, folders)
			if err != nil {
				return err
			}
			folders = append(folders, folder)
		}
	}
}

// addOutline returns the element's name if it is a folder.
func (l *list) addOutline(element xml.StartElement, folders []string) (folder string, err error) {
	values := map[string]string{}
	for _, attribute := range element.Attr {
		values[strings.ToLower(attribute.Name.Local)] = attribute.Value
	}
	name := cmp.Or(values["title"], values["text"])
	url := cmp.Or(values["xmlurl"], values["url"], values["htmlurl"])
	if url == "" {
		return name, nil
	}
	w := newWatch(url, name)
	w.Spec.Tags = slices.Compact(withoutBlanks(folders))
	return "", l.add(w)
}
