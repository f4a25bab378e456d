package hub

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/sync/singleflight"

	"krawl/internal/platform/textutil"
)

// stampSuffix names the file that records that the file beside it was checked.
const stampSuffix = ".checked"

// checker compares files with their pins. It hashes a file only when its stamp has changed:
// the stamp of a good file is kept beside it, and in memory for a folder that is read-only.
type checker struct {
	verdicts sync.Map // from a path to its verdict
	hashing  singleflight.Group
}

// verdict is whether a file was intact when it had this stamp.
type verdict struct {
	stamp  string
	intact bool
}

// stampOf returns a text that changes whenever the file is written or replaced.
// It is empty for a file that is missing or has the wrong size.
func stampOf(path string, file File) string {
	info, err := os.Stat(path)
	if err != nil || info.Size() != file.Size {
		return ""
	}
	return fmt.Sprintf("sha256=%s modified=%d changed=%d\n", file.SHA256, info.ModTime().UnixNano(), changeTime(path))
}

// recall returns the verdict on a file with this stamp, if it takes no hashing.
func (c *checker) recall(path, stamp string) (intact, known bool) {
	if stamp == "" {
		return false, true
	}
	if last, ok := c.verdicts.Load(path); ok && last.(verdict).stamp == stamp {
		return last.(verdict).intact, true
	}
	stored, err := os.ReadFile(path + stampSuffix)
	if err != nil || string(stored) != stamp {
		return false, false
	}
	c.verdicts.Store(path, verdict{stamp: stamp, intact: true})
	return true, true
}

func (c *checker) seemsIntact(path string, file File) bool {
	intact, known := c.recall(path, stampOf(path, file))
	return intact || !known
}

func (c *checker) isIntact(path string, file File) bool {
	stamp := stampOf(path, file)
	if intact, known := c.recall(path, stamp); known {
		return intact
	}
	intact, _, _ := c.hashing.Do(path+stamp, func() (any, error) {
		sum, err := textutil.FileSHA256(path)
		if err != nil {
			return false, nil // it is not remembered, since the next read may succeed
		}
		c.remember(path, verdict{stamp: stamp, intact: sum == file.SHA256})
		return sum == file.SHA256, nil
	})
	return intact.(bool)
}

// install renames a file whose hash is known to be right.
func (c *checker) install(from, path string, file File) error {
	if err := os.Rename(from, path); err != nil {
		return err
	}
	c.remember(path, verdict{stamp: stampOf(path, file), intact: true})
	return nil
}

func (c *checker) remember(path string, v verdict) {
	c.verdicts.Store(path, v)
	if v.intact {
		_ = os.WriteFile(path+stampSuffix, []byte(v.stamp), 0o644) // without it, the next process hashes again
	}
}
