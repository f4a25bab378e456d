package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The garbage that may gather between two collections. Go allows as much as is
// live, which keeps a small server collecting and doubles the memory of a large one.
const (
	leastGarbage = 12 << 20
	mostGarbage  = 48 << 20 // or an eighth of what is live, if that is more
)

// paceCollector sets the next collection's goal from the live heap, now and after each collection.
func paceCollector() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(samples)
	var live uint64
	for _, sample := range samples {
		live += sample.Value.Uint64()
	}
	live = max(live, 4<<20) // the runtime counts a smaller heap as this
	garbage := min(max(live, leastGarbage), max(mostGarbage, live/8))
	debug.SetGCPercent(int(100 * garbage / live))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
