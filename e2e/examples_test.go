//go:build full

package e2e

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"krawl/webhook"
)

func TestExampleReceivers(t *testing.T) {
	t.Parallel()
	const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	built := filepath.Join(t.TempDir(), "receiver")
	must(t, exec.Command("go", "build", "-o", built, "../examples/go").Run())
	for _, args := range [][]string{{built}, {"python3", "../examples/python/receiver.py"}, {"node", "../examples/node/receiver.mjs"}} {
		t.Run(filepath.Base(args[0]), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
			cmd.Env = append(os.Environ(), "PORT=0", "KRAWL_WEBHOOK_SECRET="+secret)
			stdout, err := cmd.StdoutPipe()
			must(t, err)
			must(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Wait() })
			lines := bufio.NewScanner(stdout)
			printed := func() string {
				lines.Scan()
				return lines.Text()
			}
			url := strings.TrimPrefix(printed(), "listening on ")

			s := start(t, "--webhook-secret", secret)
			accepted := s.submit("query", question+" ñ 😀", "webhook_url", url)
			s.ended(accepted.ID)
			d := s.attempted(s.deliveries("")[0].ID, 1)
			equal(t, "status", d.Status, "delivered")
			equal(t, "it handles the event", printed(), "completed "+d.EventID)

			s.do("POST /webhooks/deliveries/"+d.ID+"/replay", "").is(http.StatusAccepted)
			equal(t, "a duplicate's answer", s.attempted(d.ID, 2).Attempts[1].Status, http.StatusNoContent)
			forged := []byte(`{"event":"ping","event_id":"forged"}`)
			for _, header := range []string{"", "t=²,v1=é", webhook.Sign(forged, time.Now(), "another secret"),
				webhook.Sign(forged, time.Now().Add(-time.Hour), secret), webhook.Sign(forged, time.Now().Add(time.Hour), secret)} {
				api{t: t, url: url}.do("POST /", string(forged), "X-Krawl-Signature", header).is(http.StatusUnauthorized)
			}
			s.do("POST /webhooks/endpoints/"+accepted.EndpointID+"/rotate", "").is(http.StatusOK)
			id := s.ping(accepted.EndpointID)
			equal(t, "the next that it handles, in a rotation", printed(), "ping "+id)
		})
	}
}

func TestOpenSSLReproducesTheSignature(t *testing.T) {
	t.Parallel()
	s, hook := start(t), newReceiver(t)
	secret := s.ask(hook.URL).Secret
	event := hook.next()
	at, v1, _ := strings.Cut(strings.TrimPrefix(event.signature(), "t="), ",v1=")
	cmd := exec.Command("sh", "-c", `printf '%s.%s' "$T" "$BODY" | openssl dgst -sha256 -hmac "$SECRET"`)
	cmd.Env = append(os.Environ(), "T="+at, "BODY="+string(event.body), "SECRET="+secret)
	printed, err := cmd.Output()
	must(t, err)
	contains(t, string(printed), "= "+v1+"\n")
}
