package npy

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// A Reader reads the elements of a file in their stored order.
type Reader struct {
	Header
	path   string
	file   *os.File
	data   io.Reader
	zipped bool
	unread int // elements
	raw    []byte
}

// Open opens a file, and checks that it holds a whole vector or matrix of real numbers.
// A member of an archive is named as in "data.npz:x", unless it is the only one.
func Open(path string) (*Reader, error) {
	name, member := path, ""
	info, err := os.Stat(name)
	if colon := strings.LastIndex(path, ":"); errors.Is(err, fs.ErrNotExist) && colon >= 0 {
		if archive, missing := os.Stat(path[:colon]); missing == nil {
			name, member, info, err = path[:colon], path[colon+1:], archive, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // opening a named pipe would wait for its writer
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	r := &Reader{path: path, file: file}
	if err := r.start(io.NewSectionReader(file, 0, info.Size()), member); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// start finds the array in a file's content, and reads its header.
func (r *Reader) start(content *io.SectionReader, member string) (err error) {
	var signature [2]byte
	_, _ = content.ReadAt(signature[:], 0) // readHeader tells what is wrong with a shorter file
	size := content.Size()
	r.data, r.zipped = content, string(signature[:]) == "PK"
	if r.zipped {
		r.data, size, err = openMember(content, member)
	} else if member != "" {
		err = errors.New("it is not an .npz archive, so it has no members")
	}
	if err == nil {
		r.Header, err = readHeader(r.data, size)
		r.unread = r.Rows * r.Cols
	}
	return err
}

func openMember(content *io.SectionReader, member string) (data io.Reader, size int64, err error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, 0, fmt.Errorf("the .npz archive is damaged or cut off: %w", err)
	}
	var names []string
	for _, f := range archive.File {
		name := strings.TrimSuffix(f.Name, ".npy")
		if member == name || member == f.Name || member == "" && len(archive.File) == 1 {
			data, err = f.Open()
			return data, int64(f.UncompressedSize64), err
		}
		names = append(names, name)
	}
	const mostShown = 20
	return nil, 0, fmt.Errorf("name one of the archive's members, as in data.npz:x; it has %q", names[:min(len(names), mostShown)])
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Read fills dst with the next elements, converted to T.
func Read[T Float](r *Reader, dst []T) error {
	r.raw = slices.Grow(r.raw[:0], len(dst)*r.Size)[:len(dst)*r.Size]
	_, err := io.ReadFull(r.data, r.raw)
	if r.unread -= len(dst); err == nil && r.unread == 0 && r.zipped {
		_, err = io.Copy(io.Discard, r.data) // a member's checksum is compared at its end
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	decode(dst, r.raw, r.Element)
	return nil
}
