//go:build !unix

package index

import "os"

func statVersion(path string) (fileVersion, error) {
	info, err := os.Stat(path)
	if err != nil {
		return fileVersion{}, err
	}
	return fileVersion{size: info.Size(), modified: info.ModTime().UnixNano()}, nil
}
