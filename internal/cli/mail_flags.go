package cli

import (
	"errors"
	"net/mail"
	"strings"

	"github.com/spf13/pflag"

	"krawl/internal/adapter/notify"
)

func declareMail(f *pflag.FlagSet, config *notify.MailConfig) {
	define(f, &config.Server, "smtp-url", "url", "", notify.ParseMailServer,
		"the mail server: smtp://user:password@host:port, with STARTTLS beyond loopback, or smtps://")
	f.Lookup("smtp-url").Annotations = map[string][]string{secretFlag: {}}
	define(f, &config.From, "smtp-from", "address", "", senderAddress, "the address that email comes from")
	defineList(f, &config.Domains, "email-domains", "domains", emailDomain,
		"where accounts other than the default one may send email")
}

func senderAddress(text string) (*mail.Address, error) {
	address, err := mail.ParseAddress(text)
	if err != nil {
		return nil, errors.New(`it must be an address such as krawl@example.com or "Krawl <krawl@example.com>"`)
	}
	return address, nil
}

func emailDomain(text string) (string, error) {
	text = strings.TrimPrefix(text, "@")
	if strings.ContainsAny(text, "@*/: ") {
		return "", errors.New("each must be a whole domain, such as example.com")
	}
	return text, nil
}

func checkMail(config notify.MailConfig) error {
	if config.Server != nil && config.From == nil {
		return errors.New("--smtp-url needs --smtp-from, the address that email comes from")
	}
	return nil
}
