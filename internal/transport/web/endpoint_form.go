package web

import (
	"errors"
	"maps"
	"slices"

	"krawl/internal/platform/secret"
	"krawl/internal/service/delivery"
)

type endpointForm struct {
	Name      string  `json:"name"`
	URL       string  `json:"url"`
	RateLimit float64 `json:"rate_limit"`
}

func (r *request) createEndpoint() error {
	form, err := decodeForm[endpointForm](r.form, "")
	if err != nil {
		return err
	}
	endpoint, err := r.Deliveries.Register(r.once(), r.account, delivery.Registration{URL: form.URL, Name: form.Name})
	if err != nil {
		return err
	}
	return r.done(endpointPath(endpoint.ID)+"?show=secret", didRegister)
}

type endpointFormView struct {
	Form *form
	Path string
}

func (r *request) showEndpointForm() error {
	view := endpointFormView{Form: r.form, Path: endpointPath(r.id)}
	return r.views.endpointForm.show(r, page{Title: "Edit endpoint", Section: endpointsPath}, view)
}

// storedEndpoint returns an endpoint as its form first shows it.
func (r *request) storedEndpoint() (form endpointForm, headers map[string]string, err error) {
	endpoint, err := r.Deliveries.Endpoint(r.ctx, r.account, r.id)
	if err != nil {
		return form, nil, err
	}
	if endpoint.Name != nil {
		form.Name = *endpoint.Name
	}
	if endpoint.RateLimit != nil {
		form.RateLimit = *endpoint.RateLimit
	}
	headers = map[string]string{}
	for _, name := range endpoint.HeaderNames {
		headers[name] = secret.Placeholder
	}
	form.URL, err = r.Deliveries.TypedURL(r.ctx, r.account, r.id)
	return form, headers, err
}

func (r *request) editEndpoint() error {
	stored, headers, err := r.storedEndpoint()
	if err != nil {
		return err
	}
	encode(r.form.Values, "", stored)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		r.form.Values.Add("headers", name+": "+headers[name])
	}
	return r.showEndpointForm()
}

func (r *request) saveEndpoint() error {
	stored, storedHeaders, err := r.storedEndpoint()
	if err != nil {
		return err
	}
	form, err := decodeForm[endpointForm](r.form, "")
	headers, headersErr := decodeHeaders(r.form, "headers")
	if err := errors.Join(err, headersErr); err != nil {
		return err
	}
	// A form sends all its inputs, but an edit with a URL is a move, and one with headers retries what waits.
	edit := delivery.Edit{Name: &form.Name, RateLimit: &form.RateLimit, Exact: true}
	if form.URL != stored.URL {
		edit.URL = &form.URL
	}
	if !maps.Equal(headers, storedHeaders) {
		edit.Headers = &headers
	}
	if _, err := r.Deliveries.Update(r.ctx, r.account, r.id, edit); err != nil {
		return err
	}
	return r.done(endpointPath(r.id), didSave)
}
