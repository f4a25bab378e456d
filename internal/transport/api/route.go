package api

import (
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"krawl/internal/service/account"
)

// operation describes a route, for the router and for the OpenAPI document.
type operation struct {
	id      string
	pattern string // a method and a path, as http.ServeMux has them
	summary string
	status  int // of a success; 200 if it is not set

	// idempotent says that the route's service honours an Idempotency-Key.
	idempotent bool
	// example is a request's body.
	example string
	// produces lists the content types of a route whose handler writes its own body.
	produces []string
	// jsonResponse is the type that such a handler writes as JSON. Its other formats then have routes of their own.
	jsonResponse reflect.Type
	// consumes is the content type of a body that the handler reads itself.
	consumes    string
	description string
}

// handlerFunc serves a request of an authenticated account. huma reads In from the request, by its tags.
type handlerFunc[In, Out any] = func(ctx context.Context, account string, in *In) (Out, error)

// route registers a route that responds with one JSON value.
func route[In, Out any](s *server, op operation, handler handlerFunc[In, Out]) {
	handle(s, op, func(ctx context.Context, account string, in *In) (*jsonBody[Out], error) {
		out, err := handler(ctx, account, in)
		if err != nil {
			return nil, err
		}
		return &jsonBody[Out]{Body: out}, nil
	})
}

// handle registers a route whose handler returns huma's own kind of output, to set headers or write other
// than JSON.
func handle[In, Out any](s *server, op operation, handler handlerFunc[In, *Out]) {
	s.operations[op.id] = op
	method, path, _ := strings.Cut(op.pattern, " ")
	humaOperation := huma.Operation{
		OperationID:   op.id,
		Method:        method,
		Path:          path,
		Summary:       op.summary,
		Description:   op.description,
		DefaultStatus: cmp.Or(op.status, http.StatusOK),
		// readBody has read the body, within its limits.
		MaxBodyBytes:    -1,
		BodyReadTimeout: -1,
	}
	huma.Register(s.huma, humaOperation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, account.FromContext(ctx), in)
		if err != nil {
			return nil, s.problemFor(ctx, err)
		}
		return out, nil
	})
}

// empty is a request or a response with no parameters and no body.
type empty = struct{}

// jsonBody is a request or a response that is only its JSON.
type jsonBody[T any] struct{ Body T }

// byID is a request that names a resource.
type byID struct {
	ID string `path:"id"`
}

// byIDWithBody is a request that names a resource, and has a body.
type byIDWithBody[T any] struct {
	ID   string `path:"id"`
	Body T
}

// file is a response of any content type.
type file struct {
	ContentType string `header:"Content-Type"`
	Policy      string `header:"Content-Security-Policy"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// rawBody is a request whose handler reads its body.
type rawBody struct {
	request *http.Request
}

// Resolve implements huma.Resolver.
func (in *rawBody) Resolve(ctx huma.Context) []error {
	in.request, _ = humago.Unwrap(ctx)
	return nil
}

func attachmentNamed(name string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

// newFile has a browser run and load nothing from data, which may hold a page's words.
func newFile(contentType string, data []byte) *file {
	return &file{ContentType: contentType, Policy: "default-src 'none'", Body: data}
}

// rejectUnknownRoutes gives the API's own errors where the mux would answer 404 or 405 in plain text.
func (s *server) rejectUnknownRoutes(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.hasRoute(r, r.Method) {
			next.ServeHTTP(w, r)
			return
		}
		var allowed []string
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
			if s.hasRoute(r, method) {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			notFound("There is no such route; check the path.").write(w)
			return
		}
		methodNotAllowed(allowed).write(w)
	})
}

// hasRoute reports whether a request's path has a route with this method.
func (s *server) hasRoute(r *http.Request, method string) bool {
	withMethod := *r
	withMethod.Method = method
	_, pattern := s.mux.Handler(&withMethod)
	return pattern != ""
}

func methodNotAllowed(allowed []string) *problem {
	return &problem{
		status: http.StatusMethodNotAllowed,
		header: http.Header{"Allow": {strings.Join(allowed, ", ")}},
		Code:   "method_not_allowed",
		Detail: fmt.Sprintf("This route does not take that method; use %s.", strings.Join(allowed, " or ")),
	}
}
