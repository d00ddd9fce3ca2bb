package journal

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

const (
	// commitAfter is how long a row waits for others to share its transaction.
	commitAfter = 50 * time.Millisecond
	// backlog is how many rows may wait before the pool has to.
	backlog = 8192
	// longestText bounds, in encoded bytes, the arguments and results that are spelled out.
	longestText = 4096
)

type row struct {
	id int64
	pool.Record
}

// writer commits rows in batches and in order, so that the file never has a task without its inputs.
type writer struct {
	db        *sql.DB
	insert    *sql.Stmt
	run       int64
	committed func([]row)
	rows      chan row
	stopped   chan struct{}
	err       error // set before stopped is closed
}

func newWriter(db *sql.DB, run int64, committed func([]row)) (*writer, error) {
	insert, err := db.Prepare(`INSERT INTO tasks (id, run, key, parent, name, arguments, inputs, ranks, facet, host, rank,
		submitted, started, ended, attempts, outcome, error, result, value) VALUES (?` + strings.Repeat(", ?", 18) + ")")
	if err != nil {
		return nil, err
	}
	w := &writer{db: db, insert: insert, run: run, committed: committed, rows: make(chan row, backlog), stopped: make(chan struct{})}
	go w.write()
	return w, nil
}

func (w *writer) add(r row) error {
	select {
	case <-w.stopped:
		return w.err
	default:
	}
	select {
	case w.rows <- r:
		return nil
	case <-w.stopped:
		return w.err
	}
}

func (w *writer) close() error {
	close(w.rows)
	<-w.stopped
	return w.err
}

func (w *writer) write() {
	defer close(w.stopped)
	defer w.insert.Close()
	for first := range w.rows {
		batch := w.gather(first)
		if w.err = w.commit(batch); w.err != nil {
			return
		}
		w.committed(batch)
	}
}

func (w *writer) gather(first row) []row {
	batch, due := []row{first}, time.After(commitAfter)
	for len(batch) < backlog {
		select {
		case r, open := <-w.rows:
			if !open {
				return batch
			}
			batch = append(batch, r)
		case <-due:
			for range len(w.rows) {
				batch = append(batch, <-w.rows)
			}
			return batch
		}
	}
	return batch
}

func (w *writer) commit(batch []row) error {
	tx, err := w.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit, or after another error
	insert := tx.Stmt(w.insert)
	for i := range batch {
		if _, err := insert.Exec(w.columns(&batch[i])...); err != nil {
			return fmt.Errorf("recording task %s: %w", batch[i].Name, err)
		}
	}
	return tx.Commit()
}

func (w *writer) columns(r *row) []any {
	var parent, facet, host, rank, started, ended, failure, result, value any // NULL unless set
	if r.Parent != (pool.Key{}) {
		parent = r.Parent.String()
	}
	if r.Place != nil {
		facet, host, rank = r.Place.FacetName, r.Place.Host, int64(r.Place.Rank)
		started, ended = seconds(r.Started), seconds(r.Ended)
	}
	outcome := "done"
	if r.Failure != nil {
		outcome, failure = "failed", r.Failure.Text
	} else {
		result, value = text(r.Value), r.Value
	}
	inputs := make([]string, len(r.Inputs))
	for i, key := range r.Inputs {
		inputs[i] = `"` + key.String() + `"`
	}
	return []any{
		r.id, w.run, r.Key.String(), parent, r.Name, text(r.Args), "[" + strings.Join(inputs, ", ") + "]", int64(r.Ranks),
		facet, host, rank, seconds(r.Submitted), started, ended, int64(r.Attempts), outcome, failure, result, value,
	}
}

// text gives a JSON string for what it cannot spell out, so that one such row does not break a query.
func text(encoded []byte) string {
	if len(encoded) <= longestText {
		if spelled, ok := codec.JSON(encoded); ok {
			return spelled
		}
	}
	return fmt.Sprintf(`"(%d bytes)"`, len(encoded))
}

func seconds(unixNano int64) float64 { return float64(unixNano) / 1e9 }
