package web

import (
	"errors"
	"io"
	"slices"
	"strings"

	"krawl/internal/engine/research"
	"krawl/internal/service/run"
)

const tasksPath = "/ui/tasks"

func (s *server) taskRoutes() {
	s.route("GET "+tasksPath, (*request).listTasks)
	s.action("POST "+tasksPath, "query", (*request).createTask, (*request).listTasks)
	s.route("GET /ui/tasks/{id}", (*request).showTask)
	s.action("POST /ui/tasks/{id}", "query", (*request).createTask, (*request).showTask)
	s.action("POST /ui/tasks/{id}/cancel", "cancel", (*request).cancelTask, (*request).showTask)
}

func taskPath(id string) string { return tasksPath + "/" + id }

// sourcesView is the inputs that say where to search.
type sourcesView struct {
	Form    *form
	Choices []choice
	// Default says what is searched if nothing is chosen.
	Default string
}

func (r *request) sourcesView(extra ...choice) (sourcesView, error) {
	names, err := r.Collections.Names(r.ctx, r.account)
	if err != nil {
		return sourcesView{}, err
	}
	defaults, err := r.Sources(r.ctx, r.account)
	searched := strings.ReplaceAll(strings.Join(defaults, ", "), "docs", "all collections")
	view := sourcesView{Form: r.form, Default: searched}
	for _, name := range names {
		view.Choices = append(view.Choices, choice{Value: "docs:" + name, Label: name})
	}
	view.Choices = append(view.Choices, extra...)
	return view, err
}

// Others is the input for the sources that have no checkbox.
func (v sourcesView) Others() field {
	f := v.Form.Field("sources", "Other sources")
	f.Value = strings.Join(v.others(), ", ")
	return f
}

// UsesOthers reports whether that input has a value or a problem.
func (v sourcesView) UsesOthers() bool {
	hasProblem := slices.ContainsFunc(v.Form.problems, func(p problem) bool { return p.control == "sources" })
	return hasProblem || len(v.others()) > 0
}

func (v sourcesView) others() []string {
	return slices.DeleteFunc(slices.Clone(v.Form.Values["sources"]), func(source string) bool {
		return source == "" || slices.ContainsFunc(v.Choices, func(c choice) bool { return c.Value == source })
	})
}

// askView is the box for a question.
type askView struct {
	sourcesView
	Action, Label string
}

func (r *request) askView(action, label string) (askView, error) {
	sources, err := r.sourcesView(choice{Value: research.ToolMemory, Label: "Earlier reports"})
	return askView{sourcesView: sources, Action: action, Label: label}, err
}

type tasksView struct {
	list[run.Task]
	Ask askView
}

func (r *request) listTasks() error {
	if name := r.param("collection"); name != "" {
		r.form.Values.Set("sources", "docs:"+name)
	}
	l := r.listing(tasksPath)
	l.query.Del("collection")
	tasks, err := r.Tasks.List(r.ctx, r.account, run.Filter{Text: l.Get("q"), Status: l.Get("status")}, l.paging())
	if err != nil {
		return err
	}
	ask, err := r.askView(tasksPath, "What do you want to know?")
	if err != nil {
		return err
	}
	view := tasksView{list: newList(l, tasks, func(task run.Task) string { return task.ID }), Ask: ask}
	isBusy := slices.ContainsFunc(tasks.Items, func(task run.Task) bool { return task.Status == run.Running })
	return r.views.tasks.show(r, page{Title: "Research", Section: tasksPath, Refresh: refreshFor(isBusy)}, view)
}

// createTask asks a question. Below a task's path, that follows it up.
func (r *request) createTask() error {
	attachment := r.Collections.NewAttachment(r.account)
	defer attachment.Close(r.ctx)
	attach := func(name string, body io.Reader) error { return attachment.Add(r.ctx, name, body) }
	if err := r.readFiles(attach); err != nil {
		return err
	}
	request, err := decodeForm[run.TaskRequest](r.form, "")
	read, readErr := decodeReading(r.form)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	request.Read = read
	request.SessionID = r.id
	var hashes []string
	for _, file := range attachment.Files() {
		request.Files = attachment
		hashes = append(hashes, file.SHA256)
	}
	task, err := r.Tasks.Submit(r.once(hashes...), r.account, request)
	if err != nil {
		return err
	}
	return r.redirect(taskPath(task.ID))
}

func (r *request) cancelTask() error {
	task, err := r.Tasks.Cancel(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	return r.redirect(taskPath(task.ID))
}
