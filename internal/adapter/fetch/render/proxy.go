package render

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"

	"krawl/internal/platform/netguard"
)

// proxyLoopbackToo takes away Chromium's own exceptions for loopback and link-local addresses.
const proxyLoopbackToo = "<-loopback>"

// maxTraffic is how many bytes one read may load.
const maxTraffic = 100 << 20

var errTraffic = errors.New("the page loads more than 100 MiB")

// startProxy serves one read until ctx ends, and returns its URL. It calls fail if the read loads too much.
func startProxy(ctx context.Context, transport *netguard.Transport, fail func(error)) (string, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	silent := log.New(io.Discard, "", 0)
	forwarder := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     transport,
		FlushInterval: -1,
		ErrorLog:      silent,
		// An answer would pass for the site's own.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodConnect {
				tunnel(ctx, w, r.Host, transport)
			} else {
				forwarder.ServeHTTP(w, r)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          silent,
	}
	go server.Serve(&meteredListener{Listener: listener, fail: fail}) //nolint:errcheck // it ends by Close
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return "http://" + listener.Addr().String(), nil
}

// tunnel carries HTTPS, WebSockets and WebRTC.
func tunnel(ctx context.Context, w http.ResponseWriter, address string, transport *netguard.Transport) {
	site, err := transport.Tunnel(ctx, address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	defer context.AfterFunc(ctx, func() { _ = site.Close() })()
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(site, buffered)
		_ = site.Close()
	}()
	_, _ = io.Copy(browser, site)
}

// meteredListener counts what is written to all its connections.
type meteredListener struct {
	net.Listener
	written atomic.Int64
	fail    func(error)
}

func (l *meteredListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return meteredConn{conn, l}, err
}

type meteredConn struct {
	net.Conn
	listener *meteredListener
}

func (c meteredConn) Write(data []byte) (int, error) {
	if c.listener.written.Add(int64(len(data))) > maxTraffic {
		c.listener.fail(errTraffic)
		return 0, errTraffic
	}
	return c.Conn.Write(data)
}
