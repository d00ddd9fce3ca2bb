package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	side    = 28
	pixels  = side * side
	classes = 10

	maxImages = 4 << 20
)

// file is the bytes of an IDX file, as they lie on disk.
type file struct {
	path     string
	contents []byte
}

// images is a set of labelled images.
type images struct{ pixels, labels []byte }

func (s images) len() int { return len(s.labels) }

// holdOut splits off the last n images.
func (s images) holdOut(n int) (kept, held images, err error) {
	if n >= s.len() {
		return kept, held, fmt.Errorf("-validate %d leaves none of the %d images to train on", n, s.len())
	}
	cut := s.len() - n
	return images{s.pixels[:cut*pixels], s.labels[:cut]}, images{s.pixels[cut*pixels:], s.labels[cut:]}, nil
}

func parseImages(imageFile, labelFile file) (s images, err error) {
	if s.pixels, err = parseIDX(imageFile.contents, side, side); err != nil {
		return s, fmt.Errorf("%s %w", imageFile.path, err)
	}
	if s.labels, err = parseIDX(labelFile.contents); err != nil {
		return s, fmt.Errorf("%s %w", labelFile.path, err)
	}
	if len(s.pixels) != pixels*s.len() {
		return s, fmt.Errorf("%s has %d images, but %s has %d labels", imageFile.path, len(s.pixels)/pixels, labelFile.path, s.len())
	}
	if i := slices.IndexFunc(s.labels, func(label byte) bool { return label >= classes }); i >= 0 {
		return s, fmt.Errorf("%s gives image %d the label %d, and the network knows only 0 to %d", labelFile.path, i, s.labels[i], classes-1)
	}
	return s, nil
}

// parseIDX returns the items of a plain or gzipped IDX file of bytes, each of the given shape.
// Its errors follow the file's name.
func parseIDX(contents []byte, shape ...uint32) ([]byte, error) {
	var r io.Reader = bytes.NewReader(contents)
	if bytes.HasPrefix(contents, []byte{0x1f, 0x8b}) {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			return nil, unreadable(err)
		}
	}
	header := make([]uint32, 2+len(shape))
	if err := binary.Read(r, binary.BigEndian, header); err != nil {
		return nil, unreadable(err)
	}
	magic, count := uint32(0x801+len(shape)), header[1]
	switch {
	case header[0] != magic:
		return nil, fmt.Errorf("is not the MNIST-format file that its name says: it starts with %#08x, not %#08x", header[0], magic)
	case !slices.Equal(header[2:], shape):
		return nil, fmt.Errorf("has images of %d×%d pixels, and the network takes %d×%d", header[2], header[3], side, side)
	case count == 0 || count > maxImages:
		return nil, fmt.Errorf("has %d items, and the limits are 1 and %d", count, maxImages)
	}
	size := int64(count)
	for _, n := range shape {
		size *= int64(n)
	}
	// The header's word alone is not enough to allocate much.
	items := bytes.NewBuffer(make([]byte, 0, min(size, 4*int64(len(contents)))+bytes.MinRead))
	switch n, err := items.ReadFrom(io.LimitReader(r, size+1)); {
	case err != nil:
		return nil, unreadable(err)
	case n < size:
		return nil, fmt.Errorf("is cut off after %d of its %d items; copy or download it again", n/(size/int64(count)), count)
	case n > size:
		return nil, fmt.Errorf("goes on after the %d items that its header counts", count)
	}
	return items.Bytes(), nil
}

func unreadable(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("is cut off; copy or download it again")
	}
	return fmt.Errorf("is damaged (%w); copy or download it again", err)
}
