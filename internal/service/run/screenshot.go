package run

import (
	"context"
	"database/sql"
	"errors"

	"krawl/internal/engine/report"
	"krawl/internal/platform/apierr"
)

// The screenshot of a result's source n is stored as its text -n, and so is kept and pruned with it.

func (p *preparedResult) addScreenshot(ctx context.Context, spool *Spool, source report.Source) error {
	if source.ScreenshotSHA256 == "" {
		return nil
	}
	p.texts = append(p.texts, textRef{n: -source.N, sha256: source.ScreenshotSHA256})
	if source.Screenshot == nil {
		return nil // the run has spooled it already
	}
	return spool.addTexts(ctx, encodeWhole(source.ScreenshotSHA256, source.Screenshot))
}

// Screenshot returns a PNG of a result's source n.
func (s *Service) Screenshot(ctx context.Context, account, resultID string, n int) ([]byte, error) {
	if n > 0 {
		png, err := s.resultText(ctx, account, resultID, -n)
		if !errors.Is(err, sql.ErrNoRows) {
			return png, err
		}
	}
	if _, err := s.SourceText(ctx, account, resultID, n); err != nil {
		return nil, err
	}
	return nil, &apierr.Error{
		Kind:    apierr.KindNotFound,
		Message: "This source has no screenshot; only one of the urls that was just read in a browser has.",
	}
}
