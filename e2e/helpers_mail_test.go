package e2e

import (
	"crypto/tls"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/mail"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

const (
	mailUser     = "krawl"
	mailPassword = "s3cret-of-the-relay"
)

// mailServer is an SMTP server that wants a password.
type mailServer struct {
	t        *testing.T
	address  string
	received chan email
	// refusal, if not 0, is its answer to a recipient.
	refusal atomic.Int64
}

type email struct {
	to                  []string
	header              mail.Header
	subject, text, html string
	overTLS             bool
}

// newMailServer offers STARTTLS if it has a certificate, and then takes no password without it.
func newMailServer(t *testing.T, tlsConfig *tls.Config) *mailServer {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	m := &mailServer{t: t, address: listener.Addr().String(), received: make(chan email, 100)}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &mailSession{server: m, conn: conn}, nil
	}))
	server.TLSConfig = tlsConfig
	server.AllowInsecureAuth = tlsConfig == nil
	go server.Serve(listener) //nolint:errcheck // it ends by Close
	t.Cleanup(func() { _ = server.Close() })
	return m
}

func (m *mailServer) flags() []string {
	return []string{
		"--smtp-url", "smtp://" + mailUser + ":" + mailPassword + "@" + m.address,
		"--smtp-from", "Krawl <krawl@example.org>",
		"--public-url", "https://krawl.example.org/",
	}
}

func (m *mailServer) next() email {
	m.t.Helper()
	select {
	case received := <-m.received:
		return received
	case <-timeoutContext(m.t).Done():
		m.t.Fatal("no email arrived")
		return email{}
	}
}

type mailSession struct {
	server   *mailServer
	conn     *smtp.Conn
	signedIn bool
	to       []string
}

func (s *mailSession) AuthMechanisms() []string { return []string{sasl.Plain} }
func (s *mailSession) Reset()                   { s.to = nil }
func (s *mailSession) Logout() error            { return nil }

func (s *mailSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.signedIn = user == mailUser && password == mailPassword
		return s.Mail("", nil)
	}), nil
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := s.server.refusal.Load(); code != 0 {
		return &smtp.SMTPError{Code: int(code), Message: "not now"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *mailSession) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	received := email{to: s.to, header: message.Header}
	_, received.overTLS = s.conn.TLSConnectionState()
	received.subject, _ = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, params["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			s.server.received <- received
			return nil
		}
		if err != nil {
			return err
		}
		body, _ := io.ReadAll(part)
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			received.html = string(body)
		} else {
			received.text = string(body)
		}
	}
}
