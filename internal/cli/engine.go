package cli

import (
	"errors"
	"log/slog"
	"math"
	"net/netip"
	"strconv"

	"github.com/spf13/pflag"

	"krawl/internal/fetch"
	"krawl/internal/netguard"
	"krawl/internal/research"
	"krawl/internal/source"
)

// researchSettings say where research may look.
type researchSettings struct {
	docs       []string
	fetchAllow []netip.Prefix
	fetchRate  float64
}

func (s *researchSettings) declare(f *pflag.FlagSet) {
	defineList(f, &s.docs, "docs", "folders", asIs, "folders of documents to search")
	defineList(f, &s.fetchAllow, "fetch-allow", "ranges", addressRange, "private CIDR ranges that page reads may reach")
	define(f, &s.fetchRate, "fetch-rate", "number", "4", requestRate, "page requests a second to one host; 0 is no limit")
}

func requestRate(text string) (float64, error) {
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || rate < 0 || math.IsNaN(rate) || math.IsInf(rate, 0) {
		return 0, errors.New("must be a number, 0 or more")
	}
	return rate, nil
}

// engine returns an engine whose index is still to be filled, and what closes it.
func (s *researchSettings) engine(world World, log *slog.Logger) (engine *research.Engine, closeEngine func(), err error) {
	guard := &netguard.Guard{Allow: s.fetchAllow, Flag: "--fetch-allow", Network: world.Network}
	engine = &research.Engine{Reader: fetch.New(guard, fetch.Config{Rate: s.fetchRate}), Now: world.Clock}
	if len(s.docs) == 0 {
		return engine, engine.Reader.Close, nil
	}
	if engine.Docs, err = source.OpenDocs(s.docs, log); err != nil {
		return nil, nil, err
	}
	return engine, func() {
		engine.Reader.Close()
		_ = engine.Docs.Close()
	}, nil
}
