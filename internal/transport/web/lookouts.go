package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/lookout"
	"krawl/internal/service/watchlist"
)

const lookoutsPath = "/ui/lookouts"

func (s *server) lookoutListRoutes() {
	s.route("GET "+lookoutsPath, (*request).listLookouts)
	s.action("POST /ui/lookouts/many", "many", (*request).changeLookouts, (*request).listLookouts)
	s.route("GET /ui/lookouts/export", (*request).exportLookouts)
	s.route("GET /ui/lookouts/import", (*request).showImport)
	s.action("POST /ui/lookouts/import", "files", (*request).importLookouts, (*request).showImport)
}

type lookoutsView struct {
	list[lookout.Lookout]
	Form *form
	Tags []string
	Now  int64
}

func (r *request) listLookouts() error {
	l := r.listing(lookoutsPath)
	which := lookout.View{
		Filter: lookout.Filter{Text: l.Get("q"), Tag: l.Get("tag"), Health: l.Get("health")},
		Only:   lookout.Only(l.Get("only")),
		Order:  lookout.Order(cmp.Or(l.Get("order"), string(lookout.ByChange))),
	}
	lookouts, err := r.Lookouts.Browse(r.ctx, r.account, which, l.paging())
	if err != nil {
		return err
	}
	tags, err := r.Lookouts.Tags(r.ctx, r.account)
	if err != nil {
		return err
	}
	view := lookoutsView{list: newList(l, lookouts, nil), Form: r.form, Tags: tags, Now: int64(timeutil.At(r.Clock()))}
	return r.views.lookouts.show(r, page{Title: "Lookouts", Section: lookoutsPath, Refresh: whileIdle}, view)
}

// changeLookouts does to each ticked lookout what the button says.
func (r *request) changeLookouts() error {
	do := r.form.Value("do")
	tag := strings.TrimSpace(r.form.Value("tag"))
	until, _ := strconv.ParseInt(r.form.Value("until"), 10, 64)
	return r.forEachTicked(lookoutsPath, func(id string) (err error) {
		switch do {
		case "read":
			err = r.Lookouts.MarkSeen(r.ctx, r.account, id, timeutil.Time(until))
		case "run":
			_, err = r.Lookouts.RunNow(r.once(id), r.account, id)
		case "pause", "resume":
			_, err = r.Lookouts.Update(r.ctx, r.account, id, lookout.SetActive(do == "resume"))
		case "tag", "untag":
			err = r.Lookouts.EditLists(r.ctx, r.account, id, func(o *lookout.Options) {
				o.Tags = slices.DeleteFunc(o.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
				if do == "tag" {
					o.Tags = append(o.Tags, tag)
				}
			})
		case "delete":
			err = r.Lookouts.Delete(r.ctx, r.account, id)
		default:
			err = apierr.Conflict("Choose what to do.")
		}
		return err
	})
}

func (r *request) exportLookouts() error {
	export, err := watchlist.NewExport(r.ctx, r.Lookouts, r.account)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(export, "", "  ")
	if err != nil {
		return err
	}
	return r.sendFile("krawl-lookouts.json", "application/json", bytes.NewReader(data))
}

type importView struct {
	Form *form
	// Imported is nil until a file has been.
	Imported *lookout.Imported
}

var importPage = page{Title: "Import and export", Section: lookoutsPath}

func (r *request) showImport() error {
	return r.views.importing.show(r, importPage, importView{Form: r.form})
}

func (r *request) importLookouts() error {
	view := importView{Form: r.form}
	add := func(_ string, body io.Reader) error {
		imported, err := watchlist.ImportFrom(r.ctx, r.Lookouts, r.account, body)
		view.Imported = &imported
		return err
	}
	if err := r.readFiles(add); err != nil {
		return err
	}
	if view.Imported == nil {
		pasted := r.form.Value("list")
		if strings.TrimSpace(pasted) == "" {
			return apierr.Conflict("Choose a file, or paste some addresses.")
		}
		if err := add("", strings.NewReader(pasted)); err != nil {
			return err
		}
		r.form.Values.Del("list")
	}
	return r.views.importing.show(r, importPage, view)
}
