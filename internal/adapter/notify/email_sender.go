package notify

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"krawl/internal/platform/secret"
	"krawl/internal/platform/textutil"
	"krawl/internal/platform/timeutil"
)

// mailSender hands each message to the operator's SMTP server, whose address is trusted.
type mailSender struct{ Config }

// Check implements Sender.
func (s mailSender) Check(_ context.Context, to Target) error {
	_, err := s.Mail.recipient(to)
	return err
}

// Send implements Sender.
func (s mailSender) Send(ctx context.Context, message Message) Result {
	recipient, err := s.Mail.recipient(message.To)
	if err != nil {
		// Another node, or this one after a restart, may have a mail server.
		return Result{Error: err.Error(), Cause: "the address is not allowed", Permanent: s.Mail.Server != nil}
	}
	composed, err := s.compose(message, recipient)
	if err != nil {
		return Result{Error: "the email could not be written: " + err.Error(), Permanent: true}
	}
	ctx, cancel := context.WithTimeout(ctx, message.Timeout)
	defer cancel()
	err = s.deliver(ctx, composed, message)
	switch {
	case err == nil:
		return Result{Code: 250}
	case ctx.Err() != nil:
		text := "timeout: the mail server did not finish within " + timeutil.FormatDuration(message.Timeout)
		return Result{Error: text, Cause: text}
	}
	return s.failure(err)
}

func (s mailSender) compose(message Message, recipient string) (*mail.Msg, error) {
	var content emailContent
	if err := json.Unmarshal(message.Body, &content); err != nil {
		return nil, err
	}
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(m.From(s.Mail.From.String()), m.To(recipient)); err != nil {
		return nil, err
	}
	// Every attempt has the same id, by which a mailbox can drop a repeat.
	_, domain, _ := strings.Cut(s.Mail.From.Address, "@")
	m.SetMessageIDWithValue(message.ID + "@" + domain)
	m.SetDateWithValue(s.Clock())
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	// A mail program would decode a page's own =?utf-8?…?= in a subject.
	m.Subject(strings.ReplaceAll(content.Subject, "=?", "= ?"))
	m.SetBodyString(mail.TypeTextPlain, content.Text)
	m.AddAlternativeString(mail.TypeTextHTML, content.HTML)
	return m, nil
}

func (s mailSender) deliver(ctx context.Context, composed *mail.Msg, message Message) error {
	server := s.Mail.Server
	options := []mail.Option{mail.WithTimeout(message.Timeout), mail.WithoutNoop()}
	switch {
	case server.ImplicitTLS:
		options = append(options, mail.WithSSL())
	case isLoopback(server.Host):
		options = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic))
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	options = append(options, mail.WithPort(server.Port), mail.WithDialContextFunc(s.dialer(ctx)))
	if server.User != "" {
		options = append(options, mail.WithSMTPAuthCustom(&passwordAuth{server: server}))
	}
	client, err := mail.NewClient(server.Host, options...)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	defer client.Close()
	err = client.Send(composed)
	if composed.IsDelivered() {
		return nil
	}
	return err
}

// dialer returns connections that are closed when an attempt's time is up, whatever the server is doing.
func (s mailSender) dialer(attempt context.Context) mail.DialContextFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		dial := s.Guard.Network.Dial
		if dial == nil {
			dial = new(net.Dialer).DialContext
		}
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(attempt, func() { _ = conn.Close() })
		if s.Mail.Server.ImplicitTLS {
			return tls.Client(conn, &tls.Config{ServerName: s.Mail.Server.Host}), nil
		}
		return conn, nil
	}
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}

// failure makes a 5xx for the message final. One for the connection or the password is the operator's to mend.
func (s mailSender) failure(err error) Result {
	text := secret.Redact(err.Error(), []string{s.Mail.Server.Password})
	result := Result{Error: "the mail server did not take it: " + textutil.Short(text, maxExcerpt/2)}
	if refused, ok := errors.AsType[*mail.SendError](err); ok {
		result.Code = refused.ErrorCode()
		result.Permanent = result.Code >= 500 && refused.Reason != mail.ErrSMTPMailFrom
	} else if answer, ok := errors.AsType[*textproto.Error](err); ok {
		result.Code = answer.Code
	}
	if result.Code != 0 {
		result.Status = strconv.Itoa(result.Code)
	}
	return result
}

// passwordAuth is PLAIN, or LOGIN for a server that offers only that.
type passwordAuth struct {
	server *MailServer
	smtp.Auth
}

// Start implements smtp.Auth. The connection has TLS by now, unless it is on loopback.
func (a *passwordAuth) Start(info *smtp.ServerInfo) (string, []byte, error) {
	a.Auth = smtp.PlainAuth("", a.server.User, a.server.Password, a.server.Host, true)
	if !slices.Contains(info.Auth, "PLAIN") {
		a.Auth = smtp.LoginAuth(a.server.User, a.server.Password, a.server.Host, true)
	}
	return a.Auth.Start(info)
}
