package web

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"krawl/internal/engine/condition"
	"krawl/internal/engine/research"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/service/lookout"
)

func (s *server) lookoutFormRoutes() {
	s.route("GET /ui/lookouts/new", (*request).newLookout)
	s.action("POST /ui/lookouts/new", "address", (*request).startLookout, (*request).showLookoutStart)
	s.route("GET /ui/lookouts/{id}/edit", (*request).editLookout)
	s.action("POST "+lookoutsPath, "save", (*request).submitLookout, (*request).showLookoutForm)
	s.action("POST /ui/lookouts/{id}", "save", (*request).submitLookout, (*request).showLookoutForm)
}

func (r *request) showLookoutStart() error {
	return r.views.lookoutStart.show(r, page{Title: "New lookout", Section: lookoutsPath}, r.form)
}

// newLookout asks what to watch, unless the link names a task or a collection.
func (r *request) newLookout() error {
	var request research.Request
	switch {
	case r.param("task") != "":
		var err error
		request, err = r.watchedRequest(r.param("task"))
		if err != nil {
			return err
		}
	case r.param("collection") != "":
		request.Sources = []string{"docs:" + r.param("collection")}
	case r.param("query") != "":
		request.Query = r.param("query")
	default:
		return r.showLookoutStart()
	}
	r.form.Values = encodeLookout(newSpec(request))
	r.form.Values.Set("task", r.param("task"))
	return r.showLookoutForm()
}

func newSpec(request research.Request) (spec lookout.Spec) {
	spec.Request.Request = request
	spec.Schedule = "daily"
	spec.Notify = "changes"
	return spec
}

// watchedRequest returns the request of a lookout that reads what a task read.
func (r *request) watchedRequest(taskID string) (research.Request, error) {
	request, err := r.Tasks.Request(r.ctx, r.account, taskID)
	if err != nil {
		return request, err
	}
	request.Sources = slices.DeleteFunc(request.Sources, func(name string) bool { return name == research.ToolMemory })
	for _, url := range secret.URLsIn(request.Query) {
		if !slices.Contains(request.URLs, url) {
			request.URLs = append(request.URLs, url)
		}
	}
	task, err := r.Tasks.Get(r.ctx, r.account, taskID)
	if err != nil || len(request.URLs) > 0 || task.ResultID == nil {
		return request, err
	}
	// A follow-up also reads the pages of the answer before it.
	result, err := r.Tasks.Result(r.ctx, r.account, *task.ResultID)
	for _, source := range result.Sources {
		if source.Tool == "url" {
			request.URLs = append(request.URLs, source.URL.String())
		}
	}
	return request, err
}

// startLookout takes addresses or a question, and goes on to the form.
func (r *request) startLookout() error {
	typed := strings.TrimSpace(r.form.Value("address"))
	if typed == "" {
		return apierr.Conflict("Paste a page's address, or type a question.")
	}
	var request research.Request
	words := splitURLs(typed)
	request.URLs = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isWebURL(word) })
	if len(request.URLs) < len(words) {
		request = research.Request{Query: typed, URLs: secret.URLsIn(typed)}
	}
	r.form.Values = encodeLookout(newSpec(request))
	if len(request.URLs) == 0 {
		return r.showLookoutForm()
	}
	if err := r.previewLookout(); !r.form.refuse("preview", err) {
		return err
	}
	return r.showLookoutForm()
}

func (r *request) editLookout() error {
	l, err := r.Lookouts.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	if len(l.URLs) == 0 {
		// "relevant" is then no choice of the user's, and must not apply to the pages that they add.
		l.Watch = ""
	}
	r.form.Values = encodeLookout(l.Spec)
	return r.showLookoutForm()
}

// submitLookout does what the form's button says.
func (r *request) submitLookout() error {
	switch {
	case r.form.Values.Has("test"):
		return r.testDestination()
	case r.form.Values.Has("preview"):
		return r.previewLookout()
	case r.form.Values.Has("add"):
		return r.showLookoutForm()
	}
	spec, err := decodeLookout(r.form)
	if err != nil {
		return err
	}
	if r.id == "" {
		return r.createLookout(spec)
	}
	stored, err := r.Lookouts.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	// The API may have set a tag with a comma, which the input cannot tell from two tags.
	if r.form.Value("tags") == encodeLookout(stored.Spec).Get("tags") {
		spec.Tags = stored.Tags
	}
	edit, err := lookout.SetFields(spec, formFields[lookout.Spec]())
	if err != nil {
		return err
	}
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, edit); err != nil {
		return err
	}
	return r.done(lookoutPath(r.id), didSave)
}

// createLookout keeps the limits on sources of the task, if any, that the form was filled in from.
func (r *request) createLookout(spec lookout.Spec) error {
	if taskID := r.form.Value("task"); taskID != "" {
		request, err := r.Tasks.Request(r.ctx, r.account, taskID)
		if err != nil {
			return err
		}
		spec.SourcePolicy = request.SourcePolicy
	}
	saved, err := r.Lookouts.Create(r.once(), r.account, spec)
	if err != nil {
		return err
	}
	return r.redirect(lookoutPath(saved.ID))
}

func decodeLookout(f *form) (lookout.Spec, error) {
	spec, err := decodeForm[lookout.Spec](f, "")
	read, readErr := decodeReading(f)
	when, whenErr := decodeForm[condition.When](f, "when.")
	spec.Read = read
	spec.When = orNil(when)
	spec.Destinations = decodeDestinations(f)
	if spec.Format == "" && spec.WebhookURL != "" {
		spec.Format = lookout.Format(webhookFormatFor(spec.WebhookURL))
	}
	return spec, errors.Join(err, readErr, whenErr)
}

func encodeLookout(spec lookout.Spec) url.Values {
	values := url.Values{}
	if string(spec.Format) == webhookFormatFor(spec.WebhookURL) {
		spec.Format = ""
	}
	if spec.Watch == "everything" {
		spec.Watch = ""
	}
	encode(values, "", spec)
	encodeReading(values, spec.Reading())
	if spec.When != nil {
		encode(values, "when.", *spec.When)
	}
	encodeDestinations(values, spec.Destinations)
	return values
}

type lookoutFormView struct {
	Form *form
	// Action is where the form goes, and where Cancel leads.
	Action  string
	IsNew   bool
	Sources sourcesView
	Preview *previewView // nil unless it was asked for
	Tested  testOutcome
}

func (r *request) showLookoutForm() error { return r.showLookoutFormWith(lookoutFormView{}) }

func (r *request) showLookoutFormWith(view lookoutFormView) (err error) {
	view.Form = r.form
	view.IsNew = r.id == ""
	view.Action = lookoutsPath
	title := "New lookout"
	if !view.IsNew {
		view.Action = lookoutPath(r.id)
		title = "Edit lookout"
	}
	view.Sources, err = r.sourcesView()
	if err != nil {
		return err
	}
	return r.views.lookoutForm.show(r, page{Title: title, Section: lookoutsPath}, view)
}
