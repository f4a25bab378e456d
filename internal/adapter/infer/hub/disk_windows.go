package hub

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// changeTime returns when a file was created. Unlike the modification time, a copy does not keep it.
func changeTime(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
}

// freeSpace returns the bytes that may still be written in dir.
func freeSpace(dir string) (free uint64, known bool) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, false
	}
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return free, err == nil
}
