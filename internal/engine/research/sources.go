package research

import (
	"context"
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

func (e *Engine) serverDefaults() []string {
	switch {
	case len(e.Sources) > 0:
		return slices.Clone(e.Sources)
	case len(e.allFolders()) > 0:
		// A server with docs asks no outside service unless it is told to.
		return []string{toolDocs}
	case len(e.Services.Configured) > 0:
		return namesOf(e.Services.Configured)
	}
	return namesOf(e.Services.Keyless)
}

// requestedSources lists the names of what a request asks to have searched.
func (e *Engine) requestedSources(req Request) []string {
	if len(req.Sources) > 0 || len(req.URLs) > 0 || req.Attachment != "" {
		return slices.Clone(req.Sources)
	}
	return e.serverDefaults()
}

// CheckSources refuses a name that is no source's. One that is merely off passes,
// and is named in the run's failures.
func (e *Engine) CheckSources(names []string) error {
	off := slices.Sorted(maps.Keys(e.Services.Off()))
	known := slices.Concat([]string{toolDocs, ToolMemory, allWeb}, namesOf(e.services()), off)
	for i, name := range names {
		if !slices.Contains(known, kindOf(name)) {
			return apierr.Invalid(fmt.Sprintf("sources[%d]", i),
				"There is no source %q; choose from: %s.", textutil.Short(name, 40), strings.Join(known, ", "))
		}
	}
	return nil
}

// chooseSources settles where a run searches, and notes each source that it cannot.
func (c *collector) chooseSources(ctx context.Context, account string) error {
	e := c.engine
	if c.req.Attachment != "" {
		files, err := e.Library.Attachment(ctx, account, c.req.Attachment)
		if len(files) == 0 {
			c.progress.fail(toolDocs, "", errAttachmentGone)
			return err
		}
		c.corpora = []Corpus{e.newDocsCorpus(nil, files)}
		return nil
	}

	names := e.requestedSources(c.req)
	a, err := e.accessFor(ctx, account, names)
	if err != nil {
		return err
	}
	// A default that the account may not search is no failure, while there is another.
	if allowed := slices.DeleteFunc(slices.Clone(names), a.isDenied); len(c.req.Sources) == 0 && len(allowed) > 0 {
		names = allowed
	}
	c.corpora = a.corpora(names)
	c.services = e.chooseServices(names)
	for _, name := range names {
		if err := c.whyUnavailable(a, name); err != nil {
			c.progress.fail(kindOf(name), "", err)
		}
	}
	return nil
}

func (e *Engine) chooseServices(names []string) []Searcher {
	var chosen []Searcher
	for _, service := range e.services() {
		name := service.Name()
		isWholeWeb := slices.Contains(wholeWebServices, name) && slices.Contains(namesOf(e.Services.Configured), name)
		if slices.Contains(names, name) || isWholeWeb && slices.Contains(names, allWeb) {
			chosen = append(chosen, &webSearcher{webReader: webReader{pages: e.Reader}, service: service})
		}
	}
	return chosen
}

// whyUnavailable says why the source with this name is not among the chosen ones. It is nil if it is.
func (c *collector) whyUnavailable(a access, name string) error {
	searchesWholeWeb := func(service Searcher) bool { return slices.Contains(wholeWebServices, service.Name()) }
	switch flag := c.engine.Services.Off()[name]; {
	case isDocs(name):
		return a.checkDocs(name)
	case slices.Contains(namesOf(c.sources()), name):
		return nil
	case flag != "":
		return fmt.Errorf("it is off; start the server with %s", flag)
	case name == ToolMemory:
		return errors.New("only a server keeps earlier results")
	case name == allWeb && !slices.ContainsFunc(c.services, searchesWholeWeb):
		return errNoWebSearch
	}
	return nil
}
