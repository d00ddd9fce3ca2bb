// Package npy streams matrices from and to NumPy's .npy files, a part at a time.
package npy

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// Float is an element of a matrix.
type Float interface{ float32 | float64 }

// Header describes the matrix in a file.
type Header struct {
	Rows, Cols int
	Size       int  // of an element: 4 or 8
	Fortran    bool // the file holds column after column
	order      binary.ByteOrder
}

// A Reader reads the elements of a file in their stored order.
type Reader struct {
	Header
	file *os.File
	data io.Reader
	raw  []byte
}

// Open opens a file, and checks that it holds a whole matrix of float32 or float64.
func Open(path string) (*Reader, error) {
	// Opening a named pipe would wait for its writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file}
	info, err := file.Stat()
	if err == nil {
		r.Header, r.data, err = parse(file, info.Size())
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// maxHeader is far above the 128 bytes that NumPy writes for a matrix.
const maxHeader = 1 << 16

// parse reads the header of a file of the given size, and returns a reader of the elements.
func parse(file io.Reader, size int64) (Header, io.Reader, error) {
	r := bufio.NewReader(file)
	start, err := r.Peek(12)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return Header{}, nil, err
	case strings.HasPrefix(string(start), "PK"):
		return Header{}, nil, errors.New("it is an .npz archive; write each matrix with numpy.save")
	case !strings.HasPrefix(string(start), string(npy.Magic[:])):
		return Header{}, nil, errors.New("it is not an .npy file; write it with numpy.save")
	case err != nil:
		return Header{}, nil, errors.New("it is cut off inside its header")
	}
	length := 10 + int64(binary.LittleEndian.Uint16(start[8:]))
	if start[6] > 1 {
		length = 12 + int64(binary.LittleEndian.Uint32(start[8:]))
	}
	switch {
	case length > maxHeader:
		return Header{}, nil, fmt.Errorf("its header claims %d bytes, and the limit is %d", length, maxHeader)
	case length > size:
		return Header{}, nil, errors.New("it is cut off inside its header")
	}
	h, err := parseHeader(r)
	if err != nil {
		return Header{}, nil, err
	}
	overflow, rowBytes := bits.Mul64(uint64(h.Cols), uint64(h.Size))
	overflow2, want := bits.Mul64(uint64(h.Rows), rowBytes)
	switch have := uint64(size - length); {
	case h.Rows < 0 || h.Cols < 0 || overflow|overflow2 != 0:
		return Header{}, nil, fmt.Errorf("its header is damaged: no matrix is %d×%d", h.Rows, h.Cols)
	case have < want:
		return Header{}, nil, fmt.Errorf("it is cut off: a %d×%d matrix of float%d takes %d bytes, and it has %d", h.Rows, h.Cols, 8*h.Size, want, have)
	}
	return h, r, nil
}

func parseHeader(r io.Reader) (h Header, err error) {
	defer func() {
		// The library slices the header without checking that its keys are in place.
		if recover() != nil {
			err = errors.New("its header is damaged")
		}
	}()
	parsed, err := npy.NewReader(r)
	if err != nil {
		return h, fmt.Errorf("its header cannot be read: %w", err)
	}
	descr := parsed.Header.Descr
	switch dtype := strings.Trim(descr.Type, `'"`); dtype {
	case "<f4", "<f8":
		h.order, h.Size = binary.LittleEndian, int(dtype[2]-'0')
	case ">f4", ">f8":
		h.order, h.Size = binary.BigEndian, int(dtype[2]-'0')
	default:
		return h, fmt.Errorf("its elements are %q, not float64 or float32; convert them with astype(float)", dtype)
	}
	if len(descr.Shape) != 2 {
		return h, fmt.Errorf("it holds an array of shape %v, and a matrix has two dimensions; use reshape", descr.Shape)
	}
	h.Rows, h.Cols, h.Fortran = descr.Shape[0], descr.Shape[1], descr.Fortran
	return h, nil
}

// Read fills dst with the next elements, converted to T.
func Read[T Float](r *Reader, dst []T) error {
	r.raw = slices.Grow(r.raw[:0], len(dst)*r.Size)[:len(dst)*r.Size]
	if _, err := io.ReadFull(r.data, r.raw); err != nil {
		return fmt.Errorf("%s: %w", r.file.Name(), err)
	}
	for i := range dst {
		if r.Size == 4 {
			dst[i] = T(math.Float32frombits(r.order.Uint32(r.raw[4*i:])))
		} else {
			dst[i] = T(math.Float64frombits(r.order.Uint64(r.raw[8*i:])))
		}
	}
	return nil
}
