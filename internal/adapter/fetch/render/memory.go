package render

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// memoryOfTree returns the private memory of a process and all below it, in bytes. It is 0 without Linux's /proc.
func memoryOfTree(pid int) int64 {
	dir := "/proc/" + strconv.Itoa(pid)
	status, err := os.ReadFile(dir + "/statm")
	if err != nil {
		return 0
	}
	var size, resident, shared int64
	_, _ = fmt.Sscan(string(status), &size, &resident, &shared)
	total := (resident - shared) * int64(os.Getpagesize())

	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			childID, _ := strconv.Atoi(child)
			total += memoryOfTree(childID)
		}
	}
	return total
}
