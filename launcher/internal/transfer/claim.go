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
	mark := filepath.Join(dir, ownPrefix+"claim-"+token)
	f, err := os.OpenFile(mark, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return !errors.Is(err, fs.ErrExist), func() {}
	}
	f.Close()
	return true, func() { _ = os.Remove(mark) }
}
