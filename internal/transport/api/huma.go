package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"krawl/internal/platform/fields"
)

// missingFieldPrefix starts huma's message for a required field, and is followed by the field's name.
const missingFieldPrefix = "missing field "

// huma has these settings only as globals.
func init() {
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true
	huma.NewError = newHumaError
	validation.MsgUnexpectedProperty = "this field is unknown; check its spelling, or leave it out"
	validation.MsgExpectedRFC3339DateTime = "it must be a time such as 2025-01-15T10:05:32Z"
	validation.MsgExpectedRequiredProperty = missingFieldPrefix + "%s"
}

func humaConfig() huma.Config {
	config := huma.DefaultConfig("Krawl", "1") // the API's version, which releases share
	// huma would serve documents of its own, and add a $schema link to every response.
	config.OpenAPIPath = ""
	config.DocsPath = ""
	config.SchemasPath = ""
	config.CreateHooks = nil

	config.Components.Schemas = newSchemaRegistry()
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: decodeBody}
	config.Formats = map[string]huma.Format{jsonType: format, "json": format}
	return config
}

// decodeBody is json.Unmarshal without Go's names in its errors. A field that has passed its schema fails here
// only if it is an integer that is too large, or is written like 5.0.
func decodeBody(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && typeErr.Field != "" {
		return fmt.Errorf("%s must be a small whole number, with no decimal point", fields.PathOf(typeErr))
	}
	return err
}

// newHumaError replaces huma's errors, which would echo the request's values.
func newHumaError(status int, _ string, causes ...error) huma.StatusError {
	var errs []fieldError
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			errs = append(errs, newFieldError(detail))
		}
	}
	switch {
	case status == http.StatusBadRequest && len(errs) > 0:
		return unreadableBody("The body is not valid JSON: %s.", errs[0].Message)
	case status == http.StatusBadRequest:
		return unreadableBody("The request has no body; send a JSON object.")
	case len(errs) > 0:
		return invalidRequest(errs...)
	}
	return errInternal
}

func newFieldError(detail *huma.ErrorDetail) fieldError {
	// huma locates a missing field at the object that lacks it.
	if name, ok := strings.CutPrefix(detail.Message, missingFieldPrefix); ok {
		return fieldError{Location: detail.Location + "." + name, Message: "this field is required"}
	}
	// These two name no remedy, and huma has no setting for them.
	if detail.Message == "invalid float" || detail.Message == "invalid integer" {
		return fieldError{Location: detail.Location, Message: "it must be a plain number, such as 30"}
	}
	return fieldError{Location: detail.Location, Message: detail.Message}
}
