package e2e

import (
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	tideQuestion = "When is high tide at Brannock?"
	tideFact     = "High tide at Brannock is at noon."
	laterTide    = "High tide at Brannock is at 14:30."
)

// createCollection makes a collection with files, given as alternating paths and contents.
func (a *apiClient) createCollection(name string, files ...string) {
	a.t.Helper()
	a.request("POST /collections", jsonObject("name", name)).wantStatus(http.StatusCreated)
	for file := range slices.Chunk(files, 2) {
		a.putFile(name+"/files/"+file[0], file[1]).wantStatus(http.StatusCreated)
	}
}

// putFile uploads to a path below /collections/.
func (a *apiClient) putFile(path, content string) response {
	a.t.Helper()
	return a.request("PUT /collections/"+path, content)
}

// ask returns the first claim of a question's result, or else its task's error code.
func (a *apiClient) ask(query string, sources ...string) string {
	a.t.Helper()
	return a.answerOf(a.submit(taskRequest{Query: query, Sources: sources}).ID)
}

// answerOf is ask for a task that has been started.
func (a *apiClient) answerOf(taskID string) string {
	a.t.Helper()
	ended := a.waitForTask(taskID)
	if ended.Error != "" {
		return ended.Error
	}
	r := a.getResult(ended.ResultID)
	a.assertCitations(r)
	return r.Claims[0].Text
}

// multipartBody encodes alternating names and values. A name with a dot is a file's.
func multipartBody(t testing.TB, pairs ...string) (body, contentType string) {
	var out strings.Builder
	form := multipart.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(pair[0], ".") {
			must(t, form.WriteField(pair[0], pair[1]))
			continue
		}
		file, err := form.CreateFormFile("files", pair[0])
		must(t, err)
		_, err = io.WriteString(file, pair[1])
		must(t, err)
	}
	must(t, form.Close())
	return out.String(), form.FormDataContentType()
}

// submitUpload sends multipartBody's pairs to /research/upload.
func (a *apiClient) submitUpload(idempotencyKey string, pairs ...string) response {
	a.t.Helper()
	body, contentType := multipartBody(a.t, pairs...)
	return a.request("POST /research/upload", body, "Content-Type", contentType, "Idempotency-Key", idempotencyKey)
}
