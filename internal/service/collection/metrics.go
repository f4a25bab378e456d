package collection

import (
	"context"

	"krawl/internal/adapter/index"
	"krawl/internal/platform/metrics"
)

func (s *Service) registerGauges(set *metrics.Set) {
	s.registerGauge(set, "documents", "How many files of the --docs folders are in each state on this node.",
		func(status index.Status) map[string]float64 {
			return map[string]float64{
				"embedded":   float64(status.EmbeddedDocuments),
				"words_only": float64(status.Documents - status.EmbeddedDocuments),
				"skipped":    float64(status.SkippedFiles),
			}
		})
	s.registerGauge(set, "passages", "How many passages of the --docs folders are in each state on this node.",
		func(status index.Status) map[string]float64 {
			return map[string]float64{
				"embedded":   float64(status.EmbeddedPassages),
				"words_only": float64(status.Passages - status.EmbeddedPassages),
			}
		})
}

// registerGauge registers values that are left out while the index cannot be read.
func (s *Service) registerGauge(set *metrics.Set, name, help string, byState func(index.Status) map[string]float64) {
	set.Gauges(name, help, "state", func() map[string]float64 {
		status, err := s.docs.In().Status(context.Background())
		if err != nil {
			return nil
		}
		return byState(status)
	})
}
