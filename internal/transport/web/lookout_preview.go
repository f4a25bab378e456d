package web

import (
	"slices"

	"krawl/internal/service/lookout"
	"krawl/internal/text/document"
)

// previewView is what a lookout would watch, and the parts of its first page to choose among.
type previewView struct {
	lookout.Preview
	Picks []pick
	IsCut bool
	Lines int
}

// pick is a checkbox for a part of a page.
type pick struct {
	document.Part
	IsTicked bool
	Picks    []pick
}

func (r *request) previewLookout() error {
	spec, err := decodeLookout(r.form)
	if err != nil {
		return err
	}
	var view previewView
	if r.id == "" {
		view.Preview, err = r.Lookouts.Preview(r.ctx, r.account, spec)
	} else {
		view.Preview, err = r.Lookouts.PreviewEdit(r.ctx, r.account, r.id, spec)
	}
	if err != nil {
		return err
	}
	for _, page := range view.Pages {
		view.Lines += len(page.Facts)
	}
	// Each selector is either a ticked part, or a line of the input.
	typed := slices.Clone(spec.Reading().Select)
	parts := view.Parts()
	view.Picks = picksOf(parts.Items, &typed)
	view.IsCut = parts.IsCut
	r.form.Values["read.select"] = typed
	r.form.Values.Del("pick")
	return r.showLookoutFormWith(lookoutFormView{Preview: &view})
}

// picksOf takes out of selectors those that it has a checkbox for.
func picksOf(parts []document.Part, selectors *[]string) (picks []pick) {
	for _, part := range parts {
		p := pick{Part: part, Picks: picksOf(part.Items, selectors)}
		if at := slices.Index(*selectors, part.Selector); at >= 0 {
			p.IsTicked = true
			*selectors = slices.Delete(*selectors, at, at+1)
		}
		picks = append(picks, p)
	}
	return picks
}

// Picked are the selectors of the parts that were ticked on an earlier preview.
func (v lookoutFormView) Picked() []string { return v.Form.Values["pick"] }
