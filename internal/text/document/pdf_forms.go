package document

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// extractFields returns the filled fields of a form's pages, each under its description or else its name.
func extractFields(engine pdfium.Pdfium, file references.FPDF_DOCUMENT, pages int) ([]Cell, error) {
	kind, err := engine.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: file})
	if err != nil || kind.FormType == enums.FPDF_FORMTYPE_NONE {
		return nil, err
	}
	var cells []Cell
	for index := range pages {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: file, Index: index}}
		form, err := engine.GetForm(&requests.GetForm{Page: page})
		if err != nil {
			return nil, err
		}
		for _, field := range form.Fields {
			cells = appendCell(cells, cmp.Or(field.ToolTip, fieldLabel(field.Name)), fieldValue(field))
		}
		if len(cells) > maxParts {
			return nil, errPDFText
		}
	}
	return cells, nil
}

var fieldIndex = regexp.MustCompile(`\[\d+\]`)

// fieldLabel turns a name such as form[0].business_name[0] into "business name".
func fieldLabel(name string) string {
	name = fieldIndex.ReplaceAllString(name[strings.LastIndex(name, ".")+1:], "")
	return strings.ReplaceAll(wordStart.ReplaceAllString(name, "$1 $2"), "_", " ")
}

func fieldValue(field responses.FormField) string {
	switch {
	case field.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX && field.IsChecked != nil && *field.IsChecked:
		return "checked"
	case field.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX:
		return "not checked"
	case len(field.Values) > 0:
		return strings.Join(field.Values, ", ")
	case field.Value != nil && field.Type != enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON:
		return *field.Value
	}
	return ""
}
