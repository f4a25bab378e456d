package websearch

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// retryAfter reads Retry-After, as seconds or as a date. Zero means that there is none.
func retryAfter(h http.Header) time.Duration {
	text := h.Get("Retry-After")
	if at, err := http.ParseTime(text); err == nil {
		return asPause(at.Sub(serverTime(h)).Seconds())
	}
	return secondsIn(text)
}

// spentUntil reads a pair of quota headers whose reset is in Unix seconds.
func spentUntil(prefix string) func(http.Header) time.Duration {
	return func(h http.Header) time.Duration {
		reset, err := strconv.ParseInt(h.Get(prefix+"Reset"), 10, 64)
		if err != nil || h.Get(prefix+"Remaining") != "0" {
			return 0
		}
		return asPause(float64(reset) - float64(serverTime(h).Unix()))
	}
}

// serverTime is now by the clock that set a reset, which may differ from this one.
func serverTime(h http.Header) time.Time {
	if at, err := http.ParseTime(h.Get("Date")); err == nil {
		return at
	}
	return time.Now()
}

// secondsIn reads a number of seconds. Zero means that text is not one.
func secondsIn(text string) time.Duration {
	seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0
	}
	return asPause(seconds)
}

// asPause is never zero, so that "now" differs from "not said".
func asPause(seconds float64) time.Duration {
	if seconds > 0 {
		return max(time.Duration(min(seconds, maxPause.Seconds())*float64(time.Second)), time.Millisecond)
	}
	return time.Millisecond
}
