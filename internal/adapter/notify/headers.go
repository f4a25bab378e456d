package notify

import (
	"slices"
	"strings"

	"krawl/internal/platform/httpheader"
)

// CheckHeaders returns a client's own headers under their canonical names. Its errors
// are shown to the client, and never repeat a value.
func CheckHeaders(headers map[string]string) (map[string]string, error) {
	return httpheader.Check(headers, func(name string) bool {
		return name == "Content-Type" || name == "User-Agent" ||
			strings.HasPrefix(name, "X-Krawl-") || strings.HasPrefix(name, "Webhook-")
	})
}

// headerSecrets lists the parts of the headers' values that are long enough to be tokens.
func headerSecrets(headers map[string]string) []string {
	const shortestToken = 8
	var tokens []string
	for _, value := range headers {
		tokens = append(tokens, strings.Fields(value)...)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return len(token) < shortestToken })
}
