//go:build browser && linux

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"krawl/client"
)

var browserFlags = []string{"--browser", "chromium", "--browser-no-sandbox"}

// scriptedShop draws what it fetches from /price.
const scriptedShop = `<html><title>Kettle</title><style>.old {text-decoration: line-through}</style>
<div id="root"></div>
<script>
fetch("/price").then(r => r.text()).then(price => {
	alert("Welcome")
	root.innerHTML = "<h1>Kettle</h1><p><span class=old>$99</span> <b>" + price + "</b></p><div id=host></div>"
	host.attachShadow({mode: "open"}).innerHTML = "<p>The kettle holds two litres.</p>"
})
</script>`

func TestBrowserReadsWhatScriptsDraw(t *testing.T) {
	s := startServer(t, browserFlags...)
	pages := newPageSet(t, "/", scriptedShop, "/price", "$60", "/a.json", `{"price": 5}`)
	l := s.watchURLs("", pages.URL)
	l.runExpecting(noChanges)
	pages.set("/price", "$55")
	r := l.runExpecting("$60→$55")
	last := len(r.Sources)
	assertContains(t, s.sourceText(r.ID, last), "two litres")
	assertNotContains(t, s.sourceText(r.ID, last), "$99")
	png, err := client.New(s.url, "").Screenshot(t.Context(), r.ID, last)
	must(t, err)
	assertContains(t, string(png[:8]), "PNG")

	pages.set("/", pageDown)
	l.runExpecting("sources_unavailable")
	assertContains(t, l.warnings(), "502")

	file := s.watchWith(pages.URL+"/a.json", client.Reading{Render: "always"})
	pages.set("/a.json", `{"price": 6}`)
	file.runExpecting("5→6")
}

func TestBrowserWaitsAndComparesLikeWithLike(t *testing.T) {
	s := startServer(t, browserFlags...)
	late := func(price string) string {
		return `<html><h1>Kettle</h1><p>It is made of steel.</p><script>setTimeout(() => ` +
			`document.body.insertAdjacentHTML("beforeend", "<p id=price>` + price + `</p>"), 1200)</script>`
	}
	page := newSite(t, late("$60"))
	l := s.watchURLs("", page.URL)
	l.update("read", client.Reading{WaitFor: "#price"})
	assertContains(t, l.runExpecting(noChanges).Diff.Summary, "a new baseline")
	page.serve(late("$55"))
	l.runExpecting("$60→$55")
	l.update("read", client.Reading{Render: "never"})
	l.runExpecting(noChanges)
}

func TestBrowserSendsHeadersOnlyToTheirOrigin(t *testing.T) {
	s := startServer(t, browserFlags...)
	assertHeadersStayHome(t, s, "always")

	home, other := newSite(t, ""), newSite(t, "")
	var leaks atomic.Int64
	other.handle(func(_ http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), sessionToken) {
			leaks.Add(1)
		}
	})
	home.handle(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Cookie") != "id="+sessionToken:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/away":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case r.URL.Path == "/price":
			fmt.Fprint(w, "$60")
		default:
			fmt.Fprintf(w, `%s<img src="/away"><img src=%q><iframe src=%[2]q></iframe>`, scriptedShop, other.URL)
		}
	})
	read := &client.Reading{Render: "always", Headers: map[string]string{"Cookie": "id=" + sessionToken}}
	preview := s.request("POST /lookouts/preview", lookoutRequest{URLs: []string{home.URL}, Read: read})
	assertContains(t, preview.body, "$60")
	assertEqual(t, "requests with the secret to another origin", leaks.Load(), 0)
}

// newForbiddenHost listens on a loopback address that the server may not reach, and counts what arrives by TCP and UDP.
func newForbiddenHost(t *testing.T) (address string, arrivals *atomic.Int64) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:0")
	must(t, err)
	packets, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", listener.Addr().String())
	must(t, err)
	t.Cleanup(func() {
		_ = listener.Close()
		_ = packets.Close()
	})
	arrivals = new(atomic.Int64)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			arrivals.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 1500)); err == nil {
			arrivals.Add(1)
		}
	}()
	return listener.Addr().String(), arrivals
}

const probingPage = `<html><p>The page has words.</p>
<img src="http://HOST/img"><img src="/redirect">
<iframe src="http://HOST/frame"></iframe><iframe src="file://FILE"></iframe>
<link rel="prefetch" href="http://HOST/prefetch"><link rel="preconnect" href="https://HOST">
<a id="save" href="/download" download="krawl-test-download">Save</a>
<script>
const settled = (target, ...events) => new Promise(done => events.forEach(name => target.addEventListener(name, done)))
const peer = new RTCPeerConnection({iceServers: [
	{urls: "stun:HOST"}, {urls: "turn:HOST?transport=tcp", username: "a", credential: "b"}]})
peer.createDataChannel("a")
peer.setLocalDescription()
navigator.sendBeacon("http://HOST/beacon")
window.open("http://HOST/window")
save.click()
const worker = new Worker(URL.createObjectURL(new Blob(['fetch("http://HOST/worker").finally(() => postMessage(1))'])))
Promise.allSettled([
	fetch("http://HOST/fetch"), fetch("https://HOST/tls"), settled(worker, "message"),
	fetch("file://FILE").then(r => r.text()).then(text => document.body.append(text)),
	settled(new WebSocket("ws://HOST/socket"), "open", "error"),
	new Promise(done => setTimeout(done, 1000)),
]).then(() => document.body.insertAdjacentHTML("beforeend", "<p id=done>All were tried.</p>"))
</script>`

func TestBrowserIsNoWayRoundTheAddressGuard(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	s := newServer(t, append([]string{"--fetch-allow", "127.0.0.1/32", "--fetch-rate", "0"}, browserFlags...)...)
	s.start()
	host, arrivals := newForbiddenHost(t)
	file := writeTempFile(t, "private.html", "<p>The words of a local file.")
	fill := strings.NewReplacer("HOST", host, "FILE", file).Replace
	page := newSite(t, "")
	page.handle(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, "http://"+host, http.StatusFound)
		case "/to-file":
			http.Redirect(w, r, "file://"+file, http.StatusFound)
		case "/by-script":
			fmt.Fprint(w, fill(`<html><script>location = "http://HOST/"</script>`))
		case "/download":
			w.Header().Set("Content-Disposition", "attachment; filename=krawl-test-download")
			fmt.Fprint(w, "A file.")
		default:
			fmt.Fprint(w, fill(probingPage))
		}
	})
	preview := func(path, waitFor string) string {
		read := &client.Reading{Render: "always", WaitFor: waitFor}
		return s.request("POST /lookouts/preview", lookoutRequest{URLs: []string{page.URL + path}, Read: read}).body
	}
	probed := preview("/", "#done")
	assertContains(t, probed, "All were tried.")
	assertContains(t, preview("/redirect", ""), "not a public address")
	assertContains(t, preview("/by-script", ""), "not a public address")
	assertNotContains(t, probed+preview("/to-file", ""), "local file")
	assertEqual(t, "connections to the forbidden host", arrivals.Load(), 0)
	downloads, err := filepath.Glob(home + "/*/*download*")
	must(t, err)
	assertList(t, "downloads", downloads)
}

// descendantsOf lists the processes below one.
func descendantsOf(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			id, _ := strconv.Atoi(child)
			all = append(append(all, id), descendantsOf(id)...)
		}
	}
	return all
}

func waitUntilEnded(t *testing.T, pids []int) {
	t.Helper()
	assertTrue(t, "there was a browser", len(pids) > 1)
	for _, pid := range pids {
		waitUntil(t, "a browser's process has ended", func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return err != nil || strings.Contains(string(status), ") Z ")
		})
	}
}

func TestBrowserFaultsFailOneReadAndLeaveNoProcess(t *testing.T) {
	p := startProcess(t, newDatabase(t), newDocs(t), append([]string{"--lookout-min-interval", "0"}, browserFlags...)...)
	pages := newPageSet(t, "/", scriptedShop, "/price", "$60")
	l := p.watchURLs("", pages.URL)

	pages.set("/", `<html><script>const all = []; for (;;) all.push(new Uint8Array(1e8).fill(1))</script>`)
	l.runExpecting("sources_unavailable")
	assertContains(t, l.warnings(), "memory")
	pages.set("/", scriptedShop)
	l.runExpecting(noChanges)

	// The browser is killed while a page hangs it.
	browser := descendantsOf(p.Process.Pid)
	pages.set("/", `<html><script>fetch("/hung"); setTimeout(() => { for (;;); }, 100)</script>`)
	runID := l.startRun()
	waitUntil(t, "the page runs", func() bool { return pages.hitsOf("/hung") > 0 })
	pages.set("/", scriptedShop)
	must(t, syscall.Kill(browser[0], syscall.SIGKILL))
	assertEqual(t, "the run, in a new browser", p.waitForTask(runID).Status, "completed")
	waitUntilEnded(t, browser)

	browser = descendantsOf(p.Process.Pid)
	p.killAndRestart()
	waitUntilEnded(t, browser)
}

func TestBrowserPrintsAReportThatKrawlCanReadBack(t *testing.T) {
	s := startServer(t, browserFlags...)
	pdf := s.get("/results/" + s.research(taskRequest{Query: question}).ID + "?format=pdf")
	assertEqual(t, "type", pdf.header.Get("Content-Type"), "application/pdf")
	s.createCollection("reports", "report.pdf", pdf.body)
	assertContains(t, s.ask(question, "docs:reports"), fact)
}
