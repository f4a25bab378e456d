package web

import (
	"strconv"

	"krawl/internal/engine/research"
	"krawl/internal/platform/sse"
	"krawl/internal/service/run"
)

func (s *server) taskRoutes() {
	s.route("GET /{$}", (*request).showHome)
	// A rejected question is shown at /ui/tasks, so that page's links to older tasks lead there.
	s.route("GET /ui/tasks", (*request).showHome)
	s.route("POST /ui/tasks", (*request).createTask)
	s.route("GET /ui/tasks/{id}", (*request).showTask)
	s.route("GET /ui/tasks/{id}/steps", (*request).streamSteps)
	s.route("POST /ui/tasks/{id}/cancel", (*request).cancelTask)
}

func taskPath(id string) string { return "/ui/tasks/" + id }

type homeView struct {
	Form           run.Request
	DefaultSources []string
	Tasks          list[run.Task]
}

func (r *request) homePage(form run.Request) (page, error) {
	tasks, err := r.Tasks.List(r.ctx, r.account, run.Filter{}, r.paging())
	if err != nil {
		return page{}, err
	}
	view := homeView{
		Form:           form,
		DefaultSources: r.Sources(r.account),
		Tasks:          newList(r, tasks, func(task run.Task) string { return task.ID }),
	}
	return page{Template: r.templates.home, Title: "Research", Section: "research", Data: view}, nil
}

func (r *request) showHome() error {
	home, err := r.homePage(run.Request{})
	if err != nil {
		return err
	}
	return r.render(home)
}

func (r *request) createTask() error {
	form, err := decodeForm[run.Request](r.http.PostForm)
	if err != nil {
		return r.redisplayHome(form, err)
	}
	task, err := r.Tasks.Submit(r.ctx, r.account, run.TaskRequest{Request: form})
	if err != nil {
		return r.redisplayHome(form, err)
	}
	return r.redirect(taskPath(task.ID))
}

func (r *request) redisplayHome(form run.Request, cause error) error {
	home, err := r.homePage(form)
	if err != nil {
		return err
	}
	return r.redisplayForm(home, cause)
}

type taskView struct {
	run.Task
	Steps []research.Step
}

func (r *request) showTask() error {
	task, err := r.Tasks.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	if task.ResultID != nil {
		return r.redirect("/ui/results/" + *task.ResultID)
	}
	steps, err := r.Tasks.Steps(r.ctx, r.account, task.ID)
	if err != nil {
		return err
	}
	view := taskView{Task: task, Steps: steps}
	p := page{Template: r.templates.task, Title: task.Query, Section: "research", Data: view}
	if !task.Status.Final() {
		p.Follow = task.ID
	}
	return r.render(p)
}

// streamSteps sends a run's steps as sentences, and then "done", for assets/live.js.
func (r *request) streamSteps() error {
	if _, err := r.Tasks.Get(r.ctx, r.account, r.id); err != nil {
		return err
	}
	ctx, stop := r.whileAuthenticated()
	defer stop()
	ctx, release := sse.Hold(ctx, r.Stopping)
	defer release()
	lastEventID, _ := strconv.Atoi(r.http.Header.Get("Last-Event-ID")) // 0 if there is none
	events := sse.Open(r.w, lastEventID)
	defer events.Close()

	_, err := r.Tasks.Follow(ctx, r.account, r.id, func(step research.Step) { events.Send("step", step.String()) })
	if err != nil {
		return nil // the response has begun; a browser connects again to a stream that ends without "done"
	}
	events.Send("done", true)
	return nil
}

func (r *request) cancelTask() error {
	task, err := r.Tasks.Cancel(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	return r.redirect(taskPath(task.ID))
}
