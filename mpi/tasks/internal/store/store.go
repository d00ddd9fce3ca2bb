// Package store holds the bytes of large results in memory, and of files on disk.
// It names each by its digest.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// Blob names some bytes by their content.
type Blob struct {
	Digest Digest
	Size   int64
	File   bool // a file or folder, as against an encoded value
}

// Value finds the encoded value among a result's blobs. If it is large it comes first, and the rest are files.
func Value(blobs []Blob) (b Blob, found bool) {
	if len(blobs) == 0 || blobs[0].File {
		return b, false
	}
	return blobs[0], true
}

// Digest is a SHA-256 hash.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText gives the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText undoes MarshalText.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return fmt.Errorf("%q is not a digest", text)
	}
	_, err := hex.Decode(d[:], text)
	return err
}

// Content is one copy of a blob.
type Content struct {
	Blob
	bytes []byte
	path  string
}

// InMemory makes an encoded value a blob, without copying it.
func InMemory(value []byte) *Content {
	return &Content{Blob: Blob{Digest: sha256.Sum256(value), Size: int64(len(value))}, bytes: value}
}

// Bytes returns an encoded value, which the caller must not change. It is nil for a file.
func (c *Content) Bytes() []byte { return c.bytes }

// Reader reads a blob, even once it has been removed.
type Reader interface {
	io.ReadCloser
	io.ReaderAt
}

type memoryReader struct{ *bytes.Reader }

func (memoryReader) Close() error { return nil }

// Open starts reading.
func (c *Content) Open() (Reader, error) {
	if !c.File {
		return memoryReader{bytes.NewReader(c.bytes)}, nil
	}
	return os.Open(c.path)
}

// Remove frees a file's room on the disk.
func (c *Content) Remove() {
	if c.File {
		_ = os.Remove(c.path) // Disk.Close tries again
	}
}

// Disk is a rank's private folder, which is made when it is first needed. It is safe from many goroutines.
type Disk struct {
	mu     sync.Mutex
	path   string
	closed bool
}

func (d *Disk) dir() (path string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return "", errors.New("the task pool has finished")
	}
	if d.path == "" {
		if d.path, err = os.MkdirTemp("", "gompi-tasks-"); err != nil {
			return "", fmt.Errorf("%w: set TMPDIR to a folder with room for tasks' files", err)
		}
	}
	return d.path, nil
}

// NewDir makes an empty folder.
func (d *Disk) NewDir() (string, error) {
	dir, err := d.dir()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, "task-")
}

// Write keeps what fill writes, as a file.
func (d *Disk) Write(fill func(io.Writer) error) (*Content, error) {
	dir, err := d.dir()
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "file-")
	if err != nil {
		return nil, err
	}
	c, hash := &Content{Blob: Blob{File: true}, path: file.Name()}, sha256.New()
	if err = fill(io.MultiWriter(file, hash)); err == nil {
		c.Size, err = file.Seek(0, io.SeekCurrent)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		c.Remove()
		return nil, err
	}
	hash.Sum(c.Digest[:0])
	return c, nil
}

// Receive keeps what fill writes, if that is b.
func (d *Disk) Receive(b Blob, fill func(io.Writer) error) (c *Content, err error) {
	if b.File {
		c, err = d.Write(fill)
	} else {
		value := bytes.NewBuffer(make([]byte, 0, b.Size))
		err = fill(value)
		c = InMemory(value.Bytes())
	}
	if err != nil {
		return nil, err
	}
	if c.Blob != b {
		c.Remove()
		return nil, fmt.Errorf("its stored copy is damaged: the digest is %.12s, and should be %.12s", c.Digest, b.Digest)
	}
	return c, nil
}

// Close removes the folder.
func (d *Disk) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed = true; d.path != "" {
		_ = os.RemoveAll(d.path) // what is left is in the temporary folder
	}
}
