package research

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"krawl/internal/adapter/websearch"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/textutil"
)

// allWeb is the source that means every configured search of the whole web.
const allWeb = "web"

var wholeWebServices = []string{"searxng", "brave", "tavily", "exa"}

var errNoWebSearch = errors.New("no web search is set up; name the source tavily, which needs no key, " +
	"or start the server with --searxng-url, --brave-key, --tavily-key or --exa-key")

func namesOf[T interface{ Name() string }](sources []T) []string {
	var names []string
	for _, source := range sources {
		names = append(names, source.Name())
	}
	return names
}

func (e *Engine) services() []websearch.Service {
	return slices.Concat(e.Services.Configured, e.Services.Keyless, e.Services.OnRequest)
}

// sources returns all that are switched on.
func (e *Engine) sources() []Source {
	var sources []Source
	if e.Docs != nil {
		sources = append(sources, e.newDocsCorpus(e.Docs.Names()))
	}
	for _, service := range e.services() {
		sources = append(sources, &webSearcher{webReader: webReader{pages: e.Reader}, service: service})
	}
	return sources
}

// collectionOf returns NAME for the source docs:NAME.
func collectionOf(source string) (name string, ok bool) {
	return strings.CutPrefix(source, toolDocs+":")
}

// kindOf returns docs for the source docs:NAME, and any other as it is.
func kindOf(source string) string {
	if _, ok := collectionOf(source); ok {
		return toolDocs
	}
	return source
}

// deniedSources maps the name of each source that an account may not search to the reason.
func (e *Engine) deniedSources(account string) map[string]error {
	denied := map[string]error{}
	for _, source := range e.sources() {
		if err := source.CheckAccess(account); err != nil {
			denied[source.Name()] = err
		}
	}
	return denied
}

// DefaultSources lists what is searched for an account when a request names no sources and no urls.
func (e *Engine) DefaultSources(account string) []string {
	denied := e.deniedSources(account)
	return slices.DeleteFunc(e.serverDefaults(), func(name string) bool { return denied[kindOf(name)] != nil })
}

func (e *Engine) serverDefaults() []string {
	switch {
	case len(e.Sources) > 0:
		return slices.Clone(e.Sources)
	case e.Docs != nil:
		// A server with docs asks no outside service unless it is told to.
		return []string{toolDocs}
	case len(e.Services.Configured) > 0:
		return namesOf(e.Services.Configured)
	}
	return namesOf(e.Services.Keyless)
}

// requestedSources lists the names of what a request asks to have searched.
func (e *Engine) requestedSources(account string, req Request) []string {
	if len(req.Sources) > 0 || len(req.URLs) > 0 {
		return req.Sources
	}
	if names := e.DefaultSources(account); len(names) > 0 {
		return names
	}
	return e.serverDefaults() // all are denied, and the request's error will say why
}

// CheckSources refuses a name that is no source's. One that is merely off passes,
// and is named in the run's failures.
func (e *Engine) CheckSources(names []string) error {
	off := slices.Sorted(maps.Keys(e.Services.Off()))
	known := slices.Concat([]string{toolDocs, allWeb}, namesOf(e.services()), off)
	for i, name := range names {
		if !slices.Contains(known, kindOf(name)) {
			return apierr.Invalid(fmt.Sprintf("sources[%d]", i),
				"There is no source %q; choose from: %s.", textutil.Short(name, 40), strings.Join(known, ", "))
		}
	}
	return nil
}

// checkAccess refuses a request that has nowhere to look but sources that the account may not search.
func (e *Engine) checkAccess(account string, req Request) error {
	names := e.requestedSources(account, req)
	if len(req.URLs) > 0 || len(names) == 0 {
		return nil
	}
	denied := e.deniedSources(account)
	for _, name := range names {
		if denied[kindOf(name)] == nil {
			return nil
		}
	}
	return apierr.Invalid("sources", "There is nothing to search: %s. Or give urls or sources.", denied[kindOf(names[0])])
}

// CheckCollections refuses a docs:NAME that is no collection's. An account that may not search them learns no name.
func (e *Engine) CheckCollections(account string, names []string) error {
	if e.Docs == nil || e.deniedSources(account)[toolDocs] != nil {
		return nil
	}
	for i, name := range names {
		if err := e.checkCollection(name); err != nil {
			return apierr.Invalid(fmt.Sprintf("sources[%d]", i), "This source cannot be searched: %s.", err)
		}
	}
	return nil
}

func (e *Engine) checkCollection(source string) error {
	name, ok := collectionOf(source)
	if !ok || slices.Contains(e.Docs.Names(), name) {
		return nil
	}
	return fmt.Errorf("there is no collection %q; choose from: %s",
		textutil.Short(name, 40), strings.Join(e.Docs.Names(), ", "))
}

// chooseSources returns the Sources with these names that an account may use.
func (e *Engine) chooseSources(account string, names []string) []Source {
	if slices.Contains(names, allWeb) {
		for _, name := range namesOf(e.Services.Configured) {
			if slices.Contains(wholeWebServices, name) {
				names = append(slices.Clip(names), name)
			}
		}
	}
	chosen := slices.DeleteFunc(e.sources(), func(source Source) bool { return !slices.Contains(names, source.Name()) })
	if e.Docs != nil && !slices.Contains(names, toolDocs) {
		folders := slices.DeleteFunc(slices.Clone(e.Docs.Names()), func(folder string) bool {
			return !slices.Contains(names, toolDocs+":"+folder)
		})
		if len(folders) > 0 {
			chosen = slices.Insert(chosen, 0, Source(e.newDocsCorpus(folders)))
		}
	}
	return slices.DeleteFunc(chosen, func(source Source) bool { return source.CheckAccess(account) != nil })
}

// whyUnavailable says why the source with this name is not among the chosen ones. It is nil if it is.
func (e *Engine) whyUnavailable(account, name string, chosen []Source) error {
	if slices.Contains(namesOf(chosen), name) {
		return nil
	}
	if err := e.deniedSources(account)[kindOf(name)]; err != nil {
		return err
	}
	if kindOf(name) == toolDocs && e.Docs != nil {
		return e.checkCollection(name)
	}
	if flag := e.Services.Off()[name]; flag != "" {
		return fmt.Errorf("it is off; start the server with %s", flag)
	}
	searchesWholeWeb := func(source Source) bool { return slices.Contains(wholeWebServices, source.Name()) }
	switch {
	case kindOf(name) == toolDocs:
		return errors.New("it is off; start the server with --docs and a folder")
	case name == allWeb && !slices.ContainsFunc(chosen, searchesWholeWeb):
		return errNoWebSearch
	}
	return nil
}
