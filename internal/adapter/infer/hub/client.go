package hub

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"krawl/internal/platform/version"
)

// connectTimeout is short because runs wait for the first try, also behind a firewall that drops it.
const connectTimeout = 10 * time.Second

// client makes requests to a hub. The operator chose its address, so no address guard applies.
type client struct {
	http         *http.Client
	base         *url.URL
	busyWait     time.Duration
	stallTimeout time.Duration
}

func newClient(config Config) *client {
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout:   connectTimeout,
		ResponseHeaderTimeout: config.StallTimeout,
		IdleConnTimeout:       30 * time.Second,
		// A range must count the file's own bytes.
		DisableCompression: true,
	}
	if config.Network.Dial != nil {
		transport.DialContext = config.Network.Dial
	}
	if config.Network.Proxy != nil {
		transport.Proxy = func(r *http.Request) (*url.URL, error) { return config.Network.Proxy(r.URL) }
	}
	return &client{
		http:         &http.Client{Transport: transport},
		base:         config.URL,
		busyWait:     config.BusyWait,
		stallTimeout: config.StallTimeout,
	}
}

// request asks for a file from an offset on, and follows redirects. The credentials go in a
// header, so no error can repeat them, and net/http does not pass them on to another domain.
func (c *client) request(
	ctx context.Context, method string, model Model, file File, offset int64,
) (*http.Response, error) {
	address := c.base.JoinPath(model.path(), file.Name)
	address.User = nil
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, connectionFailure(err)
	}
	request.Header.Set("User-Agent", version.UserAgent())
	if user := c.base.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, connectionFailure(err)
	}
	return response, nil
}

func (c *client) head(ctx context.Context, model Model, file File) error {
	response, err := c.request(ctx, http.MethodHead, model, file, 0)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return statusFailure(response)
	}
	return nil
}
