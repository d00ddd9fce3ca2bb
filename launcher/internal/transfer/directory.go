package transfer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Claim finds out which hosts share a directory. Of those that claim it with one
// token, only the first gets true. Its claim stands until it calls release.
func Claim(dir, token string) (first bool, release func()) {
	mark := claimPath(dir, token)
	f, err := os.OpenFile(mark, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return !errors.Is(err, fs.ErrExist), func() {}
	}
	f.Close()
	return true, func() { _ = os.Remove(mark) }
}

// Claimed reports whether a claim stands.
func Claimed(dir, token string) bool {
	_, err := os.Lstat(claimPath(dir, token))
	return err == nil
}

func claimPath(dir, token string) string { return filepath.Join(dir, ownPrefix+"claim-"+token) }

// MakeDirs makes directories inside dir for a program to write to. If it cannot, the program will say so.
func MakeDirs(dir string, names []string) {
	if root, err := os.OpenRoot(dir); err == nil {
		defer root.Close()
		for _, name := range names {
			_ = root.MkdirAll(name, 0o777)
		}
	}
}
