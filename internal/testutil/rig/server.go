// Package rig builds the krawl binary and runs it as a process, for the tests
// that kill it, the benchmarks and the evaluations.
package rig

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"krawl/client"
)

// Server is a running krawl serve.
type Server struct {
	URL     string
	DB      string
	Key     string // sent with each Call, if set
	Process *os.Process
	cmd     *exec.Cmd
}

// Serve starts a server that searches only docs and may reach loopback, on a free
// port unless flags name one. Its local models are off unless flags turn them on, as those
// of realmodels.Flags do. It returns once the server listens.
func Serve(binary, db, docs string, log io.Writer, flags ...string) (*Server, error) {
	cmd := exec.Command(binary, "serve",
		"--addr", "127.0.0.1:0",
		"--db", db,
		"--docs", docs,
		"--webhook-allow", "127.0.0.0/8",
		"--fetch-allow", "127.0.0.0/8",
		"--rate-limit", "0",
	)
	cmd.Args = append(cmd.Args, flags...)
	cmd.Env = append(environWithoutSettings(), modelsOff, browserOff, raceOptions())
	cmd.Stderr = log
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, fmt.Errorf("open the output of krawl serve: %w", err)
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start krawl serve: %w", err)
	}
	firstLine, _ := bufio.NewReader(stdout).ReadString('\n') // empty if the server exits
	_, url, listening := strings.Cut(strings.TrimSpace(firstLine), "listening on ")
	if !listening {
		return nil, fmt.Errorf("krawl serve did not start: %w", cmd.Wait())
	}
	return &Server{URL: url, DB: db, Process: cmd.Process, cmd: cmd}, nil
}

// environWithoutSettings keeps the caller's own Krawl settings from the server.
func environWithoutSettings() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "KRAWL_")
	})
}

// Ready returns once the server's /ready answers 200.
func (s *Server) Ready(ctx context.Context) error {
	for {
		response, err := http.Get(s.URL + "/ready")
		if err != nil {
			return fmt.Errorf("wait until the server is ready: %w", err)
		}
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return nil
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Embedded returns once every document of the server's collections has its vectors.
func (s *Server) Embedded(ctx context.Context) error {
	for {
		var collections struct{ Items []client.Collection }
		if err := s.Call("GET /collections", nil, &collections); err != nil {
			return err
		}
		if !slices.ContainsFunc(collections.Items, func(c client.Collection) bool { return c.Indexed < c.Documents }) {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Kill ends the server as a crash would. It does nothing to one that has ended.
func (s *Server) Kill() {
	_ = s.Process.Kill()
	_ = s.cmd.Wait()
}

// Stop asks the server to stop, and waits for its exit.
func (s *Server) Stop() error {
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		return fmt.Errorf("signal the server: %w", err)
	}
	return s.cmd.Wait()
}
