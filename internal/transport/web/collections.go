package web

import (
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/collection"
	"krawl/internal/text/document"
)

const collectionsPath = "/ui/collections"

func (s *server) collectionRoutes() {
	show := (*request).showCollection
	s.route("GET "+collectionsPath, (*request).listCollections)
	s.action("POST "+collectionsPath, "name", (*request).createCollection, (*request).listCollections)
	s.route("GET /ui/collections/{id}", show)
	s.route("GET /ui/collections/{id}/file", (*request).downloadFile)
	s.action("POST /ui/collections/{id}", "files", (*request).uploadFiles, show)
	s.action("POST /ui/collections/{id}/many", "many", (*request).deleteFiles, show)
	s.action("POST /ui/collections/{id}/delete", "delete", (*request).deleteCollection, show)
}

func collectionPath(name string) string { return collectionsPath + "/" + url.PathEscape(name) }

func (r *request) isIndexing(c collection.Collection) bool {
	return r.Models.IsOn() && c.Indexed < c.Documents
}

type collectionsView struct {
	list[collection.Collection]
	Form     *form
	ModelsOn bool
}

func (r *request) listCollections() error {
	l := r.listing(collectionsPath)
	paging := collection.Paging{Limit: pageSize, Offset: l.paging().Offset}
	collections, err := r.Collections.List(r.ctx, r.account, paging)
	if err != nil {
		return err
	}
	view := collectionsView{list: newList(l, collections, nil), Form: r.form, ModelsOn: r.Models.IsOn()}
	refresh := refreshFor(slices.ContainsFunc(collections.Items, r.isIndexing))
	return r.views.collections.show(r, page{Title: "Collections", Section: collectionsPath, Refresh: refresh}, view)
}

func (r *request) createCollection() error {
	created, err := r.Collections.Create(r.once(), r.account, strings.TrimSpace(r.form.Value("name")))
	if err != nil {
		return err
	}
	return r.redirect(collectionPath(created.Name))
}

type collectionView struct {
	collection.Collection
	Form       *form
	Files      list[collection.File]
	IsUploaded bool
	ModelsOn   bool
	Formats    string
}

func (r *request) showCollection() error {
	c, err := r.Collections.Get(r.ctx, r.account, r.id)
	if err != nil {
		return err
	}
	view := collectionView{
		Collection: c,
		Form:       r.form,
		IsUploaded: c.Kind == collection.KindUploaded,
		ModelsOn:   r.Models.IsOn(),
		Formats:    strings.Join(document.Extensions(), " "),
	}
	l := r.listing(collectionPath(c.Name))
	var files store.Page[collection.File]
	if view.IsUploaded {
		files, err = r.Collections.Files(r.ctx, r.account, c.Name, l.Get("q"), l.paging())
		if err != nil {
			return err
		}
	}
	view.Files = newList(l, files, func(file collection.File) string { return file.ID })
	p := page{Title: c.Name, Section: collectionsPath, Refresh: refreshFor(r.isIndexing(c))}
	return r.views.collection.show(r, p, view)
}

// uploadFiles stores each file that can be read, and names the rest.
func (r *request) uploadFiles() error {
	var refusals []error
	stored := 0
	err := r.readFiles(func(name string, body io.Reader) error {
		_, _, err := r.Collections.Put(r.ctx, r.account, r.id, name, body, -1)
		apiErr, isUsers := errors.AsType[*apierr.Error](err)
		switch {
		case err == nil:
			stored++
		case !isUsers || apiErr.Kind == apierr.KindNotFound || len(refusals) == pageSize:
			return err
		default:
			refusals = append(refusals, apierr.Invalid("files", "“%s” was not added. %s", name,
				plainSentence(strings.TrimPrefix(apiErr.Message, name+" cannot be read: "))))
		}
		return nil
	})
	if err := errors.Join(append(refusals, err)...); err != nil {
		return err
	}
	if stored == 0 {
		return apierr.Conflict("Choose some files first.")
	}
	return r.done(collectionPath(r.id), didUpload, stored)
}

// downloadFile never lets a browser show a file, which may be a page with scripts.
func (r *request) downloadFile() error {
	file, body, err := r.Collections.Open(r.ctx, r.account, r.id, r.param("path"))
	if err != nil {
		return err
	}
	return r.sendFile(path.Base(file.Path), "application/octet-stream", body)
}

func (r *request) deleteFiles() error {
	return r.forEachTicked(collectionPath(r.id), func(path string) error {
		return r.Collections.DeleteFile(r.ctx, r.account, r.id, path)
	})
}

func (r *request) deleteCollection() error {
	if err := r.Collections.Delete(r.ctx, r.account, r.id); err != nil {
		return err
	}
	return r.done(collectionsPath, didDelete)
}
