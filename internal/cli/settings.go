package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"krawl/internal/app"
	"krawl/internal/engine/research"
	"krawl/internal/platform/secret"
	"krawl/internal/platform/timeutil"
	"krawl/internal/service/account"
	"krawl/internal/service/delivery"
	"krawl/internal/transport/mcp"
)

// serveSettings are the settings of krawl serve. Each is declared once, here,
// for its flag, its variable and its help.
type serveSettings struct {
	app.Config
	plansFile string
	logLevel  string
	logFormat string
}

func (s *serveSettings) declare(f *pflag.FlagSet) {
	f.SortFlags = false
	f.StringVar(&s.Addr, "addr", "127.0.0.1:8080", "where to listen; beyond loopback it needs an API key")
	declareDatabase(f, &s.Database)
	f.StringVar(&s.Accounts.APIKey, "api-key", "", "the default account's key; krawl keys create makes others")
	declareResearch(f, &s.Research)
	defineList(f, &s.DocsAccounts, "docs-accounts", "names", docsAccount,
		"accounts besides the default one that may search the --docs folders; * is all")

	defineList(f, &s.WebhookAllow, "webhook-allow", "ranges", addressRange,
		"private CIDR ranges that webhooks may reach, over plain HTTP too")
	f.StringVar(&s.Deliveries.Secret, "webhook-secret", "",
		"the secret of endpoints made on first use, 24 characters or more; without it each gets its own")
	define(f, &s.Deliveries.Timeout, "webhook-timeout", "duration", "10s", positiveDuration,
		"how long a receiver has to answer")
	define(f, &s.Deliveries.Retries, "webhook-retries", "durations", "5s,30s,2m,10m,30m,2h,5h,10h,24h,36h", retrySchedule,
		"waits between attempts; none sends once")
	declareMail(f, &s.Mail)
	define(f, &s.Deliveries.PublicURL, "public-url", "url", "", publicURL,
		"where people reach this server, for the links in messages and feeds")
	f.StringVar(&s.EncryptionKey, "encryption-key", "", "encrypts every secret in the database")

	define(f, &s.Runs.Workers, "workers", "number", "16", between(0, 10_000),
		"runs at once; with 0, tasks are accepted and left waiting")
	define(f, &s.Runs.QueueLimit, "queue-limit", "number", "10000", between(0, math.MaxInt32),
		"tasks that an account may have waiting")
	define(f, &s.Runs.Timeout, "task-timeout", "duration", "10m", positiveDuration, "how long one run may take")
	define(f, &s.MCPWait, "mcp-wait", "duration", mcp.DefaultResearchWait.String(), positiveDuration,
		"how long MCP's research tool waits for its report before it gives the task's id")
	define(f, &s.LookoutMinInterval, "lookout-min-interval", "duration", "1m", timeutil.ParseDuration,
		"the shortest schedule, and the wait between runs asked for by hand")
	define(f, &s.Retention, "retention", "duration", "90d", timeutil.ParseDuration,
		"how long finished work is kept; 0 is for ever")

	define(f, &s.Accounts.RateLimit, "rate-limit", "number", "600", between(0, math.MaxInt32),
		"API requests a minute for an account with no plan; 0 is no limit")
	define(f, &s.Accounts.StorageLimit, "storage-limit", "size", "1GiB", account.ParseSize,
		"what an account may upload, unless its plan says; 0 is no limit")
	f.StringVar(&s.plansFile, "plans", "", "a JSON file of plans and their limits")
	f.StringVar(&s.Billing.StripeSecret, "stripe-webhook-secret", "",
		"the signing secret of Stripe's endpoint; turns billing on")

	define(f, &s.logLevel, "log-level", "level", "info", oneOf("debug", "info", "warn", "error"),
		"debug, info, warn or error")
	define(f, &s.logFormat, "log-format", "format", "text", oneOf("text", "json"), "text or json")
}

func publicURL(text string) (string, error) {
	u, err := url.Parse(text)
	isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	if !isWeb || u.User != nil || u.RawQuery+u.Fragment != "" {
		return "", errors.New("it must be a URL such as https://krawl.example.com, with no password or query")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

func docsAccount(name string) (string, error) {
	if name == research.EveryAccount {
		return name, nil
	}
	return name, account.CheckName(name)
}

// check refuses settings that do not go together, and reads the plans file.
func (s *serveSettings) check() (err error) {
	s.Accounts.APIKey = strings.TrimSpace(s.Accounts.APIKey) // as a header's value is
	if s.Deliveries.Secret != "" {
		if err := delivery.CheckSecret(s.Deliveries.Secret); err != nil {
			return fmt.Errorf("--webhook-secret: %w", err)
		}
	}
	if s.plansFile != "" {
		s.Accounts.Plans, err = account.ReadPlans(s.plansFile)
		if err != nil {
			return fmt.Errorf("the plans file %s: %w", s.plansFile, err)
		}
	} else if s.Billing.StripeSecret != "" {
		return errors.New("--stripe-webhook-secret needs --plans, which says what each price buys")
	}
	return checkMail(s.Mail)
}

func (s *serveSettings) logger(w io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(s.logLevel)) // the flag accepts only names of levels
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: maskURLs}
	if s.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// maskURLs keeps a secret out of the log even if a library's error repeats a URL.
func maskURLs(_ []string, attr slog.Attr) slog.Attr {
	switch attr.Value.Kind() {
	case slog.KindString:
		attr.Value = slog.StringValue(secret.MaskText(attr.Value.String()))
	case slog.KindAny:
		if err, ok := attr.Value.Any().(error); ok {
			attr.Value = slog.StringValue(secret.MaskText(err.Error()))
		}
	}
	return attr
}
