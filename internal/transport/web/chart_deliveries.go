package web

import (
	"math"

	"krawl/internal/service/delivery"
)

// A chart has a bar for each recent delivery, the newest on the right. Its size is in the template's viewBox too.
const (
	chartBars    = 40
	chartHeight  = 32
	barSpacing   = 6
	minBarHeight = 8
	// fullHeightMS is the duration of an attempt whose bar fills the chart.
	fullHeightMS = 10_000
)

type chart struct {
	Bars      []bar
	Delivered int
}

type bar struct {
	delivery.Stat
	X, Y, Height int
	// Kind is its status, or "retried" for one that arrived after failing.
	Kind string
}

// newChart takes the newest delivery first.
func newChart(stats []delivery.Stat) chart {
	var c chart
	for i, stat := range stats {
		height := barHeight(stat.SlowestMS)
		b := bar{
			Stat:   stat,
			X:      (chartBars - 1 - i) * barSpacing,
			Y:      chartHeight - height,
			Height: height,
			Kind:   string(stat.Status),
		}
		if stat.Status == delivery.Delivered {
			c.Delivered++
			if stat.Attempts > 1 {
				b.Kind = "retried"
			}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

// barHeight is on a logarithmic scale.
func barHeight(slowestMS int) int {
	share := min(math.Log10(float64(slowestMS+1))/math.Log10(fullHeightMS), 1)
	return minBarHeight + int(share*(chartHeight-minBarHeight))
}
