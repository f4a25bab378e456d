// Package version names this build, to operators and to the servers that it calls.
package version

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// packaged is set by the linker's -X flag, for a build that has no repository or is a snapshot.
var packaged string

// Number is the release: a tag such as 1.2.0, or the time and the commit of a build between tags.
var Number = cmp.Or(packaged, fromBuild(), "devel")

// fromBuild returns what the go command found in the repository. It finds nothing for go run and go test.
func fromBuild() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "(devel)" {
		return ""
	}
	return strings.TrimPrefix(info.Main.Version, "v")
}

// UserAgent is the User-Agent header of Krawl's requests.
func UserAgent() string { return "Krawl/" + Number }
