// Package httpheader checks the headers that a client has Krawl send.
package httpheader

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"
)

const (
	maxHeaders = 20
	maxBytes   = 8 << 10
)

// ofHTTP are set by HTTP itself.
var ofHTTP = []string{
	"Connection", "Content-Encoding", "Content-Length", "Expect", "Host", "Keep-Alive",
	"Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

// Check returns headers under their canonical names. isReserved picks those that the caller sets itself.
// Its errors are shown to the client, and never repeat a value.
func Check(headers map[string]string, isReserved func(name string) bool) (map[string]string, error) {
	if len(headers) > maxHeaders {
		return nil, fmt.Errorf("there are %d headers, and the limit is %d", len(headers), maxHeaders)
	}
	checked := map[string]string{}
	size := 0
	for _, given := range slices.Sorted(maps.Keys(headers)) {
		name := http.CanonicalHeaderKey(given)
		value := headers[given]
		size += len(name) + len(value)
		_, repeated := checked[name]
		switch {
		case size > maxBytes:
			return nil, fmt.Errorf("the headers are larger than the limit of %d bytes in all", maxBytes)
		case !httpguts.ValidHeaderFieldName(name):
			return nil, fmt.Errorf("%q is not a header's name; use letters, digits and hyphens", given)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, fmt.Errorf("the value of %s holds a line break or another control character; remove it", name)
		case slices.Contains(ofHTTP, name) || isReserved(name):
			return nil, fmt.Errorf("%s is set by Krawl and cannot be overridden; leave it out", name)
		case repeated:
			return nil, fmt.Errorf("%s is given twice; header names ignore letter case", name)
		}
		checked[name] = value
	}
	return checked, nil
}
