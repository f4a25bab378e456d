//go:build unix

package index

import "golang.org/x/sys/unix"

func statVersion(path string) (fileVersion, error) {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return fileVersion{}, err
	}
	return fileVersion{size: info.Size, modified: info.Mtim.Nano(), changed: info.Ctim.Nano()}, nil
}
