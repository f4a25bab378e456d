package cli

import (
	"errors"
	"math"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"

	"krawl/internal/adapter/fetch/render"
	"krawl/internal/app"

	"github.com/spf13/pflag"
)

// declareResearch declares the flags that say where research may look.
func declareResearch(f *pflag.FlagSet, s *app.ResearchConfig) {
	defineList(f, &s.Docs, "docs", "folders", asIs, "folders of documents to search")
	declareFetchAllow(f, &s.FetchAllow)
	define(f, &s.Fetch.Rate, "fetch-rate", "number", "4", requestRate,
		"page requests a second to one host; 0 is no limit")
	declareUserAgent(f, &s.Fetch.UserAgent)
	define(f, &s.Fetch.Browser.Program, "browser", "path", "", browserProgram,
		"the browser for pages that scripts draw, or off; by default Chrome or Chromium, if installed")
	f.BoolVar(&s.Fetch.Browser.NoSandbox, "browser-no-sandbox", false,
		"runs the browser without its sandbox, as root and most containers need")
	defineList(f, &s.Sources, "sources", "names", asIs,
		"searched when a request names none; by default the docs, else the configured services, else the keyless ones")
	declareServices(f, &s.Services)
	declareLocalModels(f, &s.LocalModels)
	declareModel(f, &s.Model)
}

func declareFetchAllow(f *pflag.FlagSet, ranges *[]netip.Prefix) {
	defineList(f, ranges, "fetch-allow", "ranges", addressRange, "private CIDR ranges that page reads may reach")
}

func declareUserAgent(f *pflag.FlagSet, userAgent *string) {
	define(f, userAgent, "user-agent", "text", "", headerText,
		"replaces the User-Agent of page reads, for sites that ask for a name and an email address")
}

func browserProgram(text string) (string, error) {
	if strings.EqualFold(text, render.Off) {
		return render.Off, nil
	}
	if _, err := exec.LookPath(text); err != nil {
		return "", errors.New("there is no such program; give the path of Chrome or Chromium, or off")
	}
	return text, nil
}

// headerText accepts what a header can carry, spaces included.
func headerText(text string) (string, error) {
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errors.New("it must be printable ASCII")
	}
	return text, nil
}

func requestRate(text string) (float64, error) {
	rate, err := strconv.ParseFloat(text, 64)
	isFinite := !math.IsNaN(rate) && !math.IsInf(rate, 0)
	if err != nil || rate < 0 || !isFinite {
		return 0, errors.New("must be a number, 0 or more")
	}
	return rate, nil
}
