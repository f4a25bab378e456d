package render

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// maxMemory bounds all of the browser's processes together, where that can be measured.
const maxMemory = 2 << 30

// limitMemory kills the largest of a browser's processes whenever they pass the limit, until ctx ends.
// That is the renderer of the page at fault, so only its read fails.
func limitMemory(ctx context.Context, pid int) {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		sizes := memoryOfTree(pid)
		largest := pid
		var total int64
		for id, size := range sizes {
			total += size
			if size > sizes[largest] {
				largest = id
			}
		}
		if total <= maxMemory {
			continue
		}
		if process, err := os.FindProcess(largest); err == nil {
			_ = process.Kill() // it fails only if the process has ended
			_ = process.Release()
		}
	}
}

// memoryOfTree returns the private memory of a process and each below it, in bytes. It needs Linux's /proc.
func memoryOfTree(pid int) map[int]int64 {
	dir := "/proc/" + strconv.Itoa(pid)
	status, err := os.ReadFile(dir + "/statm")
	if err != nil {
		return nil
	}
	var size, resident, shared int64
	_, _ = fmt.Sscan(string(status), &size, &resident, &shared)
	sizes := map[int]int64{pid: (resident - shared) * int64(os.Getpagesize())}

	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childID, _ := strconv.Atoi(child)
			maps.Copy(sizes, memoryOfTree(childID))
		}
	}
	return sizes
}
