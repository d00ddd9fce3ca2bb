package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"
)

const (
	magic = "\x93NUMPY"
	// maxHeader is far above the 128 bytes that NumPy writes for a matrix.
	maxHeader = 1 << 16
)

// Header describes the matrix in a file.
type Header struct {
	Rows, Cols int
	Vector     bool  // the array has one dimension, and is taken as a column
	Fortran    bool  // the file holds column after column
	Surplus    int64 // bytes that follow the matrix
	Element
}

var errCutHeader = errors.New("it is cut off inside its header")

// readHeader reads up to the first element of a file of the given size.
func readHeader(file io.Reader, size int64) (Header, error) {
	text, length, err := readHeaderText(file)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Header{}, errCutHeader
	} else if err != nil {
		return Header{}, err
	}
	d, err := parseDictionary(text)
	if err != nil {
		return Header{}, err
	}
	h := Header{Fortran: d.fortran}
	if h.Element, err = parseElement(d.descr); err != nil {
		return Header{}, err
	}
	switch len(d.shape) {
	case 1:
		h.Rows, h.Cols, h.Vector = d.shape[0], 1, true
	case 2:
		h.Rows, h.Cols = d.shape[0], d.shape[1]
	default:
		return Header{}, fmt.Errorf("it holds an array of shape %v, and a vector or matrix has one or two dimensions; use reshape", d.shape)
	}
	overflow, rowBytes := bits.Mul64(uint64(h.Cols), uint64(h.Size))
	overflow2, want := bits.Mul64(uint64(h.Rows), rowBytes)
	have := max(0, size-length)
	switch {
	case overflow|overflow2 != 0:
		return Header{}, fmt.Errorf("its header is damaged: no matrix is %d×%d", h.Rows, h.Cols)
	case uint64(have) < want:
		return Header{}, fmt.Errorf("it is cut off: a %d×%d matrix of %q takes %d bytes, and it has %d", h.Rows, h.Cols, d.descr, want, have)
	}
	h.Surplus = have - int64(want)
	return h, nil
}

// readHeaderText returns the dictionary, and the bytes in the whole header.
func readHeaderText(file io.Reader) (text string, length int64, err error) {
	var start [len(magic) + 2]byte
	n, err := io.ReadFull(file, start[:])
	if !strings.HasPrefix(string(start[:n]), magic) {
		return "", 0, errors.New("it is not an .npy file; write it with numpy.save")
	} else if err != nil {
		return "", 0, err
	}
	var field [4]byte
	width := len(field)
	switch major, minor := start[len(magic)], start[len(magic)+1]; {
	case major < 1 || major > 3 || minor != 0:
		return "", 0, fmt.Errorf("its format has version %d.%d, and the known ones are 1.0, 2.0 and 3.0", major, minor)
	case major == 1:
		width = 2
	}
	if _, err := io.ReadFull(file, field[:width]); err != nil {
		return "", 0, err
	}
	size := binary.LittleEndian.Uint32(field[:])
	if size > maxHeader {
		return "", 0, fmt.Errorf("its header claims %d bytes, and the limit is %d", size, maxHeader)
	}
	raw := make([]byte, size)
	_, err = io.ReadFull(file, raw)
	return string(raw), int64(len(start) + width + len(raw)), err
}
