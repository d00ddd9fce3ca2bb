package journal

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

func TestBacklogIsBoundedInBytes(t *testing.T) {
	opened, err := open(filepath.Join(t.TempDir(), "journal.db"))
	if err != nil {
		t.Fatal(err)
	}
	blocker, err := opened.(*journal).db.Begin() // keeps the writer from committing
	if err != nil {
		t.Fatal(err)
	}
	const rows = 12
	appended := make(chan error, rows)
	go func() {
		record := pool.Record{Args: make([]byte, backlogBytes/8), Failure: &pool.Failure{}}
		for range rows {
			appended <- opened.Append(record)
		}
	}()
	if time.Sleep(200 * time.Millisecond); len(appended) > 8 {
		t.Errorf("%d rows of an eighth of the limit are waiting", len(appended))
	}
	_ = blocker.Rollback()
	for range rows {
		if err := <-appended; err != nil {
			t.Error(err)
		}
	}
	if err := opened.Close(); err != nil {
		t.Error(err)
	}
}
