package render

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/chromedp/chromedp"

	"krawl/internal/platform/textutil"
)

var programs = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

func (c Config) findProgram() (string, error) {
	if c.Program == Off {
		return "", &UnavailableError{"the browser is off; install Chromium, and start Krawl without --browser off"}
	}
	candidates := programs
	if c.Program != "" {
		candidates = []string{c.Program}
	}
	for _, name := range candidates {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if runtime.GOOS == "linux" && os.Geteuid() == 0 && !c.NoSandbox {
			return "", &UnavailableError{
				"Chromium has no sandbox as root; run Krawl as another user, or with --browser-no-sandbox",
			}
		}
		return path, nil
	}
	return "", &UnavailableError{"there is no browser; install Chromium or Chrome, or name one with --browser"}
}

// process is a running browser. Its context ends when it does.
type process struct {
	ctx  context.Context
	stop func()

	// The Browser's lock guards these.
	reads, users int
}

func startProcess(program string, noSandbox bool, userAgent string) (*process, error) {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.UserAgent(userAgent),
		chromedp.WindowSize(1280, 900),
		chromedp.Headless,
		chromedp.NoInheritEnv,
		chromedp.Env(safeEnvironment()...),
		// Left unset, the library would turn the sandbox off for root.
		chromedp.Flag("no-sandbox", noSandbox),
		// Whatever does not use a read's own proxy goes to one that does not exist.
		chromedp.ProxyServer("http://none.invalid:1"),
		chromedp.Flag("proxy-bypass-list", proxyLoopbackToo),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-features", "Translate,MediaRouter,WebRtcHideLocalIpsWithMdns,OptimizationHints"),
		chromedp.Flag("js-flags", "--max-old-space-size=512"),
		chromedp.Flag("password-store", "basic"),
	}
	for name := range strings.FieldsSeq(`no-first-run no-default-browser-check disable-gpu disable-quic disable-sync
		disable-background-networking disable-component-update disable-breakpad disable-crash-reporter
		disable-default-apps disable-extensions disable-dev-shm-usage disable-background-timer-throttling
		disable-renderer-backgrounding disable-backgrounding-occluded-windows block-new-web-contents
		deny-permission-prompts mute-audio use-mock-keychain`) {
		options = append(options, chromedp.Flag(name, true))
	}
	allocator, kill := chromedp.NewExecAllocator(context.Background(), options...)
	quiet := func(string, ...any) {} // its messages may hold a page's URL
	ctx, cancel := chromedp.NewContext(allocator, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	p := &process{ctx: ctx, stop: func() {
		kill()
		cancel()
	}}
	if err := chromedp.Do(ctx); err != nil {
		p.stop()
		return nil, startError(err)
	}
	go limitMemory(ctx, chromedp.FromContext(ctx).Browser.Process().Pid)
	return p, nil
}

// safeEnvironment leaves out Krawl's own variables, which hold its keys.
func safeEnvironment() []string {
	var variables []string
	for name := range strings.FieldsSeq("PATH HOME TMPDIR LANG TZ XDG_CACHE_HOME XDG_CONFIG_HOME SYSTEMROOT TEMP") {
		if value, isSet := os.LookupEnv(name); isSet {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func startError(err error) error {
	if strings.Contains(err.Error(), "sandbox") || strings.Contains(err.Error(), "namespace") {
		return &UnavailableError{"Chromium cannot use its sandbox here, as in most containers; " +
			"allow user namespaces, or start Krawl with --browser-no-sandbox"}
	}
	return &UnavailableError{"the browser did not start: " + textutil.Short(err.Error(), 200)}
}
