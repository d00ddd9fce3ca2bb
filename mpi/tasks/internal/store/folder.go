package store

import (
	"archive/tar"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Pack writes a folder as a tar archive. Only names, contents and whether a file
// is executable go in, so that equal folders have equal digests.
func Pack(to io.Writer, folder *os.Root) error {
	archive := tar.NewWriter(to)
	err := fs.WalkDir(folder.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: 0o777})
		}
		return packFile(archive, folder, name)
	})
	return errors.Join(err, archive.Close())
}

// packFile follows a link, if it stays within the folder.
func packFile(archive *tar.Writer, folder *os.Root, name string) error {
	info, err := folder.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a plain file nor a link to one", name)
	}
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: int64(Mode(info.Mode()&0o100 != 0))}); err != nil {
		return err
	}
	_, err = io.Copy(archive, file)
	return err
}

// Mode returns the permissions that a file is made with, before the umask.
func Mode(executable bool) fs.FileMode {
	if executable {
		return 0o777
	}
	return 0o666
}

// Unpack undoes Pack. It writes nothing outside folder.
func Unpack(from io.Reader, folder *os.Root) error {
	for archive := tar.NewReader(from); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if name := filepath.FromSlash(header.Name); header.Typeflag == tar.TypeDir {
			err = folder.MkdirAll(name, 0o777)
		} else {
			err = WriteFile(archive, folder, name, header.Mode&0o100 != 0)
		}
		if err != nil {
			return err
		}
	}
}

// WriteFile copies from into a file within folder, which it replaces only once the copy is whole.
func WriteFile(from io.Reader, folder *os.Root, name string, executable bool) error {
	partial := filepath.Join(filepath.Dir(name), ".gompi-"+rand.Text())
	file, err := folder.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, Mode(executable))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	if err = errors.Join(err, file.Close()); err == nil {
		err = folder.Rename(partial, name)
	}
	if err != nil {
		_ = folder.Remove(partial) // the first error says more
	}
	return err
}
