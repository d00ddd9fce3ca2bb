package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// EnvCache names the directory in which a host keeps what was shipped to it. Whoever starts a remote agent sets it.
const EnvCache = "GOMPI_CACHE"

// cache keeps each shipped file in a directory named by its digest.
type cache struct{ pending *renameio.PendingFile }

func (c *cache) store(s Store) Stored {
	path := filepath.Join(os.Getenv(EnvCache), s.Digest, s.Name)
	if s.Data == nil && !s.Last {
		// The time marks it as in use, for those who prune the cache.
		if now := time.Now(); os.Chtimes(path, now, now) != nil {
			return Stored{}
		}
		return Stored{Path: path}
	}
	if err := c.write(path, s); err != nil {
		c.abandon()
		return Stored{Problem: fmt.Sprintf("%v (set %s there to a directory with room)", err, EnvCache)}
	}
	if !s.Last {
		return Stored{}
	}
	return Stored{Path: path}
}

func (c *cache) write(path string, s Store) (err error) {
	if c.pending == nil {
		dir := filepath.Dir(path)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if c.pending, err = renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o700)); err != nil {
			return err
		}
	}
	if _, err := c.pending.Write(s.Data); err != nil || !s.Last {
		return err
	}
	defer c.abandon()
	// On a shared home, another host may be running the same file, which must then stay.
	if err := c.pending.Sync(); err != nil {
		return err
	}
	if err := os.Link(c.pending.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return c.pending.CloseAtomicallyReplace()
}

func (c *cache) abandon() {
	if c.pending != nil {
		_ = c.pending.Cleanup()
		c.pending = nil
	}
}
