package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gompirun/gompi/mpi/tasks/internal/codec"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

const (
	// commitAfter is how long a row waits for others to share its transaction.
	commitAfter = 50 * time.Millisecond
	// The pool has to wait once this many rows or bytes do.
	backlogRows  = 8192
	backlogBytes = 64 << 20
	// fileWeight is the least that a file counts for, which bounds the open descriptors.
	fileWeight = 256 << 10
	// longestText bounds, in encoded bytes, the parts of arguments and results that are spelled out.
	longestText = 4096
)

type row struct {
	id int64
	pool.Record
}

// weight is what the row counts for in the backlog. One that exceeds the limit waits there alone.
func (r *row) weight() int64 {
	bytes := int64(len(r.Args) + len(r.Value) + 16*len(r.Inputs))
	if r.Failure != nil {
		bytes += int64(len(r.Failure.Text))
	}
	for b := range r.Files() {
		bytes += max(b.Size, fileWeight)
	}
	return min(bytes, backlogBytes)
}

func (r *row) closeFiles() {
	for _, file := range r.Files() {
		file.Close()
	}
}

// writer commits rows in batches and in order, so that the file never has a task without its inputs.
type writer struct {
	db        *sql.DB
	insert    *sql.Stmt
	run       int64
	committed func([]row)
	rows      chan row
	room      *semaphore.Weighted // in bytes
	renewals  chan []pool.Pending // holds the latest
	ctx       context.Context     // ends when the writer has stopped
	err       error               // set before that

	// These belong to its goroutine.
	pending     pendingTable
	lastRequest int64

	mu     sync.Mutex
	wishes []pool.Instruction
}

func newWriter(db *sql.DB, run int64, committed func([]row)) (*writer, error) {
	w := &writer{
		db: db, run: run, committed: committed, pending: pendingTable{shown: map[pool.Key]shown{}},
		rows: make(chan row, backlogRows), room: semaphore.NewWeighted(backlogBytes), renewals: make(chan []pool.Pending, 1),
	}
	err := w.takeRequests()
	if err != nil {
		return nil, err
	}
	w.insert, err = db.Prepare(`INSERT INTO tasks (id, run, key, parent, name, arguments, inputs, ranks, facet, host, rank,
		submitted, started, ended, attempts, outcome, error, result, value, blobs) VALUES (?` + strings.Repeat(", ?", 19) + ")")
	if err != nil {
		return nil, err
	}
	var stop context.CancelFunc
	w.ctx, stop = context.WithCancel(context.Background())
	go func() {
		defer stop()
		w.err = errors.Join(w.write(), w.insert.Close())
	}()
	return w, nil
}

func (w *writer) add(r row) error {
	if w.room.Acquire(w.ctx, r.weight()) == nil {
		select {
		case w.rows <- r:
			return nil
		case <-w.ctx.Done():
		}
	}
	r.closeFiles()
	return w.err
}

func (w *writer) show(tasks []pool.Pending) {
	select {
	case <-w.renewals:
	default:
	}
	w.renewals <- tasks
}

func (w *writer) close() error {
	close(w.rows)
	<-w.ctx.Done()
	for r := range w.rows {
		r.closeFiles()
	}
	return w.err
}

func (w *writer) write() error {
	for {
		var batch []row
		var tasks []pool.Pending // nil unless there is a renewal
		select {
		case first, open := <-w.rows:
			if !open {
				return nil
			}
			batch = w.gather(first)
			select { // a list from before these rows must not come after them
			case tasks = <-w.renewals:
			default:
			}
		case tasks = <-w.renewals:
		}
		if err := w.commit(tasks, batch); err != nil {
			return err
		}
		if tasks != nil {
			if err := w.takeRequests(); err != nil {
				return err
			}
		}
	}
}

func (w *writer) takeRequests() error {
	wishes, err := readRequests(w.db, w.run, &w.lastRequest)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wishes = append(w.wishes, wishes...)
	return err
}

func (w *writer) instructions() (wishes []pool.Instruction) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wishes, w.wishes = w.wishes, nil
	return wishes
}

// gather stops at half the bytes, so that the pool can fill the other half meanwhile.
func (w *writer) gather(first row) []row {
	batch, bytes, due := []row{first}, first.weight(), time.After(commitAfter)
	for len(batch) < backlogRows && bytes < backlogBytes/2 {
		select {
		case r, open := <-w.rows:
			if !open {
				return batch
			}
			batch, bytes = append(batch, r), bytes+r.weight()
		case <-due:
			for range len(w.rows) {
				batch = append(batch, <-w.rows)
			}
			return batch
		}
	}
	return batch
}

func (w *writer) commit(tasks []pool.Pending, batch []row) error {
	var weight int64
	defer func() { w.room.Release(weight) }()
	for i := range batch {
		if weight += batch[i].weight(); batch[i].Files() != nil {
			defer batch[i].closeFiles()
		}
	}
	tx, err := w.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit, or after another error
	if tasks != nil {
		if err := w.pending.renew(tx, tasks, len(batch)+len(w.rows)); err != nil {
			return fmt.Errorf("listing unfinished tasks: %w", err)
		}
	}
	insert := tx.Stmt(w.insert)
	for i := range batch {
		if err := w.record(tx, insert, &batch[i]); err != nil {
			return fmt.Errorf("recording task %s: %w", batch[i].Name, err)
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	w.committed(batch)
	return nil
}

func (w *writer) record(tx *sql.Tx, insert *sql.Stmt, r *row) error {
	if _, err := insert.Exec(w.columns(r)...); err != nil {
		return err
	}
	for b, contents := range r.Files() {
		if err := insertFile(tx, b, contents); err != nil {
			return err
		}
	}
	w.pending.finished++
	return w.pending.remove(tx, r.Key)
}

func (w *writer) columns(r *row) []any {
	var facet, host, rank, started, ended, failure, result, value, blobs any // NULL unless set
	if r.Place != nil {
		facet, host, rank = r.Place.FacetName, r.Place.Host, int64(r.Place.Rank)
		started, ended = seconds(r.Started), seconds(r.Ended)
	}
	outcome := "done"
	switch {
	case r.Failure != nil && r.Failure.Origin == "" && errors.Is(r.Failure, pool.ErrCancelled):
		outcome, failure = "cancelled", r.Failure.Text
	case r.Failure != nil:
		outcome, failure = "failed", r.Failure.Text
	case r.Value == nil:
		result = fmt.Sprintf(`"(%d bytes)"`, r.Blobs[0].Size)
	default:
		result, value = text(r.Value), r.Value
	}
	if len(r.Blobs) > 0 {
		list, _ := json.Marshal(r.Blobs) // digests and numbers always encode
		blobs = string(list)
	}
	inputs := make([]string, len(r.Inputs))
	for i, key := range r.Inputs {
		inputs[i] = `"` + key.String() + `"`
	}
	return []any{
		r.id, w.run, r.Key.String(), parentOf(&r.Record), r.Name, text(r.Args), "[" + strings.Join(inputs, ", ") + "]", int64(r.Ranks),
		facet, host, rank, seconds(r.Submitted), started, ended, int64(r.Attempts), outcome, failure, result, value, blobs,
	}
}

func parentOf(r *pool.Record) any {
	if r.Parent == (pool.Key{}) {
		return nil
	}
	return r.Parent.String()
}

func text(encoded []byte) string { return codec.Abridge(encoded, longestText) }

func seconds(unixNano int64) float64 { return float64(unixNano) / 1e9 }
