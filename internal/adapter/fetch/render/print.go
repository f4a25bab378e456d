package render

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// PrintPDF prints an HTML document. Its tab runs no script, and has no proxy and so no network.
func (b *Browser) PrintPDF(ctx context.Context, html string) ([]byte, error) {
	program, err := b.config.findProgram()
	if err != nil {
		return nil, err
	}
	select {
	case b.tabs <- struct{}{}:
		defer func() { <-b.tabs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p, err := b.acquire(program)
	if err != nil {
		return nil, err
	}
	printCtx, cancel := context.WithTimeout(p.ctx, b.config.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	pdf, err := printInTab(printCtx, html)
	b.release(p, errors.Is(printCtx.Err(), context.DeadlineExceeded))
	if err != nil {
		return nil, fmt.Errorf("printing in the browser: %w", err)
	}
	return pdf, nil
}

func printInTab(ctx context.Context, html string) ([]byte, error) {
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	defer closeTab()
	_, err := chromedp.Call(
		ctx,
		emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true},
	)
	if err != nil {
		return nil, err
	}
	frame := cdp.FrameID(chromedp.FromContext(ctx).Target.TargetID)
	_, err = chromedp.Call(ctx, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: frame, HTML: html})
	if err != nil {
		return nil, err
	}
	printed, err := chromedp.Call(ctx, page.PrintToPDF, page.PrintToPDFParams{})
	return printed.Data, err
}
