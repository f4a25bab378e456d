// Package netguard keeps URLs that clients and pages supply away from private
// networks. A Guard checks a URL when it is accepted, and again at every
// connection, after DNS, so a name cannot change its address in between.
package netguard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"
)

// MaxURL is the length of the longest URL accepted, in bytes.
const MaxURL = 4096

// checkTimeout bounds the lookup that Check makes while a client waits.
const checkTimeout = 2 * time.Second

// Network lets tests replace DNS, dialling and the choice of a proxy. A nil field means the real one.
type Network struct {
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	// Proxy picks the proxy for a URL; by default from HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
	Proxy func(*url.URL) (*url.URL, error)
}

// Guard allows public addresses, and the private ones in Allow.
type Guard struct {
	Allow []netip.Prefix
	// Flag is the setting that fills Allow, which refusals name.
	Flag string
	// RequireTLS confines plain HTTP to the addresses in Allow.
	RequireTLS bool
	Network    Network
}

// RefusedError reports an address that the guard does not allow.
type RefusedError struct{ reason string }

func (e *RefusedError) Error() string { return e.reason }

func refusef(format string, args ...any) error {
	return &RefusedError{reason: fmt.Sprintf(format, args...)}
}

var (
	publicOnly = ssrf.New(ssrf.WithAnyPort(), ssrf.WithAnyNetwork())
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// Some resolvers read a host such as 2130706433 or 0x7f.1 as an address.
	numericHost = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[0-9a-f]*)\.?$`)
)

// Check parses a URL and refuses it if it could never be reached. A name that
// does not resolve yet passes, since every connection is checked anyway.
// The error never repeats the URL, whose path or query may be a secret.
func (g *Guard) Check(ctx context.Context, raw string) (*url.URL, error) {
	u, err := parseURL(raw)
	if err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(u.Hostname()); err != nil && ctx.Value(noLookups{}) != nil {
		return u, nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	_, err = g.resolve(ctx, u.Scheme, u.Hostname())
	if _, refused := errors.AsType[*RefusedError](err); refused {
		return nil, err
	}
	if err != nil && g.RequireTLS && u.Scheme == "http" {
		return nil, g.refusePlainHTTP(u.Hostname())
	}
	return u, nil
}

type noLookups struct{}

// WithoutLookups has Check pass every name unresolved, for a caller with thousands of URLs.
func WithoutLookups(ctx context.Context) context.Context {
	return context.WithValue(ctx, noLookups{}, true)
}

func parseURL(raw string) (*url.URL, error) {
	if len(raw) > MaxURL {
		return nil, fmt.Errorf("the URL is longer than the limit of %d bytes", MaxURL)
	}
	raw = strings.TrimSpace(raw)
	scheme, _, _ := strings.Cut(strings.ToLower(raw), "://")
	if scheme != "http" && scheme != "https" {
		return nil, errors.New("the URL must start with https:// or http://")
	}
	u, err := url.Parse(raw)
	if err != nil { // its message may quote a secret
		return nil, errors.New("the URL is malformed; check its host and port, " +
			"and percent-encode any control character or lone %")
	}
	if u.Hostname() == "" {
		return nil, errors.New("the URL has no host")
	}
	if u.Port() != "" && !isValidPort(u.Port()) {
		return nil, errors.New("the URL's port must be from 1 to 65535")
	}
	return u, nil
}

func isValidPort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number > 0
}

// resolution is the outcome of checking each address of a host.
type resolution struct {
	allowed []netip.Addr
	refusal error // for the first address that is not allowed, if there is one
}

// resolve looks host up, and checks which of its addresses may be reached with scheme. It fails if none may.
func (g *Guard) resolve(ctx context.Context, scheme, host string) (resolution, error) {
	addrs, err := g.lookup(ctx, host)
	if err != nil {
		return resolution{}, err
	}
	if len(addrs) == 0 {
		return resolution{}, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	var result resolution
	for _, addr := range addrs {
		addr = addr.Unmap()
		if err := g.checkAddress(scheme, host, addr); err != nil {
			result.refusal = cmp.Or(result.refusal, err)
			continue
		}
		result.allowed = append(result.allowed, addr)
	}
	if len(result.allowed) == 0 {
		return resolution{}, result.refusal
	}
	return result, nil
}

func (g *Guard) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if numericHost.MatchString(host) {
		return nil, refusef("%s is neither a name nor a plain IP address; write it as four decimal numbers", host)
	}
	if g.Network.Lookup != nil {
		return g.Network.Lookup(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (g *Guard) checkAddress(scheme, host string, addr netip.Addr) error {
	addr = addr.WithZone("")
	switch {
	case slices.ContainsFunc(g.Allow, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return nil
	case !isPublic(addr):
		what := host
		if host != addr.String() {
			what = fmt.Sprintf("%s, at %s,", host, addr)
		}
		return refusef("%s is not a public address; to reach it, start Krawl with %s %s",
			what, g.Flag, netip.PrefixFrom(addr, addr.BitLen()))
	case g.RequireTLS && scheme == "http":
		return g.refusePlainHTTP(host)
	}
	return nil
}

func (g *Guard) refusePlainHTTP(host string) error {
	return refusef("plain HTTP to %s is refused; use https://, or list its address in %s", host, g.Flag)
}

// isPublic judges a NAT64 address by the IPv4 address inside it, since on an
// IPv6-only network that is how most of the web looks. 6to4 and Teredo are
// refused whole.
func isPublic(addr netip.Addr) bool {
	if nat64.Contains(addr) {
		bytes := addr.As16()
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return publicOnly.Safe("tcp", netip.AddrPortFrom(addr, 443).String(), nil) == nil
}
