package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"
	"unicode/utf8"

	"krawl/internal/service/collection"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const jsonType = "application/json"

// maxBodyBytes is the limit of the API, MCP and the dashboard.
const maxBodyBytes = 1 << 20

// A client that sends its whole body before it reads would see a broken pipe in place of a 413.
// So the rest of the body is read and discarded, within these limits.
const (
	maxDrainBytes = 256 << 20
	drainTimeout  = 500 * time.Millisecond
)

var errTooLarge = &problem{
	status: http.StatusRequestEntityTooLarge,
	Code:   "too_large",
	Detail: "The body is larger than the limit of 1 MiB; send less.",
}

// hasFiles reports whether a request's body is left for its handler to read.
func hasFiles(r *http.Request) bool {
	switch r.Method {
	case http.MethodPut:
		return filePath.MatchString(r.URL.Path)
	case http.MethodPost:
		return r.URL.Path == importPath || r.URL.Path == uploadPath
	}
	return false
}

// limitBody holds every request to maxBodyBytes, but for those with files. The dashboard limits its own.
func limitBody(next http.Handler) http.Handler {
	limited := http.MaxBytesHandler(next, maxBodyBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hasFiles(r) || isDashboard(r.URL.Path) {
			withFiles := *r
			withFiles.Body = newPatientBody(w, r.Body)
			next.ServeHTTP(w, &withFiles)
		} else {
			limited.ServeHTTP(w, r)
		}

		mayBeTooLarge := r.ContentLength > maxBodyBytes || r.ContentLength < 0
		waitsToSend := r.Header.Get("Expect") != ""
		if mayBeTooLarge && !waitsToSend {
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(drainTimeout))
			_, _ = io.CopyN(io.Discard, r.Body, maxDrainBytes)
		}
	})
}

// patientBody may take longer than the server allows others, as long as it keeps coming.
type patientBody struct {
	io.ReadCloser
	controller *http.ResponseController
	deadline   time.Time
	hasEnded   bool
}

func newPatientBody(w http.ResponseWriter, body io.ReadCloser) *patientBody {
	deadline := time.Now().Add(collection.UploadTimeout)
	return &patientBody{ReadCloser: body, controller: http.NewResponseController(w), deadline: deadline}
}

func (b *patientBody) Read(p []byte) (int, error) {
	const maxSilence = 30 * time.Second
	// After the end, a deadline would cancel the request.
	if !b.hasEnded {
		_ = b.controller.SetReadDeadline(time.Now().Add(min(maxSilence, time.Until(b.deadline))))
	}
	n, err := b.ReadCloser.Read(p)
	b.hasEnded = err != nil
	return n, err
}

// readBody reads a request's body whole. It labels it as JSON whatever it was labelled, because curl -d
// labels it as a form.
func readBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hasFiles(r) {
			next.ServeHTTP(w, r)
			return
		}
		data, rejection := readUTF8(r)
		if rejection != nil {
			rejection.write(w)
			return
		}
		infoOf(r.Context()).body = data
		r.Body = io.NopCloser(bytes.NewReader(data))
		r.Header.Set("Content-Type", jsonType)
		next.ServeHTTP(w, r)
	})
}

func readUTF8(r *http.Request) ([]byte, *problem) {
	if r.ContentLength > maxBodyBytes {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, unreadableBody("The body did not arrive whole; send it again.")
	}
	// A file that was saved on Windows may start with a byte-order mark.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// encoding/json would silently replace the bad bytes.
	if err != nil || !utf8.Valid(data) {
		return nil, unreadableBody("The body is not UTF-8 text; encode the JSON as UTF-8.")
	}
	return data, nil
}

// rejectBatches rejects a JSON-RPC batch, whose calls would count as one request against the rate limit.
func rejectBatches(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bytes.TrimSpace(infoOf(r.Context()).body)
		if bytes.HasPrefix(body, []byte("[")) {
			unreadableBody("The body is a batch; send one message in each request.").write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}
