package netguard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// Tunnel opens a TCP connection to a host and port, by the same rules and proxy as an HTTPS request.
func (t *Transport) Tunnel(ctx context.Context, address string) (net.Conn, error) {
	target := &url.URL{Scheme: "https", Host: address}
	next, err := t.route((&http.Request{URL: target}).WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if next != t.proxied {
		return next.DialContext(ctx, "tcp", address)
	}
	proxy, err := t.proxy(target)
	if err != nil {
		return nil, err
	}
	conn, err := t.dialProxy(ctx, proxy)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := requestTunnel(conn, proxy, address); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (t *Transport) dialProxy(ctx context.Context, proxy *url.URL) (net.Conn, error) {
	defaultPort, isHTTP := map[string]string{"http": "80", "https": "443"}[proxy.Scheme]
	if !isHTTP {
		return nil, fmt.Errorf("a tunnel cannot go through a %s proxy", proxy.Scheme)
	}
	conn, err := t.dial(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), defaultPort)))
	if err != nil || proxy.Scheme == "http" {
		return conn, err
	}
	return tls.Client(conn, &tls.Config{ServerName: proxy.Hostname()}), nil
}

func requestTunnel(conn net.Conn, proxy *url.URL, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address}
	if user := proxy.User; user != nil {
		password, _ := user.Password()
		token := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header = http.Header{"Proxy-Authorization": {"Basic " + token}}
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// Nothing follows the answer until the client has spoken, so the buffer takes none of the tunnel's bytes.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the tunnel
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered %d", response.StatusCode)
	}
	return nil
}
