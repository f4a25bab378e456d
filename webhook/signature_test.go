package webhook_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"krawl/webhook"
)

const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"

var (
	body = []byte(`{"event":"ping"}`)
	sent = time.Unix(1736935532, 0)
)

// The value is from: printf '%s.%s' "$T" "$BODY" | openssl dgst -sha256 -hmac "$SECRET"
func TestSignAgreesWithOpenSSL(t *testing.T) {
	const want = "t=1736935532,v1=1a8a3ac82c7f2c7dffb6007aec2afc73062518de94bb6639664828f9fe2b5785"
	if got := webhook.Sign(body, sent, secret); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVerify(t *testing.T) {
	good := webhook.Sign(body, sent, secret)
	_, v1, _ := strings.Cut(good, ",")
	for name, c := range map[string]struct {
		header string
		after  time.Duration
		want   error
	}{
		"fresh":              {good, 0, nil},
		"300 s old":          {good, 300 * time.Second, nil},
		"300 s early":        {good, -300 * time.Second, nil},
		"301 s old":          {good, 301 * time.Second, webhook.ErrExpired},
		"301 s early":        {good, -301 * time.Second, webhook.ErrExpired},
		"first of two":       {webhook.Sign(body, sent, secret, "other"), 0, nil},
		"last of two":        {webhook.Sign(body, sent, "other", secret), 0, nil},
		"beside a new kind":  {good + ",v2=zz", 0, nil},
		"another secret":     {webhook.Sign(body, sent, "other"), 0, webhook.ErrMismatch},
		"another body":       {webhook.Sign([]byte("{}"), sent, secret), 0, webhook.ErrMismatch},
		"another time":       {"t=1736935533," + v1, 0, webhook.ErrMismatch},
		"cut short":          {good[:len(good)-2], 0, webhook.ErrMismatch},
		"t in milliseconds":  {webhook.Sign(body, time.Unix(sent.UnixMilli(), 0), secret), 0, webhook.ErrExpired},
		"empty":              {"", 0, webhook.ErrMalformed},
		"no time":            {v1, 0, webhook.ErrMalformed},
		"no signature":       {"t=1736935532", 0, webhook.ErrMalformed},
		"two times":          {"t=1," + good, 0, webhook.ErrMalformed},
		"time out of bounds": {"t=99999999999999999999," + v1, 0, webhook.ErrMalformed},
	} {
		if err := webhook.Verify(body, c.header, secret, sent.Add(c.after)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	if webhook.Verify(body, webhook.Sign(body, sent, ""), "", sent) == nil {
		t.Error("an empty secret verified")
	}
}

// FuzzVerify holds that no header passes without the signature in it, and that
// whatever is signed passes.
func FuzzVerify(f *testing.F) {
	good := webhook.Sign(body, sent, secret)
	for _, header := range []string{good, good + ",v1=", " t=+1,,=v1", "t=1736935532,v1=zz,t="} {
		f.Add(header, body)
	}
	f.Fuzz(func(t *testing.T, header string, body []byte) {
		signed := webhook.Sign(body, sent, secret)
		if err := webhook.Verify(body, signed, secret, sent); err != nil {
			t.Errorf("its own signature: %v", err)
		}
		_, mac, _ := strings.Cut(signed, "v1=")
		if webhook.Verify(body, header, secret, sent) == nil && !strings.Contains(strings.ToLower(header), mac) {
			t.Errorf("%q passed", header)
		}
	})
}

func ExampleVerify() {
	header := webhook.Sign(body, time.Now(), secret)
	fmt.Println(webhook.Verify(body, header, secret, time.Now()))
	fmt.Println(webhook.Verify([]byte("{}"), header, secret, time.Now()))
	// Output:
	// <nil>
	// webhook: no signature matches the body and the secret
}
