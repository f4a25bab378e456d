package hub

import (
	"cmp"
	"io"
	"log/slog"
	"net/url"
	"time"

	"krawl/internal/platform/netguard"
)

// DefaultURL is the Hugging Face hub.
const DefaultURL = "https://huggingface.co"

// Config says where models are kept, and where the missing ones come from.
type Config struct {
	// Off makes a Provider hand out no model.
	Off bool
	// Dir is the models folder. Empty is DefaultDir.
	Dir string
	// URL is the hub's base, and may hold a user name and password. With nil, nothing is downloaded.
	URL *url.URL
	// Catalogue replaces the release's models, unless it is nil.
	Catalogue []Model
	Network   netguard.Network
	Log       *slog.Logger
	// Terminal, if set, gets a progress bar. Otherwise progress goes to the log.
	Terminal io.Writer

	// BusyWait is how long in all a download waits for a hub that asks it to come back later. Zero is 5 s.
	BusyWait time.Duration
	// StallTimeout is how long the hub may send nothing. Zero is 30 s.
	StallTimeout time.Duration
	// RetryWait is how long a Provider waits after a download's first failure. Zero is 15 s.
	RetryWait time.Duration
}

func (c Config) withDefaults() Config {
	if c.Catalogue == nil {
		c.Catalogue = Catalogue()
	}
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	c.BusyWait = cmp.Or(c.BusyWait, 5*time.Second)
	c.StallTimeout = cmp.Or(c.StallTimeout, 30*time.Second)
	c.RetryWait = cmp.Or(c.RetryWait, 15*time.Second)
	return c
}
