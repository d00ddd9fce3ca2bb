package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// The second job opens the lock file just before the first ends, and locks it just after.
func TestRemovedLockFileCannotBeClaimed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.db-lock")
	first, err := lock(path)
	if err != nil {
		t.Fatal(err)
	}
	second, err := os.Open(path)
	if err := errors.Join(err, (&journal{lock: first}).release()); err != nil {
		t.Fatal(err)
	}
	defer second.Close()
	if err := claim(second); !errors.Is(err, errInUse) {
		t.Errorf("before a third job: got %v", err)
	}
	third, err := lock(path)
	if err != nil {
		t.Fatal(err)
	}
	defer third.Close()
	if err := claim(second); !errors.Is(err, errInUse) {
		t.Errorf("beside a third job: got %v", err)
	}
}
