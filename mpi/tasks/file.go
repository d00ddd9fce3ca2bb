package tasks

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"syscall"

	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// File is the contents of a file or a folder, as a value that arguments and results
// can hold. The contents never change, and reach a rank only when it opens them.
// A File is of use only to the task or driver that made or was given it, until that returns.
type File struct{ file *file }

type file struct {
	pool.File
	about about
}

// about is what travels, and what the journal shows.
type about struct {
	Name       string
	Size       int64
	Digest     string
	Folder     bool `cbor:",omitempty"`
	Executable bool `cbor:",omitempty"`
}

var errZeroFile = errors.New("the File is the zero value: it did not come from NewFile")

// NewFile copies a file or folder of this host into the pool. Of a folder it keeps names,
// contents and which files are executable; a link in it must lead to a file within it.
func NewFile(t *Task, path string) (File, error) {
	f, err := newFile(t, path)
	if err != nil {
		return File{}, fmt.Errorf("tasks.NewFile(%q): %w", path, err)
	}
	return f, nil
}

func newFile(t *Task, path string) (File, error) {
	from, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would otherwise wait
	if err != nil {
		return File{}, err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return File{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return File{}, errors.New("it is neither a plain file nor a folder")
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return File{}, err
	}
	kept, err := t.core().NewFile(func(to io.Writer) error {
		if info.IsDir() {
			return within(path, func(folder *os.Root) error { return store.Pack(to, folder) })
		}
		_, err := io.Copy(to, from)
		return err
	})
	if err != nil {
		return File{}, err
	}
	return File{&file{*kept, about{
		Name: filepath.Base(absolute), Size: kept.Blob.Size, Digest: kept.Blob.Digest.String(),
		Folder: info.IsDir(), Executable: !info.IsDir() && info.Mode()&0o100 != 0,
	}}}, nil
}

func within(dir string, do func(*os.Root) error) error {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return do(folder)
}

// Name returns the last part of the path that the File was made from, or "" for the zero File.
func (f File) Name() string {
	if f.file == nil {
		return ""
	}
	return f.file.about.Name
}

// Size returns the number of bytes that Open gives.
func (f File) Size() int64 {
	if f.file == nil {
		return 0
	}
	return f.file.about.Size
}

// Open fetches the contents if this rank lacks them, and reads them in place. A folder reads as a tar archive.
func (f File) Open() (io.ReadCloser, error) {
	if f.file == nil {
		return nil, errZeroFile
	}
	contents, err := f.file.Open()
	if err != nil {
		return nil, fmt.Errorf("fetching file %s: %w", f.Name(), err)
	}
	return contents, nil
}

// Save writes a copy at path, and makes the folders above it. It replaces a file that
// is there. A folder's files are added to those of a folder that is there.
func (f File) Save(path string) error {
	contents, err := f.Open()
	if err != nil {
		return err
	}
	defer contents.Close()
	dir := filepath.Dir(path)
	if f.file.about.Folder {
		dir = path
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return within(dir, func(folder *os.Root) error {
		if f.file.about.Folder {
			return store.Unpack(contents, folder)
		}
		return store.WriteFile(contents, folder, filepath.Base(path), f.file.about.Executable)
	})
}

// Path saves a copy under the File's name, in a fresh folder within [Task.Dir], and returns its path.
func (f File) Path() (string, error) {
	if f.file == nil || f.file.Task() == nil {
		return "", errZeroFile
	}
	dir, err := f.file.Task().Dir()
	if err == nil {
		dir, err = os.MkdirTemp(dir, "input-")
	}
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, f.Name())
	return path, f.Save(path)
}

// MarshalCBOR is how the pool sends a File. It is not part of the API, and its bytes do not hold the contents.
func (f File) MarshalCBOR() ([]byte, error) {
	var a *about
	if f.file != nil {
		a = &f.file.about
	}
	return codec.Encode(&a)
}

// UnmarshalCBOR is, like MarshalCBOR, not part of the API.
func (f *File) UnmarshalCBOR(encoded []byte) error {
	var a *about
	if err := codec.Decode(encoded, &a); err != nil || a == nil {
		return err
	}
	if a.Name != filepath.Base(a.Name) || !filepath.IsLocal(a.Name) || a.Size < 0 {
		return fmt.Errorf("%q, of %d bytes, does not describe a file", a.Name, a.Size)
	}
	f.file = &file{pool.File{Blob: store.Blob{Size: a.Size, File: true}}, *a}
	return f.file.Blob.Digest.UnmarshalText([]byte(a.Digest))
}

func isFile(t reflect.Type) bool { return t == reflect.TypeFor[File]() }

func filesIn[T any](value *T) (files []*pool.File) {
	codec.Visit(reflect.ValueOf(value), isFile, func(v reflect.Value) {
		if f := v.Interface().(File); f.file != nil {
			files = append(files, &f.file.File)
		}
	})
	return files
}

func bindFiles[T any](value *T, t *pool.Task, source *pool.Future) {
	for _, f := range filesIn(value) {
		f.Bind(t, source)
	}
}
