package train

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// writeCheckpoint replaces the file atomically. The older ones move along only once the new one is on the disk.
func writeCheckpoint(path string, content []byte, keep int) error {
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }() // it has nothing to do after a success
	if _, err := pending.Write(content); err != nil {
		return err
	}
	if keep > 0 {
		if err := errors.Join(pending.Sync(), keepOlder(path, keep)); err != nil {
			return err
		}
	}
	return pending.CloseAtomicallyReplace()
}

func olderName(path string, age int) string { return fmt.Sprintf("%s.%d", path, age) }

// keepOlder makes the file at path the latest of the older ones, and leaves it in place too.
func keepOlder(path string, keep int) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.Remove(olderName(path, keep)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for age := keep - 1; age > 0; age-- {
		if err := os.Rename(olderName(path, age), olderName(path, age+1)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if os.Link(path, olderName(path, 1)) == nil {
		return nil
	}
	// Mounted object stores have no hard links.
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return writeCheckpoint(olderName(path, 1), content, 0)
}

// followLinks returns the file that path stands for, since a rename would replace a
// symbolic link itself. Unlike filepath.EvalSymlinks, it does not need the file to exist.
func followLinks(path string) string {
	const maxLinks = 40 // Linux's limit: reading the checkpoint has refused more
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				break
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// readCheckpoint finds one only on the trainer's first start.
func (t *Trainer) readCheckpoint() (c checkpoint, found bool, err error) {
	path := t.cfg.Checkpoint
	if t.resumed || path == "" {
		return c, false, nil
	}
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, false, checkWritable(followLinks(path))
	} else if err != nil {
		return c, false, fmt.Errorf("train: cannot read the checkpoint file: %w", err)
	}
	if c, err = decodeCheckpoint(encoded); err == nil {
		err = t.checkFit(c)
	}
	if err != nil {
		remedy, older := "name another file", olderName(followLinks(path), 1)
		if _, err := os.Stat(older); err == nil {
			remedy = "copy the older " + older + " over it"
		}
		return c, false, fmt.Errorf("train: checkpoint %s %w; %s, or remove this one to start afresh", path, err, remedy)
	}
	fmt.Fprintf(t.cfg.Log, "train: resuming from %s at step %d\n", path, c.steps)
	return c, true, nil
}

// checkWritable fails now rather than after hours of training.
func checkWritable(path string) error {
	dir := filepath.Dir(path)
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		var trial *renameio.PendingFile
		if trial, err = renameio.TempFile(dir, path); err == nil {
			return trial.Cleanup()
		}
	}
	return fmt.Errorf("train: cannot write checkpoint %s: %w", path, err)
}

func (t *Trainer) checkFit(c checkpoint) error {
	if c.identity != t.cfg.Identity {
		return fmt.Errorf("is of the run %q, and this is %q", c.identity, t.cfg.Identity)
	}
	if c.states != nil && t.cfg.State == nil {
		return errors.New("has a Config.State that the program lacks")
	}
	n := t.params.length()
	lengths := map[string]int{residualSection: n, anchorSection: n, velocitySection: n, correctionSection: n, weightSection: 1}
	for _, tensor := range t.tensors.tensors {
		lengths[tensorPrefix+tensor.Name] = tensor.Value.Len()
		if _, ok := c.facets[0][tensorPrefix+tensor.Name]; !ok {
			return fmt.Errorf("lacks the tensor %q", tensor.Name)
		}
	}
	for _, s := range c.facets {
		// Backward, since the tensors sort last and explain a mismatch best.
		for _, section := range slices.Backward(slices.Sorted(maps.Keys(s))) {
			name := strings.TrimPrefix(section, tensorPrefix)
			if want, ok := lengths[section]; !ok {
				return fmt.Errorf("has a tensor %q that the program lacks", name)
			} else if len(s[section]) != want {
				return fmt.Errorf("has %d values of %q, and the program has %d", len(s[section]), name, want)
			}
		}
	}
	return nil
}
