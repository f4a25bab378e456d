package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"krawl/internal/platform/timeutil"
	"krawl/internal/service/lookout"
)

// The size of an amount's chart is in the template's viewBox too.
const (
	amountWidth   = 300.0
	amountHeight  = 80.0
	amountMargin  = 6.0
	maxChartSteps = 300
	chartsPerPage = 12
)

// amountChart shows an amount as steps, since it holds its value until the next reading that differs.
type amountChart struct {
	Subject, Latest, Low, High string
	Since                      timeutil.Time
	Path                       string
}

// byLatestMove orders amounts, the one that moved last first.
func byLatestMove(all []lookout.Series) {
	lastMove := func(s lookout.Series) timeutil.Time { return s.Points[len(s.Points)-1].At }
	slices.SortStableFunc(all, func(a, b lookout.Series) int { return cmp.Compare(lastMove(b), lastMove(a)) })
}

func newAmountChart(series lookout.Series, now timeutil.Time) amountChart {
	points := series.Points[max(len(series.Points)-maxChartSteps, 0):]
	byNumber := func(a, b lookout.Point) int { return cmp.Compare(a.Number, b.Number) }
	low := slices.MinFunc(points, byNumber).Number
	high := slices.MaxFunc(points, byNumber).Number
	latest := points[len(points)-1]
	since := cmp.Or(points[0].At, latest.At)
	// The latest value gets some width, however new it is.
	duration := max(float64(now-since), 1.08*float64(latest.At-since), 1)

	var path strings.Builder
	for i, p := range points {
		x := amountWidth * max(float64(p.At-since), 0) / duration
		y := amountHeight / 2
		if high > low {
			y = amountMargin + (amountHeight-2*amountMargin)*(high-p.Number)/(high-low)
		}
		if i == 0 {
			fmt.Fprintf(&path, "M0 %.1f", y)
		} else {
			fmt.Fprintf(&path, "H%.1fV%.1f", x, y)
		}
	}
	fmt.Fprintf(&path, "H%.0f", amountWidth)

	withUnit := func(number float64) string {
		if series.Unit == nil {
			return humanize.Commaf(number)
		}
		return humanize.Commaf(number) + " " + *series.Unit
	}
	return amountChart{
		Subject: series.Subject,
		Latest:  withUnit(latest.Number),
		Low:     humanize.Commaf(low),
		High:    humanize.Commaf(high),
		Since:   since,
		Path:    path.String(),
	}
}
