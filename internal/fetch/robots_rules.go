package fetch

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/temoto/robotstxt"
)

const (
	// productToken is the name by which a robots.txt addresses Krawl.
	productToken = "krawl"
	// anchor opens every rule and path, because the library lets a rule with
	// * or $ match anywhere in a path. Escaping keeps it out of the rest of both.
	anchor = "/^"
)

// rules are the lines of a robots.txt that bind Krawl. They are kept as text,
// whose size is known, where compiled patterns take many times as much.
type rules string

// ownRules picks the lines out, since the library refuses a whole file for one
// stray line, and takes a group named "k" for Krawl's.
func ownRules(file string) rules {
	var own, common []string
	var forUs, forAll, named, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(file, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); key {
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			agent, _, _ := strings.Cut(value, "/")
			forUs, forAll = forUs || strings.EqualFold(agent, productToken), forAll || agent == "*"
			named = named || forUs
		case "allow", "disallow":
			if inRules = true; value == "" {
				continue
			}
			rule := key + ": " + anchor + escape(value) + "\n"
			if forUs {
				own = append(own, rule)
			} else if forAll {
				common = append(common, rule)
			}
		}
	}
	if !named {
		own = common
	}
	slices.Sort(own) // the library settles a tie by order, and "allow" must win it
	return rules(strings.Join(own, ""))
}

func (r rules) allow(u *url.URL) bool {
	if r == "" {
		return true
	}
	parsed, err := robotstxt.FromString("user-agent: *\n" + string(r))
	return err == nil && parsed.TestAgent(anchor+escape(u.RequestURI()), productToken)
}

var (
	escapable  = regexp.MustCompile(`%[0-9a-fA-F]{2}|[^!-~]|\^`)
	unreserved = regexp.MustCompile(`^[\w.~-]$`)
)

// escape gives a path one spelling, so that /caf%c3%a9 meets a rule for /café.
func escape(path string) string {
	return escapable.ReplaceAllStringFunc(path, func(match string) string {
		plain, _ := url.PathUnescape(match)
		if unreserved.MatchString(plain) {
			return plain
		}
		var escaped strings.Builder
		for _, c := range []byte(plain) {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
		return escaped.String()
	})
}
