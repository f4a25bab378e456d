package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
	"time"
)

// SignatureHeader is the HTTP header that carries a delivery's signature.
const SignatureHeader = "X-Krawl-Signature"

// tolerance is how many seconds a signature's time may be from the clock.
const tolerance = 300

// The reasons why Verify refuses a delivery.
var (
	ErrMalformed = errors.New("webhook: the signature header is not of the form t=<seconds>,v1=<hex>")
	ErrMismatch  = errors.New("webhook: no signature matches the body and the secret")
	ErrExpired   = errors.New("webhook: the signature's time is more than 300 seconds from the clock")
)

// Sign returns the value of [SignatureHeader] for a body sent at the given
// time, with one v1 for each secret, in order.
func Sign(body []byte, at time.Time, secrets ...string) string {
	t := strconv.FormatInt(at.Unix(), 10)
	header := []byte("t=" + t)
	for _, secret := range secrets {
		header = hex.AppendEncode(append(header, ",v1="...), mac(secret, t, body))
	}
	return string(header)
}

// Verify checks a delivery's raw body against its [SignatureHeader]. It returns
// nil if any v1 in the header was made with the secret, within 300 seconds
// either side of now. Signatures are compared in constant time. An empty secret
// matches nothing, so that a setting left out cannot let forgeries in.
func Verify(body []byte, header, secret string, now time.Time) error {
	t, signatures := parse(header)
	seconds, err := strconv.ParseUint(t, 10, 62)
	if err != nil || len(signatures) == 0 {
		return ErrMalformed
	}
	want, matched := mac(secret, t, body), false
	for _, signature := range signatures {
		matched = hmac.Equal(signature, want) || matched
	}
	if !matched || secret == "" {
		return ErrMismatch
	}
	if age := now.Unix() - int64(seconds); age > tolerance || age < -tolerance {
		return ErrExpired
	}
	return nil
}

// parse passes over other schemes than v1, so that one can be added. A header
// with two times has no signatures.
func parse(header string) (t string, signatures [][]byte) {
	for part := range strings.SplitSeq(header, ",") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(part), "="); key {
		case "t":
			if t != "" {
				return "", nil
			}
			t = value
		case "v1":
			if signature, err := hex.DecodeString(value); err == nil {
				signatures = append(signatures, signature)
			}
		}
	}
	return t, signatures
}

func mac(secret, t string, body []byte) []byte {
	h := hmac.New(sha256.New, []byte(secret))
	h.Write([]byte(t + "."))
	h.Write(body)
	return h.Sum(nil)
}
