package api

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/fields"
	"krawl/internal/platform/textutil"
	"krawl/internal/service/collection"
	"krawl/internal/service/run"
)

const (
	uploadPath = "/research/upload"
	formType   = "multipart/form-data"
)

func (s *server) uploadRoutes() {
	handle(s, operation{
		id:          "start-upload",
		pattern:     "POST " + uploadPath,
		summary:     "Start a task that reads only the files sent with it",
		description: "A field that is not text, such as `metadata`, is given as JSON.",
		status:      http.StatusAccepted,
		idempotent:  true,
		consumes:    formType,
	}, s.startUpload)
}

func (s *server) startUpload(ctx context.Context, account string, in *rawBody) (*startResearchOutput, error) {
	form, err := in.request.MultipartReader()
	if err != nil {
		return nil, unreadableBody("The body must be multipart/form-data, as curl -F sends it.")
	}
	attachment := s.Collections.NewAttachment(account)
	defer attachment.Close(ctx)
	values, err := collection.ReadForm(form, func(name string, body io.Reader) error {
		return attachment.Add(ctx, name, body)
	})
	if err != nil {
		return nil, err
	}
	if len(attachment.Files()) == 0 {
		return nil, apierr.Invalid("files", "there is none; send each with its name, as curl -F files=@report.pdf does")
	}
	request, err := decodeUploadForm(values)
	if err != nil {
		return nil, err
	}

	// A retry has another boundary, and is the same request all the same.
	if key := infoOf(ctx).idempotencyKey; key != nil {
		key.Body = []byte(values.Encode())
		for _, file := range attachment.Files() {
			key.Body = fmt.Appendf(key.Body, "\n%s %s", file.SHA256, file.Path)
		}
	}
	request.Files = attachment
	return s.startResearch(ctx, account, &jsonBody[run.TaskRequest]{Body: request})
}

func decodeUploadForm(values url.Values) (request run.TaskRequest, err error) {
	known := fields.Of[run.TaskRequest]()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		at := slices.Index(fields.Names(known), name)
		if at < 0 {
			return request, apierr.Invalid(
				textutil.Short(name, 40),
				"this field is unknown; check its spelling, or leave it out",
			)
		}
		for _, text := range values[name] {
			if err := known[at].Set(&request, text); err != nil {
				return request, apierr.Invalid(name, "%s", err)
			}
		}
	}
	return request, nil
}
