package research

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"krawl/internal/engine/generate"
	"krawl/internal/platform/apierr"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
)

const (
	maxQueryChars     = 2000
	maxURLs           = 100
	maxModelNameBytes = 200
)

// Check refuses an account's request with an *apierr.Error if it is invalid, and fills in its defaults.
func (e *Engine) Check(ctx context.Context, account string, req *Request) error {
	if req.Mode == "" {
		req.Mode = modeDeep
	}
	if string(req.OutputSchema) == "null" {
		req.OutputSchema = nil
	}
	_, policyErr := compilePolicy(req.SourcePolicy, e.now())
	err := cmp.Or(
		checkQuery(req.Query),
		checkMode(req.Mode),
		e.CheckSources(req.Sources),
		e.CheckAccess(ctx, account, *req),
		e.checkModel(req.Model),
		e.checkOutputSchema(req.OutputSchema),
		policyErr,
		checkReading(req),
		depthLimit.check(req.Depth),
		breadthLimit.check(req.Breadth),
		levelsLimit.check(req.DepthLevels),
	)
	if err != nil {
		return err
	}
	return e.checkURLs(ctx, req.URLs)
}

func (l limit) check(value *int) error {
	if n := l.orDefault(value); n < 1 || n > l.maxValue {
		return apierr.Invalid(l.field, "The %s is %d; give a number from 1 to %d, or leave it out for %d.",
			l.field, n, l.maxValue, l.defaultValue)
	}
	return nil
}

func checkQuery(query string) error {
	visible := func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }
	switch length := utf8.RuneCountInString(query); {
	case strings.ContainsRune(query, 0):
		return apierr.Invalid("query", "The query holds a NUL character; remove it.")
	case !utf8.ValidString(query):
		return apierr.Invalid("query", "The query is not valid UTF-8; send it in that encoding.")
	case !strings.ContainsFunc(query, visible):
		return apierr.Invalid("query", "The query is blank; give a question of 1 to 2,000 characters.")
	case length > maxQueryChars:
		return apierr.Invalid("query", "The query has %d characters; shorten it to 2,000 or fewer.", length)
	}
	return nil
}

func checkMode(mode string) error {
	if mode != modeDeep && mode != modeQuick {
		return apierr.Invalid("mode", "There is no mode %q; use deep or quick.", textutil.Short(mode, 40))
	}
	return nil
}

const needsModel = "This needs a model, and the server has none; " +
	"start it with --llm-url and --llm-model, or leave this out."

func (e *Engine) checkModel(name string) error {
	if name != "" && e.LLM == nil {
		return apierr.Invalid("model", needsModel)
	}
	if len(name) > maxModelNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
		return apierr.Invalid("model", "A model's name is one line of up to %d bytes.", maxModelNameBytes)
	}
	return nil
}

func (e *Engine) checkOutputSchema(schema json.RawMessage) error {
	if schema == nil {
		return nil
	}
	if e.LLM == nil {
		return apierr.Invalid("output_schema", needsModel)
	}
	if err := generate.CheckSchema(schema); err != nil {
		return apierr.Invalid("output_schema", "%s", err)
	}
	return nil
}

// checkURLs checks them all at once, since each may wait for DNS, and reports the first that fails.
func (e *Engine) checkURLs(ctx context.Context, urls []string) error {
	if len(urls) > maxURLs {
		return apierr.Invalid("urls",
			"There are %d urls; give at most %d, and split the rest over other tasks.", len(urls), maxURLs)
	}
	errs := make([]error, len(urls))
	var checks sync.WaitGroup
	for i, url := range urls {
		checks.Go(func() {
			errs[i] = recoverPanic(func() error { return e.checkURL(ctx, url) })
		})
	}
	checks.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, err := range errs {
		if errors.Is(err, errPanic) {
			return err
		}
		if err != nil {
			reason := strings.TrimSuffix(err.Error(), ".")
			return apierr.Invalid(fmt.Sprintf("urls[%d]", i), "This URL cannot be read: %s.", reason)
		}
	}
	return nil
}

func (e *Engine) checkURL(ctx context.Context, url string) error {
	if err := e.Reader.Check(ctx, url); err != nil {
		return err
	}
	if secret.IsMasked(url) {
		return errors.New("its secret is masked, as Krawl shows it; give the whole URL")
	}
	return nil
}
