package notify

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// MailConfig says how email is sent, and where it may go.
type MailConfig struct {
	// Server is nil if there is none.
	Server *MailServer
	From   *mail.Address
	// Domains are where the accounts other than TrustedAccount may send.
	Domains        []string
	TrustedAccount string
}

// MailServer is an SMTP server that takes Krawl's mail.
type MailServer struct {
	Host           string
	Port           int
	ImplicitTLS    bool
	User, Password string
}

// ParseMailServer reads an smtp:// or smtps:// URL. Its error never repeats the URL.
func ParseMailServer(raw string) (*MailServer, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		return nil, errors.New("it must be smtp://user:password@host:port or the same with smtps, " +
			"and a password's special characters must be percent-encoded")
	}
	server := &MailServer{Host: u.Hostname(), ImplicitTLS: u.Scheme == "smtps", User: u.User.Username()}
	server.Password, _ = u.User.Password()
	server.Port, err = strconv.Atoi(cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]))
	if err != nil || server.Port < 1 || server.Port > 65535 {
		return nil, errors.New("its port must be from 1 to 65535")
	}
	return server, nil
}

// IsMailto reports whether a URL is an email address.
func IsMailto(raw string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(raw)), "mailto:")
}

// recipient returns the one address of a target, if mail may go there.
func (c MailConfig) recipient(to Target) (string, error) {
	errForm := errors.New("it must be mailto: and one address, with no query, such as mailto:ann@example.com")
	raw := strings.TrimSpace(to.URL)
	if !IsMailto(raw) {
		return "", errForm
	}
	address, err := url.PathUnescape(raw[len("mailto:"):])
	// A %, a ! or a quote in the local part can have a mail server pass the message on to another domain.
	if err != nil || len(address) > 254 || strings.ContainsAny(address, `?#%!",;<>()[] `) {
		return "", errForm
	}
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
		return "", errForm
	}
	if c.Server == nil {
		return "", errors.New("this server sends no email; start it with --smtp-url and --smtp-from")
	}
	_, domain, _ := strings.Cut(address, "@")
	isListed := slices.ContainsFunc(c.Domains, func(listed string) bool { return strings.EqualFold(listed, domain) })
	if to.Account != c.TrustedAccount && !isListed {
		return "", fmt.Errorf("this account may not send email to %s; the server's --email-domains lacks it", domain)
	}
	return address, nil
}
