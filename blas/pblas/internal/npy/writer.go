package npy

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// A Writer writes a matrix row after row. Nothing appears under the file's name before Commit.
type Writer[T Float] struct {
	file *renameio.PendingFile
	raw  []byte
}

// Create starts a file for an array with the lengths in shape. The caller must Close it.
func Create[T Float](path string, shape ...int) (*Writer[T], error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // renaming would replace the link, and leave its file stale
	}
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	w := &Writer[T]{file: file}
	if _, err := file.Write(header(shape, binary.Size(T(0)))); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// header returns a header of version 1.0.
func header(shape []int, size int) []byte {
	const prefix, alignment = 10, 64
	lengths := fmt.Sprint(shape[0], ",")
	if len(shape) > 1 {
		lengths += fmt.Sprint(" ", shape[1])
	}
	text := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%s), }", size, lengths)
	text += strings.Repeat(" ", alignment-1-(prefix+len(text))%alignment) + "\n"
	start := binary.LittleEndian.AppendUint16(append([]byte(magic), 1, 0), uint16(len(text)))
	return append(start, text...)
}

// Write appends elements.
func (w *Writer[T]) Write(elements []T) (err error) {
	if w.raw, err = binary.Append(w.raw[:0], binary.LittleEndian, elements); err == nil {
		_, err = w.file.Write(w.raw)
	}
	return err
}

// Commit puts the finished file in place.
func (w *Writer[T]) Commit() error { return w.file.CloseAtomicallyReplace() }

// Close discards the file, unless it has been committed.
func (w *Writer[T]) Close() error { return w.file.Cleanup() }
