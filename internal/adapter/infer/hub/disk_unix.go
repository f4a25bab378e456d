//go:build unix

package hub

import "golang.org/x/sys/unix"

// changeTime returns when a file's content or metadata last changed. Unlike the
// modification time, a copy cannot keep it.
func changeTime(path string) int64 {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return 0
	}
	return stat.Ctim.Nano()
}

// freeSpace returns the bytes that may still be written in dir. Some network file systems do not tell.
func freeSpace(dir string) (free uint64, known bool) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil || stat.Blocks == 0 {
		return 0, false
	}
	return stat.Bavail * uint64(stat.Bsize), true
}
