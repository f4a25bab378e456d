package fetch

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"krawl/internal/text/document"
)

const (
	maxSitemaps = 100
	// maxSitemapBytes is the protocol's limit for one file, unpacked.
	maxSitemapBytes = 50 << 20
)

var (
	errNotSitemap = errors.New("no sitemap was found at the URL, in the site's robots.txt or at /sitemap.xml")
	errNoPages    = errors.New("the sitemap lists no page of its site")
	sitemapLine   = regexp.MustCompile(`(?im)^\s*sitemap\s*:\s*(\S+)`)
)

// ReadSitemap calls found for each page in the sitemap at a URL, or else in those of its site, if it is under
// that URL's folder. Pages of other origins are left out. After an error, found may have had only some of them.
func (r *Reader) ReadSitemap(ctx context.Context, rawURL string, headers Headers, found func(page string)) error {
	w := sitemapWalk{reader: r, headers: headers, found: found, origins: []string{OriginOf(rawURL)}}
	err := w.read(ctx, rawURL)
	if errors.Is(err, errNotSitemap) {
		err = w.readThoseOfSite(ctx, rawURL)
	}
	if err == nil && w.pages == 0 {
		return errNoPages
	}
	return err
}

type sitemapWalk struct {
	reader  *Reader
	headers Headers
	found   func(page string)
	// origins are the URL's own, and that to which it redirects.
	origins []string
	folder  string // that the pages' paths must start with
	files   []string
	pages   int
}

func (w *sitemapWalk) readThoseOfSite(ctx context.Context, rawURL string) error {
	site, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil {
		return errNotSitemap
	}
	w.folder = FolderOf(site.Path)
	var named []string
	if robots, err := w.download(ctx, site.ResolveReference(&url.URL{Path: robotsPath}).String()); err == nil {
		for _, line := range sitemapLine.FindAllSubmatch(robots.Body, maxSitemaps) {
			if file, err := site.Parse(string(line[1])); err == nil {
				named = append(named, file.String())
			}
		}
	}
	if len(named) > 0 {
		return w.readAll(ctx, named)
	}
	for _, path := range slices.Compact([]string{w.folder + "sitemap.xml", "/sitemap.xml"}) {
		err = w.read(ctx, site.ResolveReference(&url.URL{Path: path}).String())
		if status, ok := errors.AsType[*StatusError](err); ok && status.Code < 500 {
			err = errNotSitemap
		}
		if !errors.Is(err, errNotSitemap) {
			break
		}
	}
	return err
}

// FolderOf returns the folder of a URL's path, with its last slash. A last part with no dot in it is a folder.
func FolderOf(path string) string {
	last := strings.LastIndexByte(path, '/')
	if strings.Contains(path[last+1:], ".") {
		return path[:last+1]
	}
	return strings.TrimSuffix(path, "/") + "/"
}

// readAll goes on after a file that fails, and returns the first error.
func (w *sitemapWalk) readAll(ctx context.Context, files []string) (first error) {
	for _, file := range files {
		if slices.Contains(w.files, file) {
			continue
		}
		if len(w.files) >= maxSitemaps {
			return fmt.Errorf("the site has more than %d sitemaps; give the URL of the one that matters", maxSitemaps)
		}
		if err := w.read(ctx, file); err != nil && first == nil {
			first = fmt.Errorf("one of the site's sitemaps could not be read: %s", err.Error())
		}
	}
	return first
}

func (w *sitemapWalk) download(ctx context.Context, file string) (*Page, error) {
	ctx, deadline := withPausableDeadline(ctx, w.reader.timeout)
	defer deadline.stop()
	var permit document.Permit
	defer permit.Release()
	return newVisit(w.reader, deadline, Options{Permit: &permit, Headers: w.headers}).download(ctx, file, Validators{})
}

func (w *sitemapWalk) read(ctx context.Context, file string) error {
	w.files = append(w.files, file)
	page, err := w.download(ctx, file)
	if err != nil {
		return err
	}
	if len(w.files) == 1 {
		w.origins = append(w.origins, OriginOf(page.URL))
	}
	var content io.Reader = bytes.NewReader(page.Body)
	if unpacked, err := gzip.NewReader(bytes.NewReader(page.Body)); err == nil {
		content = unpacked
	}
	buffered := bufio.NewReader(io.LimitReader(content, maxSitemapBytes))
	if start, _ := buffered.Peek(len("http")); string(start) == "http" {
		return w.readLines(buffered)
	}
	nested, err := w.readXML(buffered)
	if err != nil {
		return err
	}
	return w.readAll(ctx, nested)
}

func (w *sitemapWalk) readLines(content io.Reader) error {
	lines := bufio.NewScanner(content)
	for lines.Scan() {
		w.addPage(lines.Text())
	}
	return lines.Err()
}

// readXML returns the sitemaps that an index lists.
func (w *sitemapWalk) readXML(content io.Reader) (nested []string, err error) {
	decoder := xml.NewDecoder(content)
	decoder.Strict = false // many have a bare & in a URL
	decoder.CharsetReader = charset.NewReaderLabel
	isSitemap := false
	for {
		token, err := decoder.Token()
		switch {
		case err != nil && !isSitemap:
			return nil, errNotSitemap
		case errors.Is(err, io.EOF):
			return nested, nil
		case err != nil:
			return nil, errors.New("the sitemap is damaged, cut short, or larger than 50 MiB")
		}
		element, isStart := token.(xml.StartElement)
		if !isStart {
			continue
		}
		if !isSitemap {
			isSitemap = element.Name.Local == "urlset" || element.Name.Local == "sitemapindex"
			if !isSitemap {
				return nil, errNotSitemap
			}
			continue
		}
		var entry struct {
			Location string `xml:"loc"`
		}
		_ = decoder.DecodeElement(&entry, &element) // the next token has the same error
		if element.Name.Local == "url" {
			w.addPage(entry.Location)
		} else if element.Name.Local == "sitemap" && len(nested) <= maxSitemaps {
			nested = append(nested, strings.TrimSpace(entry.Location))
		}
	}
}

func (w *sitemapWalk) addPage(location string) {
	location, _, _ = strings.Cut(strings.TrimSpace(location), "#")
	u, err := url.Parse(location)
	if err == nil && slices.Contains(w.origins, OriginOf(location)) && strings.HasPrefix(u.Path+"/", w.folder) {
		w.pages++
		w.found(location)
	}
}
