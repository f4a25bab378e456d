package research

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/textutil"
)

var (
	errDocsDenied = errors.New("this account may not search the server's --docs folders; " +
		"its operator can lend them with --docs-accounts, or name other sources with --sources")
	errNoDocs         = errors.New("it is off; upload a collection, or start the server with --docs and a folder")
	errAttachmentGone = errors.New("the files of this session have been deleted; upload them again")
)

// access is the documents that one account may search.
type access struct {
	engine   *Engine
	account  string
	folders  []string
	uploaded []Uploaded
}

func (e *Engine) allFolders() []string {
	if e.Docs == nil {
		return nil
	}
	return e.Docs.Names()
}

// FoldersOf lists the local folders that an account may search.
func (e *Engine) FoldersOf(account string) []string {
	if slices.Contains(e.DocsAccounts, account) || slices.Contains(e.DocsAccounts, EveryAccount) {
		return e.allFolders()
	}
	return nil
}

// accessFor returns what an account may search, as far as the sources with these names need that known.
func (e *Engine) accessFor(ctx context.Context, account string, names []string) (access, error) {
	a := access{engine: e, account: account, folders: e.FoldersOf(account)}
	if e.Library == nil || !slices.ContainsFunc(names, isDocs) {
		return a, nil
	}
	var err error
	a.uploaded, err = e.Library.Collections(ctx, account)
	// An account's own collection hides a folder that was given its name later.
	a.folders = slices.DeleteFunc(a.folders, func(folder string) bool {
		return slices.ContainsFunc(a.uploaded, func(u Uploaded) bool { return u.Name == folder })
	})
	return a, err
}

func isDocs(source string) bool { return kindOf(source) == toolDocs }

func (a access) collectionNames() []string {
	names := slices.Clone(a.folders)
	for _, u := range a.uploaded {
		names = append(names, u.Name)
	}
	return names
}

// isDenied reports whether a source is docs, and all of those are another account's.
func (a access) isDenied(source string) bool {
	return isDocs(source) && len(a.collectionNames()) == 0 && len(a.engine.allFolders()) > 0
}

// checkDocs says why docs, or docs:NAME, cannot be searched. It gives away no name that is not the account's.
func (a access) checkDocs(source string) error {
	names := a.collectionNames()
	name, isOne := collectionOf(source)
	switch {
	case a.isDenied(source):
		return errDocsDenied
	case len(names) == 0 && isOne:
		return fmt.Errorf("there is no collection %q; make it, and upload its files", textutil.Short(name, 40))
	case len(names) == 0:
		return errNoDocs
	case isOne && !slices.Contains(names, name):
		return fmt.Errorf("there is no collection %q; choose from: %s", textutil.Short(name, 40), strings.Join(names, ", "))
	}
	return nil
}

// corpora returns those that the sources with these names stand for.
func (a access) corpora(names []string) []Corpus {
	isLeftOut := func(collection string) bool {
		return !slices.Contains(names, toolDocs) && !slices.Contains(names, toolDocs+":"+collection)
	}
	folders := slices.DeleteFunc(slices.Clone(a.folders), isLeftOut)
	uploaded := slices.DeleteFunc(slices.Clone(a.uploaded), func(u Uploaded) bool { return isLeftOut(u.Name) })
	var corpora []Corpus
	if len(folders)+len(uploaded) > 0 {
		corpora = append(corpora, a.engine.newDocsCorpus(folders, uploaded))
	}
	if e := a.engine; e.Memory != nil && slices.Contains(names, ToolMemory) {
		corpora = append(corpora, &docsCorpus{Scope: e.Docs.Of(nil, e.Memory(a.account)), name: ToolMemory, docs: e.Docs})
	}
	return corpora
}

func (e *Engine) newDocsCorpus(folders []string, uploaded []Uploaded) *docsCorpus {
	var sets []index.Stored
	for _, u := range uploaded {
		sets = append(sets, u.Stored)
	}
	return &docsCorpus{Scope: e.Docs.Of(folders, sets...), name: toolDocs, docs: e.Docs, hasFolders: len(folders) > 0}
}

// FixSources writes docs into a request that names nowhere to look, if that is the default only because
// the account has a collection. So no later upload or deletion changes where its question goes.
func (e *Engine) FixSources(ctx context.Context, account string, req *Request) error {
	hasOwnSources := len(req.Sources) > 0 || len(req.URLs) > 0 || req.Attachment != "" || asksOnlyForPages(*req)
	if hasOwnSources || e.Library == nil || len(e.Sources) > 0 || len(e.allFolders()) > 0 {
		return nil
	}
	uploaded, err := e.Library.Collections(ctx, account)
	if len(uploaded) > 0 {
		req.Sources = []string{toolDocs}
	}
	return err
}

// DefaultSources lists what is searched for an account's new request, if that names no sources and no urls.
func (e *Engine) DefaultSources(ctx context.Context, account string) ([]string, error) {
	var req Request
	if err := e.FixSources(ctx, account, &req); err != nil {
		return nil, err
	}
	names := e.requestedSources(req)
	a, err := e.accessFor(ctx, account, names)
	return slices.DeleteFunc(names, a.isDenied), err
}

// CheckAccess refuses a docs:NAME that is no collection of an account's, and a request that has
// nowhere to look but sources that the account may not search.
func (e *Engine) CheckAccess(ctx context.Context, account string, req Request) error {
	names := e.requestedSources(req)
	a, err := e.accessFor(ctx, account, names)
	if err != nil {
		return err
	}
	isAllowed := func(name string) bool { return !a.isDenied(name) }
	if len(req.URLs) == 0 && len(names) > 0 && !slices.ContainsFunc(names, isAllowed) {
		return apierr.Invalid("sources", "There is nothing to search: %s. Or give urls or sources.", errDocsDenied)
	}
	for i, name := range req.Sources {
		if _, isOne := collectionOf(name); !isOne || a.isDenied(name) {
			continue
		}
		if err := a.checkDocs(name); err != nil {
			return apierr.Invalid(fmt.Sprintf("sources[%d]", i), "This source cannot be searched: %s.", err)
		}
	}
	return nil
}
