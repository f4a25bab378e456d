package apierr

import (
	"errors"
	"io/fs"
)

// WithoutPath returns the cause of a file's error, since clients see it and must not learn the server's layout.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
