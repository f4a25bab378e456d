package web

import (
	"krawl/internal/adapter/notify"
	"krawl/internal/engine/research"
	"krawl/internal/service/lookout"
	"krawl/internal/service/run"
)

func (s *server) lookoutRoutes() {
	s.route("GET /ui/lookouts", (*request).listLookouts)
	s.route("GET /ui/lookouts/new", (*request).newLookout)
	s.route("POST /ui/lookouts", (*request).createLookout)
	s.route("GET /ui/lookouts/{id}", (*request).showLookout)
	s.route("GET /ui/lookouts/{id}/edit", (*request).editLookout)
	s.route("POST /ui/lookouts/{id}", (*request).saveLookout)
	s.route("POST /ui/lookouts/{id}/pause", (*request).pauseLookout)
	s.route("POST /ui/lookouts/{id}/resume", (*request).resumeLookout)
	s.route("POST /ui/lookouts/{id}/run", (*request).runLookout)
	s.route("POST /ui/lookouts/{id}/feed", (*request).rotateFeed)
	s.route("POST /ui/lookouts/{id}/delete", (*request).deleteLookout)
}

func lookoutPath(id string) string { return "/ui/lookouts/" + id }

type lookoutsView struct {
	Filter lookout.Filter
	List   list[lookout.Lookout]
}

func (r *request) listLookouts() error {
	filter := lookout.Filter{Text: r.param("q"), Tag: r.param("tag"), Health: r.param("health")}
	lookouts, err := r.Lookouts.List(r.ctx, r.account, filter, r.paging())
	if err != nil {
		return err
	}
	view := lookoutsView{Filter: filter, List: newList(r, lookouts, func(l lookout.Lookout) string { return l.ID })}
	return r.render(page{Template: r.templates.lookouts, Title: "Lookouts", Section: "lookouts", Data: view})
}

type lookoutView struct {
	lookout.Lookout
	OnlyChanges bool
	Timeline    list[lookout.RunWithChanges]
}

func (r *request) showLookout() error {
	l, err := r.Lookouts.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	// The feed's token stays, since this page is where its link is handed out.
	l.Spec = l.WithoutSecrets()
	onlyChanges := r.param("only") == "changes"
	history, err := r.Lookouts.History(r.ctx, r.account, l.ID, onlyChanges, r.paging())
	if err != nil {
		return err
	}
	view := lookoutView{
		Lookout:     l,
		OnlyChanges: onlyChanges,
		Timeline:    newList(r, history, func(item lookout.RunWithChanges) string { return item.ID }),
	}
	p := page{Template: r.templates.lookout, Title: l.Title(), Section: "lookouts", Data: view}
	if l.RunningID != nil {
		p.Follow = *l.RunningID
	}
	return r.render(p)
}

type lookoutFormView struct {
	ID             string // "" for a new lookout
	Form           lookout.Spec
	DefaultSources []string
	Formats        []*notify.Format
	AllFormats     []*notify.Format
}

func (r *request) lookoutFormPage(form lookout.Spec) page {
	title := "New lookout"
	if r.id != "" {
		title = "Edit lookout"
	}
	view := lookoutFormView{
		ID:             r.id,
		Form:           form,
		DefaultSources: r.Sources(r.account),
		Formats:        notify.WebhookFormats(),
		AllFormats:     notify.Formats(),
	}
	return page{Template: r.templates.lookoutForm, Title: title, Section: "lookouts", Data: view}
}

func (r *request) newLookout() error {
	return r.render(r.lookoutFormPage(lookout.Spec{
		Request: run.Request{Request: research.Request{Query: r.param("query")}},
		Options: lookout.Options{Schedule: "daily", Notify: "changes"},
	}))
}

func (r *request) createLookout() error {
	form, err := decodeLookout(r.http.PostForm)
	if err != nil {
		return r.redisplayForm(r.lookoutFormPage(form), err)
	}
	saved, err := r.Lookouts.Create(r.ctx, r.account, form)
	if err != nil {
		return r.redisplayForm(r.lookoutFormPage(form), err)
	}
	return r.redirect(lookoutPath(saved.ID))
}

func (r *request) editLookout() error {
	l, err := r.Lookouts.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	form := l.Spec
	if len(form.URLs) == 0 {
		// "relevant" is then no choice of the user's, and must not apply to the pages that they add.
		form.Watch = ""
	}
	return r.render(r.lookoutFormPage(form))
}

func (r *request) saveLookout() error {
	form, err := decodeLookout(r.http.PostForm)
	if err != nil {
		return r.redisplayForm(r.lookoutFormPage(form), err)
	}
	edit, err := lookout.SetFields(form, formFields[lookout.Spec]())
	if err != nil {
		return err
	}
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, edit); err != nil {
		return r.redisplayForm(r.lookoutFormPage(form), err)
	}
	return r.redirect(lookoutPath(r.id) + "?did=save")
}

func (r *request) pauseLookout() error {
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, lookout.SetActive(false)); err != nil {
		return err
	}
	return r.redirect(lookoutPath(r.id) + "?did=pause")
}

func (r *request) resumeLookout() error {
	if _, err := r.Lookouts.Update(r.ctx, r.account, r.id, lookout.SetActive(true)); err != nil {
		return err
	}
	return r.redirect(lookoutPath(r.id) + "?did=resume")
}

func (r *request) runLookout() error {
	if _, err := r.Lookouts.RunNow(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.redirect(lookoutPath(r.id))
}

func (r *request) rotateFeed() error {
	if _, err := r.Lookouts.RotateFeed(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.redirect(lookoutPath(r.id) + "?did=feed")
}

func (r *request) deleteLookout() error {
	if err := r.Lookouts.Delete(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.redirect("/ui/lookouts?did=delete")
}
