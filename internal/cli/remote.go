package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// remote is a running server, as commands call it.
type remote struct{ url, key string }

func (r *remote) declare(f *pflag.FlagSet) {
	f.StringVar(&r.url, "server", "http://127.0.0.1:8080", "the server's URL")
	f.StringVar(&r.key, "api-key", "", "the server's API key, if it has one")
}

// refusal is an error that the server answered with.
type refusal struct {
	status int
	Detail string `json:"detail"`
}

func (r *refusal) Error() string {
	if r.status == http.StatusUnauthorized {
		return "the server wants an API key; give a valid one with --api-key or KRAWL_API_KEY"
	}
	return fmt.Sprintf("the server answered %d: %s", r.status, r.Detail)
}

// call sends in, if it is not nil, and decodes the answer into out.
func (r *remote) call(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(r.url, "/")+path, &body)
	if err != nil {
		return fmt.Errorf("--server must be a URL such as http://127.0.0.1:8080: %w", err)
	}
	request.Header.Set("X-API-Key", r.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach the server; start it with krawl serve, or name it with --server: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		refused := &refusal{status: response.StatusCode, Detail: "check that --server is a Krawl server"}
		_ = json.NewDecoder(response.Body).Decode(refused)
		return refused
	}
	return json.NewDecoder(response.Body).Decode(out)
}
