package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"krawl/internal/platform/apierr"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/cpu"
)

const (
	weightsName    = "model.safetensors"
	lengthBytes    = 8 // of the header's length, which begins the file
	maxHeaderBytes = 16 << 20
	floatBytes     = 4
)

// weightsFile is a mapped safetensors file: a JSON header that lists the tensors, and then their data.
type weightsFile struct {
	file      *os.File
	opened    fs.FileInfo
	mapping   mmap.MMap
	tensors   map[string]tensorInfo
	dataStart int64
}

type tensorInfo struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // of the start and the end, from dataStart
}

func openWeights(dir string) (*weightsFile, error) {
	if cpu.IsBigEndian {
		return nil, errors.New("it cannot be mapped on a big-endian processor")
	}
	file, err := os.Open(filepath.Join(dir, weightsName))
	if err != nil {
		return nil, err
	}
	w := &weightsFile{file: file}
	if err := w.readHeader(); err != nil {
		file.Close()
		return nil, err
	}
	w.mapping, err = mmap.MapRegion(file, int(w.opened.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		file.Close()
		return nil, err
	}
	return w, nil
}

func (w *weightsFile) readHeader() (err error) {
	w.opened, err = w.file.Stat()
	if err != nil {
		return err
	}
	if w.opened.Size() < lengthBytes {
		return errors.New("the file is too short to have a header")
	}
	var length uint64
	if err := binary.Read(w.file, binary.LittleEndian, &length); err != nil {
		return err
	}
	if length > uint64(min(maxHeaderBytes, w.opened.Size()-lengthBytes)) {
		return fmt.Errorf("a header of %d bytes is too long, so the file is cut short or of another format", length)
	}
	header := make([]byte, length)
	if _, err := w.file.ReadAt(header, lengthBytes); err != nil {
		return err
	}
	if err := json.Unmarshal(header, &w.tensors); err != nil {
		return fmt.Errorf("the header is not valid: %w", err)
	}
	w.dataStart = lengthBytes + int64(length)
	return nil
}

// locate checks a tensor, and returns where it starts and ends in the file.
func (w *weightsFile) locate(name string, shape ...int) (start, end int64, err error) {
	info, found := w.tensors[name]
	size := int64(floatBytes)
	for _, length := range shape {
		size *= int64(length)
	}
	start, end = info.Offsets[0], info.Offsets[1]
	switch {
	case !found:
		return 0, 0, fmt.Errorf("tensor %s is missing", name)
	case info.Type != "F32":
		return 0, 0, fmt.Errorf("tensor %s has type %q, and only F32 is supported", name, info.Type)
	case !slices.Equal(info.Shape, shape):
		return 0, 0, fmt.Errorf("tensor %s has shape %v, but %s needs %v", name, info.Shape, configName, shape)
	case start < 0 || end < start || end-start != size:
		return 0, 0, fmt.Errorf("tensor %s has offsets %v, which do not fit its shape", name, info.Offsets)
	case end > w.opened.Size()-w.dataStart:
		return 0, 0, fmt.Errorf("tensor %s ends after the file does, so the file is cut short", name)
	}
	return w.dataStart + start, w.dataStart + end, nil
}

// floats returns a part of the mapping, without reading it. Older files do not align their
// tensors even to four bytes, which amd64 and arm64 allow.
func (w *weightsFile) floats(start, end int64) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&w.mapping[start])), (end-start)/floatBytes)
}

// read fills values from the file and not from the mapping, so no page of it becomes resident.
func (w *weightsFile) read(values []float32, start int64) error {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*floatBytes)
	if _, err := w.file.ReadAt(bytes, start); err != nil {
		return fmt.Errorf("%w: %w", ErrChanged, apierr.WithoutPath(err))
	}
	return nil
}

// changed says whether the file was written to since it was opened. Removing it, or renaming
// another over it, is no change: the mapping keeps the old contents.
func (w *weightsFile) changed() bool {
	now, err := w.file.Stat()
	return err != nil || now.Size() != w.opened.Size() || !now.ModTime().Equal(w.opened.ModTime())
}

func (w *weightsFile) close() error {
	return errors.Join(w.mapping.Unmap(), apierr.WithoutPath(w.file.Close()))
}

// offsetOf returns where in the file a view of its mapping starts.
func (w *weightsFile) offsetOf(view []float32) int64 {
	return int64(uintptr(unsafe.Pointer(&view[0])) - uintptr(unsafe.Pointer(&w.mapping[0])))
}
