package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
)

const (
	maxFormBytes = 1 << 20
	// fragmentHeader names the part of a page that a script wants alone.
	fragmentHeader = "Krawl-Fragment"
)

// request is one request to the dashboard. The handlers are its methods.
type request struct {
	*server
	w    http.ResponseWriter
	http *http.Request
	ctx  context.Context
	id   string // the {id} in its path
	// form is what was posted, and what is wrong with it.
	form *form

	// These are set by authenticate.
	account string
	// sessionToken is "" unless a session's cookie, and not a key, gave the account.
	sessionToken string
}

func (s *server) newRequest(w http.ResponseWriter, r *http.Request) *request {
	f := &form{Values: url.Values{}, Once: rand.Text()}
	return &request{server: s, w: w, http: r, ctx: r.Context(), id: r.PathValue("id"), form: f}
}

func (r *request) isPost() bool { return r.http.Method == http.MethodPost }

func (r *request) hasFiles() bool {
	return r.isPost() && strings.HasPrefix(r.http.Header.Get("Content-Type"), "multipart/form-data")
}

// readFields reads a posted form. One with files is left to readFiles, which waits for an account.
func (r *request) readFields() error {
	if !r.isPost() || r.hasFiles() {
		return nil
	}
	r.http.Body = http.MaxBytesReader(r.w, r.http.Body, maxFormBytes)
	if err := r.http.ParseForm(); err != nil {
		return apierr.New(apierr.KindUnreadable, "The form did not arrive whole, or is larger than the limit of 1 MiB.")
	}
	r.form.Values = r.http.PostForm
	return nil
}

// readFiles calls add for each file of a form as it arrives. Templates put the other fields first, so
// those are kept if a file is refused.
func (r *request) readFiles(add func(name string, body io.Reader) error) error {
	if r.form.Values.Has(filesLostField) {
		return apierr.Invalid("files", "you had been signed out, so choose the files again")
	}
	if !r.hasFiles() {
		return nil
	}
	parts, err := r.http.MultipartReader()
	if err != nil {
		return apierr.New(apierr.KindUnreadable, "The form did not arrive whole.")
	}
	r.form.Values, err = collection.ReadForm(parts, add)
	return err
}

// once returns a context in which a form that is sent twice, as by a double click, makes one thing.
// more is whatever else tells this action from another.
func (r *request) once(more ...string) context.Context {
	if r.form.Values.Get("once") == "" {
		return r.ctx
	}
	key := sha256.Sum256(fmt.Append(nil, r.form.Values.Encode(), more))
	return store.WithIdempotencyKey(r.ctx,
		&store.IdempotencyKey{Account: r.account, Route: r.http.URL.Path, Key: fmt.Sprintf("%x", key)})
}

// param returns a parameter of the query string.
func (r *request) param(name string) string { return r.http.URL.Query().Get(name) }

// dashboardURL matches what a form or a link may ask to be led on to.
var dashboardURL = regexp.MustCompile(`^/(ui/[\w%.~+/-]+)?(\?[^#\s]*)?$`)

// redirect always returns nil, so that a handler can end with it.
func (r *request) redirect(to string) error {
	http.Redirect(r.w, r.http, to, http.StatusSeeOther)
	return nil
}

// done leads to a page that says what was done: to the one that the form names as "back", or else to path.
func (r *request) done(path string, did notice, count ...int) error {
	if back := r.form.Values.Get("back"); dashboardURL.MatchString(back) {
		path = back
	}
	path, rawQuery, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(rawQuery) // what cannot be read is left out
	query.Set("did", did.name)
	for _, n := range count {
		query.Set("n", strconv.Itoa(n))
	}
	return r.redirect(path + "?" + query.Encode())
}
