package lookout

import (
	"maps"

	"krawl/internal/engine/change"
	"krawl/internal/engine/condition"
)

// applyConditions sets aside the changes that fail the lookout's when. That a page is gone is always told.
func (c *check) applyConditions() {
	lists := change.Options{Always: c.always}
	for _, source := range c.sources {
		if c.when == nil {
			source.Held = nil
			continue
		}
		if source.Gone || len(source.Changes) == 0 {
			continue
		}
		held := condition.Memory{}
		maps.Copy(held, source.Held)
		source.SetAsideWhere(change.Condition, func(changed change.Change) bool {
			return !c.when.Passes(changed, held, lists.IsAlways(changed))
		})
		source.Held = held
	}
}
