//go:build browser

package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshotDir = flag.String("screenshots", "", "a folder to save each page in: light, dark and on a phone")

const viewportHeight = 760

// browserTab is a tab of headless Chromium, used by keyboard alone. Any message in its console fails the test.
type browserTab struct {
	t         *testing.T
	ctx       context.Context
	serverURL string
}

func newBrowserTab(t *testing.T, serverURL string) *browserTab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.NoSandbox,
		chromedp.DisableGPU,
		chromedp.StartTimeout(browserTimeout),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	console := chromedp.Console(ctx)
	var consoleReader sync.WaitGroup
	consoleReader.Go(func() {
		for message, err := range console {
			// Chromium logs the status of a form that is refused, which is no fault of the page.
			if err == nil && !strings.Contains(message.Text, "responded with a status of 4") {
				t.Errorf("the browser's console has: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		consoleReader.Wait()
	})

	tab := &browserTab{t: t, ctx: ctx, serverURL: serverURL}
	tab.perform(chromedp.EmulateViewport(1200, viewportHeight))
	return tab
}

// browserTimeout allows for Chromium's start, which is part of a tab's first action.
const browserTimeout = 3 * waitTimeout

func (b *browserTab) perform(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserTimeout)
	defer cancel()
	must(b.t, chromedp.Do(ctx, action))
}

// eval returns the value of a JavaScript expression as text, or "" while a page is loading.
func (b *browserTab) eval(expression string) string {
	script := `document.readyState == "complete" ? String(` + expression + `) : ""`
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	return text
}

func (b *browserTab) open(path string) {
	b.t.Helper()
	b.perform(chromedp.Navigate(b.serverURL + path))
}

func (b *browserTab) pageText() string {
	return b.eval("document.body.innerText")
}

// waitForText waits until the page has shown each of these texts.
func (b *browserTab) waitForText(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		isShown := false
		defer func() {
			if !isShown {
				b.t.Log(b.pageText())
			}
		}()
		waitUntil(b.t, "the page shows "+text, func() bool { return strings.Contains(b.pageText(), text) })
		isShown = true
	}
}

// focus presses Tab until a control has the focus: a field by its name, and any other by the start of its text.
// So every flow in these tests is shown to work by keyboard.
func (b *browserTab) focus(control string) {
	b.t.Helper()
	b.focusOn(control, "*")
}

func (b *browserTab) focusOn(control, selector string) {
	b.t.Helper()
	hasFocus := fmt.Sprintf(`(e => !e.matches(%[2]q) ? false
		: e.matches("a, button, summary") ? e.innerText.startsWith(%[1]q)
		: e.type == "checkbox" ? (e.ariaLabel ?? e.labels[0].innerText.trim()).startsWith(%[1]q)
		: e.name == %[1]q)(document.activeElement)`, control, selector)
	waitUntil(b.t, "the page is loaded", func() bool { return b.eval("true") == "true" })
	for range 250 {
		if b.eval(hasFocus) == "true" {
			return
		}
		b.perform(chromedp.KeyEvent("\t"))
	}
	b.t.Fatalf("the keyboard does not reach %q in:\n%s", control, b.pageText())
}

// press follows a link or submits a form, and waits for the answer: the next page, or this one updated.
func (b *browserTab) press(control string) {
	b.t.Helper()
	b.focus(control)
	b.eval(`window.hasSubmitted = false, addEventListener("submit", e => hasSubmitted = e.target.method == "post")`)
	b.perform(chromedp.KeyEvent("\r"))
	const hasAnswer = `window.hasSubmitted !== false && !document.documentElement.matches(".sending")`
	waitUntil(b.t, control+" is answered", func() bool { return b.eval(hasAnswer) == "true" })
}

// tick ticks a checkbox.
func (b *browserTab) tick(label string) {
	b.t.Helper()
	b.focusOn(label, "[type=checkbox]")
	b.perform(chromedp.KeyEvent(" "))
}

// drop drops a file on the page's form.
func (b *browserTab) drop(name, content string) {
	b.eval(fmt.Sprintf(`(data => (data.items.add(new File([%q], %q)), document.querySelector("form:has([type=file])")
		.dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true, cancelable: true}))))(new DataTransfer())`,
		content, name))
}

// pressInPlace is press for a form that must not load a page.
func (b *browserTab) pressInPlace(control string) {
	b.t.Helper()
	b.press(control)
	assertEqual(b.t, control+" stays on its page", b.eval("window.hasSubmitted"), "true")
}

// expand opens a <details> element by its summary, or uses another control that sends nothing.
func (b *browserTab) expand(summary string) {
	b.t.Helper()
	b.focus(summary)
	b.perform(chromedp.KeyEvent("\r"))
}

// fill replaces the text of a field.
func (b *browserTab) fill(field, text string) {
	b.t.Helper()
	b.focus(field)
	b.eval("document.activeElement.select()")
	b.perform(chromedp.KeyEvent(text))
}

type screen struct {
	name, colorScheme, fontSize string
	width                       int64
}

var screens = []screen{
	{name: "phone", colorScheme: "light", width: 360, fontSize: "150%"},
	{name: "dark", colorScheme: "dark", width: 1200},
	{name: "light", colorScheme: "light", width: 1200},
}

func (b *browserTab) emulateMedia(media, colorScheme string) {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: colorScheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Media: media, Features: features})
	must(b.t, err)
}

// checkLayout checks that the page fits each screen, and that axe finds no fault in it. With -screenshots it saves
// pictures under this name.
func (b *browserTab) checkLayout(name string) {
	b.t.Helper()
	waitUntil(b.t, "the page is loaded", func() bool { return b.eval("true") == "true" })
	for _, screen := range screens {
		b.perform(chromedp.EmulateViewport(screen.width, viewportHeight))
		b.emulateMedia("", screen.colorScheme)
		b.eval(fmt.Sprintf("document.documentElement.style.fontSize = %q", screen.fontSize))
		if b.eval("document.documentElement.scrollWidth <= "+fmt.Sprint(screen.width)) != "true" {
			b.t.Errorf("%s does not fit the screen %s", name, screen.name)
		}
		if faults := b.accessibilityFaults(); faults != "" {
			b.t.Errorf("%s, %s:\n%s", name, screen.name, faults)
		}
		if *screenshotDir != "" {
			b.eval("document.activeElement.blur(), scrollTo(0, 0)")
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(*screenshotDir, name+"-"+screen.name+".png"), picture, 0o644))
		}
	}
}

// accessibilityFaults runs axe's rules for WCAG 2.2 AA, and its best practices.
func (b *browserTab) accessibilityFaults() string {
	b.t.Helper()
	if b.eval("typeof axe") != "object" {
		path := os.Getenv("KRAWL_TEST_AXE")
		if path == "" {
			b.t.Fatal("set KRAWL_TEST_AXE to the path of axe.min.js, from the npm package axe-core")
		}
		_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](readFile(b.t, path)+";true"))
		must(b.t, err)
	}
	b.eval(`window.faults = null, axe.run({preload: false, rules: {"target-size": {enabled: true}}}).then(
		result => faults = "." + result.violations.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.html)).join("\n"),
		error => faults = "." + error)`)
	waitUntil(b.t, "axe has finished", func() bool { return b.eval("window.faults != null") == "true" })
	return b.eval("faults.slice(1)")
}
