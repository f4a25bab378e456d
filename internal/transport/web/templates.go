package web

import (
	"embed"
	"errors"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jba/templatecheck"

	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

//go:embed pages parts
var templateFiles embed.FS

// views are the pages, and the fragments that scripts ask for.
type views struct {
	layout, content view[layoutView]
	passage         view[passageView]

	account      view[accountView]
	collection   view[collectionView]
	collections  view[collectionsView]
	conversation view[conversationView]
	deliveries   view[deliveriesView]
	delivery     view[deliveryView]
	endpoint     view[endpointView]
	endpointForm view[endpointFormView]
	endpoints    view[endpointsView]
	home         view[homeView]
	importing    view[importView]
	lookout      view[lookoutView]
	lookoutForm  view[lookoutFormView]
	lookoutStart view[*form]
	lookouts     view[lookoutsView]
	problem      view[problemView]
	run          view[runView]
	runs         view[runsView]
	signIn       view[*form]
	source       view[sourceView]
	tasks        view[tasksView]
}

// parseViews panics at an error. The files are part of the binary, so such a binary does not start at all.
func parseViews(clock func() time.Time) (v views) {
	all := template.Must(template.New("").Funcs(templateFuncs(clock)).ParseFS(templateFiles, "pages/*", "parts/*"))
	checked := []*template.Template{
		v.layout.load(all, "layout.html"),
		v.content.load(all, "content"),
		v.passage.load(all, "passage"),
		v.account.load(all, "account.html"),
		v.collection.load(all, "collection.html"),
		v.collections.load(all, "collections.html"),
		v.conversation.load(all, "conversation.html"),
		v.deliveries.load(all, "deliveries.html"),
		v.delivery.load(all, "delivery.html"),
		v.endpoint.load(all, "endpoint.html"),
		v.endpointForm.load(all, "endpoint_form.html"),
		v.endpoints.load(all, "endpoints.html"),
		v.home.load(all, "home.html"),
		v.importing.load(all, "import.html"),
		v.lookout.load(all, "lookout.html"),
		v.lookoutForm.load(all, "lookout_form.html"),
		v.lookoutStart.load(all, "lookout_start.html"),
		v.lookouts.load(all, "lookouts.html"),
		v.problem.load(all, "problem.html"),
		v.run.load(all, "run.html"),
		v.runs.load(all, "runs.html"),
		v.signIn.load(all, "signin.html"),
		v.source.load(all, "source.html"),
		v.tasks.load(all, "tasks.html"),
	}
	for _, t := range checked {
		// A template's markup is analysed at its first use. Other errors are those of having no data.
		if err := t.Execute(io.Discard, nil); errors.As(err, new(*template.Error)) {
			panic(err)
		}
	}
	return v
}

// load checks every field, method and function that a template names, in all its branches.
func (v *view[T]) load(all *template.Template, name string) *template.Template {
	var data T
	v.template = all.Lookup(name)
	if err := templatecheck.CheckHTML(v.template, data); err != nil {
		panic(err)
	}
	return v.template
}

// templateFuncs are what the templates may call.
func templateFuncs(clock func() time.Time) template.FuncMap {
	return template.FuncMap{
		"ago":     func(at timeutil.Time) string { return relativeTime(at.Std(), clock()) },
		"inZone":  inZone,
		"short":   textutil.Short,
		"count":   textutil.Count,
		"size":    func(bytes int) string { return humanize.IBytes(uint64(bytes)) },
		"join":    strings.Join,
		"plain":   plainSentence,
		"isWeb":   isWebURL,
		"bare":    bareURL,
		"hint":    withHint,
		"example": withExample,
		"choice":  withChoice,
		"kind":    withKind,
		"needed":  required,

		"collectionPath": collectionPath,
	}
}

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

// bareURL leaves out what every address has.
func bareURL(url string) string {
	for _, prefix := range []string{"https://", "http://", "www.", "mailto:"} {
		url = strings.TrimPrefix(url, prefix)
	}
	return textutil.Short(strings.TrimSuffix(url, "/"), 120)
}
