package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
)

// Postgres is a throwaway PostgreSQL server on loopback, at its default durability.
type Postgres struct {
	// URL names its one database, which is empty at first.
	URL     string
	binDir  string
	dataDir string
	port    int
}

// StartPostgres makes one with the programs that are installed.
func StartPostgres() (*Postgres, error) {
	binDir, err := postgresBinDir()
	if err != nil {
		return nil, err
	}
	// The listener reserves the port while initdb runs.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("find a free port: %w", err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	p := &Postgres{
		URL:     fmt.Sprintf("postgres://krawl@127.0.0.1:%d/postgres?sslmode=disable", port),
		binDir:  binDir,
		dataDir: filepath.Join(os.TempDir(), fmt.Sprint("krawl-postgres-", port)),
		port:    port,
	}
	err = p.run("initdb", "--username=krawl", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	listener.Close()
	if err != nil {
		return nil, err
	}
	return p, p.Start()
}

func postgresBinDir() (string, error) {
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		return filepath.Dir(path), nil
	}
	paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl") // Debian keeps them off the PATH
	if len(paths) == 0 {
		return "", errors.New("pg_ctl is not on the PATH; install PostgreSQL's server")
	}
	return filepath.Dir(paths[len(paths)-1]), nil
}

func (p *Postgres) run(program string, args ...string) error {
	return runAsOwner(append([]string{filepath.Join(p.binDir, program), "--pgdata", p.dataDir}, args...)...)
}

func runAsOwner(args ...string) error {
	program := filepath.Base(args[0])
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = os.TempDir()
	if err := run(cmd); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}

// Start starts the server, and returns when it accepts connections.
func (p *Postgres) Start() error {
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=", p.port)
	return p.run("pg_ctl", "start", "--log", filepath.Join(p.dataDir, "log"), "--options", options)
}

// Crash ends the server with no checkpoint, so that its next start must recover.
func (p *Postgres) Crash() error { return p.run("pg_ctl", "stop", "--mode", "immediate") }

// FailWrites keeps the server's processes from writing to any file, as a full disk does, until its next start.
// It needs Linux.
func (p *Postgres) FailWrites() error {
	const script = `server=$(head -1 "$0/postmaster.pid")
		for id in $server $(cat /proc/$server/task/$server/children); do prlimit --pid $id --fsize=0; done; true`
	return runAsOwner("sh", "-c", script, p.dataDir)
}

// Remove ends the server, and deletes its files.
func (p *Postgres) Remove() {
	_ = p.Crash() // it may be down already
	_ = os.RemoveAll(p.dataDir)
}
