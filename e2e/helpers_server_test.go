package e2e

import (
	"slices"
	"strings"
	"testing"

	"krawl/internal/adapter/infer/hub"
	"krawl/internal/cli"
)

const (
	loopback      = "127.0.0.0/8"
	encryptionKey = "correct horse"
)

// localFlags let a server read pages from loopback and send webhooks to it, with no pacing.
var localFlags = []string{
	"--webhook-allow", loopback,
	"--fetch-allow", loopback,
	"--fetch-rate", "0",
	"--lookout-min-interval", "0",
}

// server is `krawl serve` inside the test's process, with its own database, docs folder, clock and network. It embeds
// a client of its API, and the running command.
type server struct {
	*apiClient
	*command

	t       *testing.T
	db      string
	docs    string
	flags   []string
	env     map[string]string // the environment of the server and of runCLI
	clock   *testClock
	network testNetwork
	// catalogue replaces the real local models, if it is set.
	catalogue []hub.Model
	// privateDocs keeps the docs folder to the default account. Otherwise every account may search it.
	privateDocs bool
	// hasNoDocs starts it without --docs. Its flags must then name a search service on loopback.
	hasNoDocs bool

	// clients are pointed at the server's new port after each start.
	clients []*apiClient
}

// startServer starts a server with localFlags and these flags. Most tests begin with it.
func startServer(t *testing.T, flags ...string) *server {
	t.Helper()
	s := newServer(t, slices.Concat(localFlags, flags)...)
	s.start()
	return s
}

// newServer returns a server that is not running yet, and does not have localFlags.
func newServer(t *testing.T, flags ...string) *server {
	return newServerOn(t, newDatabase(t), flags...)
}

// newServerOn is newServer with a given database.
func newServerOn(t *testing.T, db string, flags ...string) *server {
	api := &apiClient{t: t}
	return &server{
		apiClient: api,
		t:         t,
		db:        db,
		docs:      newDocs(t),
		flags:     flags,
		clock:     &testClock{},
		clients:   []*apiClient{api},
	}
}

// getenv keeps the local models and the browser off, unless the test sets their variables or flags.
func (s *server) getenv(name string) string {
	value, isSet := s.env[name]
	if !isSet && (name == "KRAWL_MODELS" || name == "KRAWL_BROWSER") {
		return "off"
	}
	return value
}

func (s *server) cliEnv() cli.Env {
	return cli.Env{
		Getenv:    s.getenv,
		Clock:     s.clock.now,
		Network:   s.network.config(),
		Catalogue: s.catalogue,
	}
}

func (s *server) serveArgs(extraFlags ...string) []string {
	args := []string{"serve", "--addr", "127.0.0.1:0", "--db", s.db, "--rate-limit", "0"}
	if !s.hasNoDocs {
		args = append(args, "--docs", s.docs)
	}
	if !s.privateDocs {
		args = append(args, "--docs-accounts", "*")
	}
	return slices.Concat(args, s.flags, extraFlags)
}

// start starts the server and waits until it is ready. extraFlags apply to this start only.
func (s *server) start(extraFlags ...string) {
	s.t.Helper()
	s.command = startCommand(s.t, s.cliEnv(), s.serveArgs(extraFlags...)...)
	s.waitUntilServing()
}

// restart stops the server and starts it again. extraFlags apply to this start only.
func (s *server) restart(extraFlags ...string) {
	s.t.Helper()
	s.stop()
	s.start(extraFlags...)
}

func (s *server) waitUntilServing() {
	s.t.Helper()
	url := s.waitForStdout(`listening on (http://\S+)`)
	for _, api := range s.clients {
		api.url = url
	}
	s.waitUntilReady()
}

// startError checks that the server refuses to start with these flags, and returns its message.
func (s *server) startError(extraFlags ...string) string {
	s.t.Helper()
	c := startCommand(s.t, s.cliEnv(), s.serveArgs(extraFlags...)...)
	waitUntil(s.t, "the server exits or starts", func() bool {
		return c.hasExited() || c.stdout.String() != ""
	})
	c.stop()
	if c.exitCode == 0 {
		s.t.Fatalf("the server started with %q", extraFlags)
	}
	return c.stderr.String()
}

// runCLI runs another krawl command in the server's environment, and waits for it to exit.
func (s *server) runCLI(args ...string) *command {
	s.t.Helper()
	c := startCommand(s.t, s.cliEnv(), args...)
	waitFor(s.t, "the command to exit", c.exited)
	return c
}

// runCLIExpecting is runCLI for a command that must exit with this code.
func (s *server) runCLIExpecting(exitCode int, args ...string) *command {
	s.t.Helper()
	c := s.runCLI(args...)
	if c.exitCode != exitCode {
		s.t.Fatalf("%q exited with %d, want %d:\n%s", args, c.exitCode, exitCode, c.allOutput())
	}
	return c
}

// cliOutput runs a command that must succeed, and returns its stdout.
func (s *server) cliOutput(args ...string) string {
	s.t.Helper()
	return s.runCLIExpecting(0, args...).stdout.String()
}

// cliError runs a command that must exit with 1, and returns its stderr.
func (s *server) cliError(args ...string) string {
	s.t.Helper()
	return s.runCLIExpecting(1, args...).stderr.String()
}

// createKey makes an API key for an account. From then on the server refuses requests that have no key.
func (s *server) createKey(account string) string {
	s.t.Helper()
	return strings.TrimSuffix(s.cliOutput("keys", "create", "--db", s.db, "--account", account), "\n")
}

// clientFor returns a client with a new key for an account.
func (s *server) clientFor(account string) *apiClient {
	s.t.Helper()
	api := &apiClient{t: s.t, url: s.url, key: s.createKey(account)}
	s.clients = append(s.clients, api)
	return api
}
