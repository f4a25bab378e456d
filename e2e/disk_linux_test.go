package e2e

import (
	"net/http"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	hook := newFlakyReceiver(t)
	p := spawn(t, newSQLite(t), newDocs(t), "--webhook-retries", quickRetries)
	room := func(bytes uint64) {
		must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	room(2 << 20)
	var acknowledged []string
	for refusals := 0; refusals < 20; {
		r := p.do("POST /research/async", object("query", question, "webhook_url", hook.URL))
		if r.status == http.StatusAccepted {
			acknowledged = append(acknowledged, as[task](r).ID)
			continue
		}
		refusals++
		r.refused(http.StatusServiceUnavailable, "disk")
		equal(t, "has Retry-After", r.header.Get("Retry-After") != "", true)
	}
	equal(t, "tasks, which can still be read", len(p.tasks()), len(acknowledged))

	room(unix.RLIM_INFINITY)
	hook.checkEndedOnce(p.api, append(acknowledged, p.ask(hook.URL).ID))
}
