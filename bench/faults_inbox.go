//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/emersion/go-smtp"

	"krawl/webhook"
)

// inbox takes webhooks, of which it fails one in ten, and email.
type inbox struct {
	hookURL   string
	mailFlags []string

	mu       sync.Mutex
	requests int
	seen     map[string]bool          // by event id
	endings  map[string]webhook.Event // by the id of a task or a run
	digested map[string]int           // how many digests each run was in
	mailed   map[string]bool          // the new prices that emails told of
	faults   []error
}

func newInbox(h *harness) (*inbox, error) {
	in := &inbox{
		seen:     map[string]bool{},
		endings:  map[string]webhook.Event{},
		digested: map[string]int{},
		mailed:   map[string]bool{},
	}
	in.hookURL = h.site(in.receive)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSession{in}, nil }))
	server.ErrorLog = log.New(io.Discard, "", 0)
	go func() { _ = server.Serve(listener) }()
	h.cleanup(func() { _ = server.Close() })
	in.mailFlags = []string{"--smtp-url", "smtp://" + listener.Addr().String(), "--smtp-from", "krawl@example.com"}
	return in, nil
}

func (in *inbox) receive(w http.ResponseWriter, r *http.Request) {
	var event webhook.Event
	err := json.NewDecoder(r.Body).Decode(&event)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.requests++
	if err != nil || in.requests%10 == 0 {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	if in.seen[event.EventID] {
		return
	}
	in.seen[event.EventID] = true
	for _, told := range event.Events {
		in.digested[told.RunID]++
	}
	isEnding := event.Type == webhook.Completed || event.Type == webhook.Error
	if !isEnding || r.URL.Path == digestPath {
		return
	}
	id := event.TaskID + event.RunID
	if _, hasEnded := in.endings[id]; hasEnded {
		in.faults = append(in.faults, fmt.Errorf("%s ended twice", id))
	}
	in.endings[id] = event
}

func (in *inbox) countEndings() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.endings)
}

type mailSession struct{ inbox *inbox }

func (mailSession) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSession) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (mailSession) Reset()                               {}
func (mailSession) Logout() error                        { return nil }

// mailedPrice captures what follows an arrow in quoted-printable text.
var mailedPrice = regexp.MustCompile(`=E2=86=92 (\$\d+)`)

func (s mailSession) Data(message io.Reader) error {
	data, err := io.ReadAll(message)
	if err != nil {
		return err
	}
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	for _, match := range mailedPrice.FindAllStringSubmatch(strings.ReplaceAll(string(data), "=\r\n", ""), -1) {
		s.inbox.mailed[match[1]] = true
	}
	return nil
}
