package web

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"krawl/internal/platform/apierr"
	"krawl/internal/platform/store"
	"krawl/internal/service/account"
)

// statusClientClosedRequest is nginx's status for a request whose client has gone. Only the log sees it.
const statusClientClosedRequest = 499

// dashboardWords replace the flags and fields that the services' sentences name.
var dashboardWords = strings.NewReplacer(
	"--lookout-min-interval", "shortest interval",
	"--task-timeout", "time limit",
	"--queue-limit", "limit",
	"--storage-limit", "more storage",
	"server's --browser", "server's browser",
	"server's --docs", "server's",
	"of --docs", "on the server",
	"--email-domains", "list of email domains",
	"webhook_format", "format",
	"output_schema", "schema",
	"read.select", "the chosen parts",
	"set watch to everything", "watch every fact",
	"cancelled by its client", "cancelled",
	" urls", " pages",
)

// forPrograms matches a clause that names a flag or a route.
var forPrograms = regexp.MustCompile(`(^|\s)(--[a-z]|(GET|POST|PUT|PATCH|DELETE) /)`)

// plainSentence rewords a sentence that was written for the API's clients. Those give a cause, and then remedies.
func plainSentence(text string) string {
	clauses := strings.Split(dashboardWords.Replace(text), "; ")
	sentence := clauses[0]
	isForOperator := false
	for _, clause := range clauses[1:] {
		if forPrograms.MatchString(clause) {
			isForOperator = isForOperator || strings.Contains(clause, "--")
		} else {
			sentence += "; " + clause
		}
	}
	sentence = strings.TrimSuffix(sentence, ".") + "."
	if isForOperator {
		sentence += " That depends on the server's settings."
	}
	firstWord, _, _ := strings.Cut(sentence, " ")
	if strings.ContainsAny(firstWord, "/:") {
		return sentence
	}
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + sentence[size:]
}

func refusalSentence(err *apierr.Error) string {
	switch {
	case err.Plain != "":
		return err.Plain
	case err.Kind == apierr.KindTooSoon:
		wait := max(time.Duration(err.RetryAfter)*time.Second, time.Minute)
		return "It was checked a moment ago. You can check it again in " + roughDuration(wait) + "."
	case err.Field != "":
		return plainSentence(err.Message)
	}
	return plainSentence(err.Error())
}

// fail shows an error as a page. The text of one that is not the user's goes to the log only.
func (r *request) fail(err error) {
	apiErr, isUsers := errors.AsType[*apierr.Error](err)
	switch {
	case errors.Is(err, account.ErrBadKey):
		r.askToSignIn()
	case isUsers && apiErr.Kind == apierr.KindNotFound:
		r.renderProblem(http.StatusNotFound, "It may have been deleted, or belong to another account.")
	case isUsers:
		if apiErr.RetryAfter > 0 {
			r.w.Header().Set("Retry-After", strconv.Itoa(apiErr.RetryAfter))
		}
		r.renderProblem(apiErr.Status(), refusalSentence(apiErr))
	case r.ctx.Err() != nil:
		// Reads take the request's context, so they fail when the browser goes. That is no fault of the server's.
		r.w.WriteHeader(statusClientClosedRequest)
	case store.Unavailable(err):
		r.renderProblem(http.StatusServiceUnavailable, "The database cannot be used right now; try again shortly.")
	default:
		r.Log.Error("a page failed", "path", r.http.URL.Path, "error", err)
		r.renderProblem(http.StatusInternalServerError, "Krawl failed on this page; the server's log has the cause.")
	}
}

type problemView struct{ Title, Text string }

func (r *request) renderProblem(status int, text string) {
	view := problemView{Title: "That did not work", Text: text}
	if status == http.StatusNotFound {
		view.Title = "There is nothing here"
	}
	r.form.problems = nil
	if err := r.views.problem.show(r, page{Title: view.Title, Status: status}, view); err != nil {
		http.Error(r.w, text, status)
	}
}
