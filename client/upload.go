package client

import (
	"bytes"
	"context"
	"encoding/json"
	"mime/multipart"
	"net/http"
)

// NamedFile is a file that is sent with a question.
type NamedFile struct {
	Name    string
	Content []byte
}

// Form is a body that [Client.Do] sends as multipart/form-data. Fields is a struct, named as its JSON is.
type Form struct {
	Fields any
	Files  []NamedFile
}

// SubmitWithFiles starts a task that reads only these files.
func (c *Client) SubmitWithFiles(ctx context.Context, request Request, files ...NamedFile) (*Task, error) {
	return call[Task](ctx, c, http.MethodPost, "/research/upload", Form{Fields: request, Files: files})
}

func (f Form) encode(body *bytes.Buffer) (contentType string, err error) {
	encoded, err := json.Marshal(f.Fields)
	if err != nil {
		return "", err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return "", err
	}
	// Writing to memory cannot fail.
	form := multipart.NewWriter(body)
	for name, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		_ = form.WriteField(name, text)
	}
	for _, file := range f.Files {
		part, _ := form.CreateFormFile("files", file.Name)
		_, _ = part.Write(file.Content)
	}
	return form.FormDataContentType(), form.Close()
}
