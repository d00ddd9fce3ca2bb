package journal

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// File keeps a journal at path, and resumes from it if it exists. Only the
// driver's rank opens it. An empty path means no journal, which suits a flag.
//
// A task is skipped if one with the same name, arguments, inputs, number of ranks
// and parent has succeeded. Use a new file when a function's code changes.
func File(path string) tasks.Option {
	if path == "" {
		return tasks.Option{}
	}
	return tasks.Option(pool.NewOption(func(cfg *pool.Config) {
		cfg.OpenJournal = func() (pool.Journal, error) { return open(path) }
	}))
}

// smallValue is the size up to which the index holds a result itself.
const smallValue = 64

type journal struct {
	path    string
	lock    *os.File
	db      *sql.DB
	run     int64
	resumed bool
	lastID  int64
	writer  *writer

	mu          sync.Mutex
	index       map[pool.Key]location
	blobs       map[int64][]store.Blob       // of the rows in index that have any
	largeValues map[store.Blob]int64         // their rows
	unwritten   map[store.Blob]chan struct{} // closed when a row that has the blob is committed
}

// location has a result's value, or else its row.
type location struct {
	row   int64
	value []byte
}

func open(path string) (pool.Journal, error) {
	j := &journal{
		path: path, index: map[pool.Key]location{}, blobs: map[int64][]store.Blob{},
		largeValues: map[store.Blob]int64{}, unwritten: map[store.Blob]chan struct{}{},
	}
	if err := j.open(); err != nil {
		return nil, j.wrap(errors.Join(err, j.release()))
	}
	return j, nil
}

func (j *journal) wrap(err error) error {
	if err != nil {
		return fmt.Errorf("journal %s: %w", j.path, err)
	}
	return nil
}

func (j *journal) open() error {
	path, err := filepath.Abs(j.path)
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil { // all names of a journal share one lock
		path = target
	}
	if j.lock, err = lock(path + "-lock"); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(30000)&_pragma=synchronous(normal)&_txlock=immediate"}
	if j.db, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	if err := prepare(j.db); err != nil {
		return err
	}
	if err := j.load(); err != nil {
		return err
	}
	if err := j.clearPending(); err != nil {
		return err
	}
	command, _ := json.Marshal(os.Args) // strings always encode
	err = j.db.QueryRow("INSERT INTO runs (command, build, started) VALUES (?, ?, ?) RETURNING id",
		string(command), build(), seconds(time.Now().UnixNano())).Scan(&j.run)
	if err != nil {
		return err
	}
	j.writer, err = newWriter(j.db, j.run, j.committed)
	return err
}

// lock keeps out a second job, but not readers. The kernel releases it if this job dies.
func lock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	if err := claim(file); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

var errInUse = errors.New("another job is using it: stop that job, or name another file")

// claim locks an open lock file. A job that held it when it was opened may since
// have removed it, and a lock on a removed file would keep nobody out.
func claim(file *os.File) error {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errInUse
	} else if err != nil {
		return fmt.Errorf("cannot lock it (%w): put it on a local disk", err)
	}
	held, err := file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(file.Name())
	if errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(held, named) {
		return errInUse
	}
	return err
}

func (j *journal) load() error {
	if err := j.db.QueryRow("SELECT coalesce(max(id), 0) FROM tasks").Scan(&j.lastID); err != nil {
		return err
	}
	rows, err := j.db.Query("SELECT id, key, iif(length(value) <= ?, value, NULL), blobs FROM tasks WHERE outcome = 'done'", smallValue)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var at location
		var text string
		var list []byte
		if err := rows.Scan(&at.row, &text, &at.value, &list); err != nil {
			return err
		}
		key, err := pool.ParseKey(text)
		var blobs []store.Blob
		if err == nil && list != nil {
			err = json.Unmarshal(list, &blobs)
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", at.row, err)
		}
		j.resumed = true
		j.note(key, at, blobs)
	}
	return rows.Err()
}

func (j *journal) Resumed() bool { return j.resumed }

// note adds a result to the index.
func (j *journal) note(key pool.Key, at location, blobs []store.Blob) {
	if j.index[key] = at; len(blobs) > 0 {
		j.blobs[at.row] = blobs
	}
	if body, large := store.Value(blobs); large {
		j.largeValues[body] = at.row
	}
}

func (j *journal) Lookup(key pool.Key) (value []byte, blobs []store.Blob, found bool, err error) {
	j.mu.Lock()
	at, found := j.index[key]
	blobs = j.blobs[at.row]
	j.mu.Unlock()
	if _, large := store.Value(blobs); large { // it is read only if something needs it
		return nil, blobs, true, nil
	}
	if !found || at.value != nil {
		return at.value, blobs, found, nil
	}
	err = j.db.QueryRow("SELECT value FROM tasks WHERE id = ?", at.row).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil, false, nil // the user has deleted it
	}
	return value, blobs, err == nil, j.wrap(err)
}

// repeatable reports whether this run may ask for r, as it does when a parent runs again.
func repeatable(r *pool.Record) bool { return r.Parent != pool.Key{} && r.Failure == nil }

func (j *journal) Append(r pool.Record) error {
	j.lastID++
	if repeatable(&r) {
		j.mu.Lock()
		j.note(r.Key, location{j.lastID, r.Value}, r.Blobs)
		for _, b := range r.Blobs {
			if j.unwritten[b] == nil {
				j.unwritten[b] = make(chan struct{})
			}
		}
		j.mu.Unlock()
	}
	return j.wrap(j.writer.add(row{j.lastID, r}))
}

// committed lets go of the large results that Lookup can now read from the file.
func (j *journal) committed(rows []row) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i := range rows {
		r := &rows[i]
		if repeatable(&r.Record) && len(r.Value) > smallValue {
			j.index[r.Key] = location{row: r.id}
		}
		for _, b := range r.Blobs {
			if written := j.unwritten[b]; written != nil {
				close(written)
				delete(j.unwritten, b)
			}
		}
	}
}

func (j *journal) Show(tasks []pool.Pending)        { j.writer.show(tasks) }
func (j *journal) Instructions() []pool.Instruction { return j.writer.instructions() }

func (j *journal) clearPending() error {
	_, err := j.db.Exec("DELETE FROM pending")
	return err
}

func (j *journal) Close() error {
	err := j.writer.close()
	if err == nil {
		err = j.clearPending()
	}
	if err == nil {
		_, err = j.db.Exec("UPDATE runs SET ended = ? WHERE id = ?", seconds(time.Now().UnixNano()), j.run)
	}
	return j.wrap(errors.Join(err, j.release()))
}

func (j *journal) release() (err error) {
	if j.db != nil {
		err = j.db.Close()
	}
	if j.lock != nil { // it is removed while it is still held, which claim relies on
		err = errors.Join(err, os.Remove(j.lock.Name()), j.lock.Close())
	}
	return err
}
