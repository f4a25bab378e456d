package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// modelsOff is a variable, and not a flag, so that a flag overrides it and older releases ignore it.
const modelsOff = "KRAWL_MODELS=off"

// browserOff keeps the scripts of a real page from loading anything.
const browserOff = "KRAWL_BROWSER=off"

// Isolate gives this process, and those that it starts, a cache folder inside dir in place of the
// user's, and turns the local models off. It is called once, before any server starts.
func Isolate(dir string) error {
	// Go's build cache is in the user's cache folder too, and must stay there.
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		return fmt.Errorf("find Go's build cache: %w", err)
	}
	return errors.Join(
		os.Setenv("GOCACHE", strings.TrimSpace(string(buildCache))),
		os.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "cache")),
		os.Setenv("KRAWL_MODELS", "off"),
	)
}
