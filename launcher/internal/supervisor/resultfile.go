package supervisor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// checkWritable finds out before the job whether its trace or report can be written.
func (s *site) checkWritable(what, name string) error {
	file, err := s.createFile(what, name)
	if err != nil {
		return err
	}
	return file.Cleanup()
}

func (s *site) createFile(what, name string) (*renameio.PendingFile, error) {
	path := s.path(name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write the %s to %s: it is not a regular file", what, name)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if onPath, ok := errors.AsType[*os.PathError](err); ok {
		err = onPath.Err // its path is a temporary name
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the %s to %s: %w", what, name, err)
	}
	return file, nil
}

// writeFile replaces a file whole or not at all.
func (s *site) writeFile(what, name string, write func(io.Writer) error) error {
	file, err := s.createFile(what, name)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // does nothing after a success
	if err = write(file); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err != nil {
		return fmt.Errorf("writing the %s: %w", what, err)
	}
	return nil
}
