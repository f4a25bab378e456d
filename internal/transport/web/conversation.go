package web

import (
	"slices"

	"krawl/internal/engine/research"
	"krawl/internal/platform/store"
	"krawl/internal/service/delivery"
	"krawl/internal/service/run"
)

// conversationView is one task in full, among the others of its session.
type conversationView struct {
	run.Task
	Form          *form
	Before, After []turn
	Report        *reportView // nil if it has none
	Steps         []research.Step
	Deliveries    []deliveryRow
	// Ask is nil for a lookout's run.
	Ask      *askView
	CanWatch bool
}

// turn is a question of a session, and the start of its answer.
type turn struct {
	run.Task
	Answer string
}

func (r *request) showTask() error {
	task, err := r.Tasks.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	return r.showConversation(task)
}

func (r *request) showConversation(task run.Task) error {
	view := conversationView{Task: task, Form: r.form}
	if task.ResultID != nil {
		result, err := r.Tasks.Result(r.ctx, r.account, *task.ResultID)
		if err != nil {
			return err
		}
		if result.LookoutID != "" {
			return r.redirect(resultPath(result.ID))
		}
		view.Report, err = r.reportView(result)
		if err != nil {
			return err
		}
	}
	if err := r.addSession(&view); err != nil {
		return err
	}
	steps, err := r.Tasks.Steps(r.ctx, r.account, task.ID)
	if err != nil {
		return err
	}
	view.Steps = steps
	view.Deliveries, err = r.latestDeliveries(delivery.Filter{TaskID: task.ID})
	if err != nil {
		return err
	}
	isBusy := !task.Status.Final()
	p := page{Title: task.Query, Section: tasksPath, Refresh: refreshFor(isBusy), Awaited: isBusy}
	if view.Ask == nil {
		p.Section = lookoutsPath
	}
	return r.views.conversation.show(r, p, view)
}

// addSession adds the session's latest other tasks, and the box for the next.
func (r *request) addSession(view *conversationView) error {
	session, err := r.Tasks.List(r.ctx, r.account, run.Filter{SessionID: view.ID}, store.Paging{Limit: pageSize})
	if err != nil || len(session.Items) == 0 {
		return err
	}
	for _, task := range slices.Backward(session.Items) {
		if task.ID == view.ID {
			continue
		}
		t, err := r.turnOf(task)
		if err != nil {
			return err
		}
		if task.ID < view.ID {
			view.Before = append(view.Before, t)
		} else {
			view.After = append(view.After, t)
		}
	}

	request, err := r.Tasks.Request(r.ctx, r.account, view.ID)
	if err != nil {
		return err
	}
	view.CanWatch = request.Attachment == ""
	label := "Ask a follow-up"
	if view.Error != nil {
		label = "Ask in other words"
		if !r.form.Values.Has("query") {
			r.form.Values.Set("query", request.Query)
		}
	}
	ask, err := r.askView(taskPath(view.ID), label)
	if err != nil {
		return err
	}
	ask.Default = "the same as before"
	view.Ask = &ask
	return nil
}

func (r *request) turnOf(task run.Task) (turn, error) {
	if task.ResultID == nil {
		return turn{Task: task}, nil
	}
	result, err := r.Tasks.Result(r.ctx, r.account, *task.ResultID)
	if err != nil || len(result.Claims) == 0 {
		return turn{Task: task}, err
	}
	return turn{Task: task, Answer: result.Claims[0].Text}, nil
}
