package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"krawl/internal/engine/change"
	"krawl/internal/engine/report"
	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
	"krawl/internal/service/run"
)

// changesPerPage is how many of a run's changes its own page shows at a time.
const changesPerPage = 200

func (s *server) resultRoutes() {
	s.route("GET /ui/results/{id}", (*request).showResult)
	s.action("GET /ui/results/{id}/download/{format}", "download", (*request).downloadResult, (*request).showResult)
	s.route("GET /ui/results/{id}/sources/{n}", (*request).showSource)
	s.route("GET /ui/results/{id}/sources/{n}/screenshot", (*request).showScreenshot)
}

func resultPath(id string) string { return "/ui/results/" + id }

type reportView struct {
	run.Result
	Form    *form
	Body    template.HTML
	Passage *passageView // of its first citation
	Fields  []structuredField
}

// structuredField is a field of a result's structured, with links to the claims that it rests on.
type structuredField struct {
	report.Basis
	Citations []citationLink
}

type citationLink struct {
	Source int
	URL    string
}

func (r *request) reportView(result run.Result) (*reportView, error) {
	body, err := result.HTMLBody(func(ref report.Reference) string { return citationURL(result.ID, ref) })
	if err != nil {
		return nil, fmt.Errorf("rendering result %s: %w", result.ID, err)
	}
	view := &reportView{Result: result, Form: r.form, Body: template.HTML(body)}
	firstCitation := func(claim int) report.Reference {
		return report.Reference{Source: result.Claims[claim].Citations[0].Source, For: report.ForClaim, Index: claim}
	}
	for _, basis := range result.Basis {
		field := structuredField{Basis: basis}
		for _, claim := range basis.Claims {
			ref := firstCitation(claim)
			field.Citations = append(field.Citations, citationLink{Source: ref.Source, URL: citationURL(result.ID, ref)})
		}
		view.Fields = append(view.Fields, field)
	}
	if len(result.Claims) == 0 {
		return view, nil
	}
	cited, err := r.loadCited(result, firstCitation(0))
	view.Passage = new(cited.passage())
	return view, err
}

// StructuredJSON is the result's structured, or "".
func (v *reportView) StructuredJSON() string {
	if string(v.Structured) == "null" {
		return ""
	}
	return formatPayload(v.Structured)
}

// runView is the result of a lookout's run.
type runView struct {
	Report     *reportView
	Title      string
	Found      changedRun
	Pager      pager
	Steps      []research.Step
	Deliveries []deliveryRow
}

func (r *request) showResult() error {
	result, err := r.Tasks.Result(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	if r.param("format") == "text" {
		return r.sendFile("", plainText, strings.NewReader(result.Markdown))
	}
	if result.LookoutID != "" {
		return r.showRun(result)
	}
	task, err := r.Tasks.Get(r.ctx, r.account, result.TaskID)
	if err != nil {
		return err
	}
	return r.showConversation(task)
}

func (r *request) showRun(result run.Result) (err error) {
	l := r.listing(resultPath(result.ID))
	rest := result.Changes[min(l.paging().Offset, len(result.Changes)):]
	shown := store.Page[change.Change]{Items: rest[:min(len(rest), changesPerPage)], HasMore: len(rest) > changesPerPage}
	view := runView{
		Title: cmp.Or(r.lookoutTitle(result.LookoutID), result.Query),
		Found: r.changesOf(result, shown.Items, l.URL()),
		Pager: newList(l, shown, nil).Pager,
	}
	view.Report, err = r.reportView(result)
	if err != nil {
		return err
	}
	view.Steps, err = r.Tasks.Steps(r.ctx, r.account, result.RunID)
	if err != nil {
		return err
	}
	view.Deliveries, err = r.latestDeliveries(delivery.Filter{TaskID: result.RunID})
	if err != nil {
		return err
	}
	return r.views.run.show(r, page{Title: view.Title, Section: lookoutsPath}, view)
}

func (r *request) downloadResult() error {
	format := r.http.PathValue("format")
	file, err := r.Exports.Export(r.ctx, r.account, r.id, format)
	if err != nil {
		return err
	}
	name := "krawl-" + r.id + "." + strings.Replace(format, "markdown", "md", 1)
	return r.sendFile(name, file.ContentType, bytes.NewReader(file.Data))
}

// sourceNumber is 0, which no source has, for a path with other text.
func (r *request) sourceNumber() int {
	n, _ := strconv.Atoi(r.http.PathValue("n"))
	return n
}

func (r *request) showScreenshot() error {
	png, err := r.Tasks.Screenshot(r.ctx, r.account, r.id, r.sourceNumber())
	if err != nil {
		return err
	}
	return r.sendFile("", "image/png", bytes.NewReader(png))
}
