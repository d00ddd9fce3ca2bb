package journal

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

// Listing a task costs as much as recording it. While more than busyRows finish between two
// renewals, a renewal lists only a few more of the queued tasks, which will soon be done anyway.
const (
	busyRows      = 1000
	listedIfBusy  = 200
	listedAtQuiet = 20_000
)

// pendingTable keeps table pending in step with the pool, by writing only the rows that change.
type pendingTable struct {
	shown    map[pool.Key]shown
	renewal  int
	finished int // tasks, since the last renewal
}

type shown struct {
	standing
	renewal int // the last that had it
}

// standing is what may change in a task's row.
type standing struct {
	priority int32
	waiting  bool
	started  int64
}

func (p *pendingTable) renew(tx *sql.Tx, tasks []pool.Pending, arriving int) error {
	replace, err := tx.Prepare("REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	room := listedAtQuiet
	if p.finished+arriving > busyRows {
		room = listedIfBusy
	}
	p.renewal, p.finished = p.renewal+1, 0
	for i := range tasks {
		task := &tasks[i]
		now := standing{task.Priority(), task.Waiting, task.Started}
		old, listed := p.shown[task.Key()]
		if !listed && task.Place == nil {
			if room--; room < 0 {
				continue
			}
		}
		if p.shown[task.Key()] = (shown{now, p.renewal}); listed && old.standing == now {
			continue
		}
		if _, err := replace.Exec(pendingColumns(task)...); err != nil {
			return err
		}
	}
	for key, row := range p.shown {
		if row.renewal != p.renewal {
			if err := p.remove(tx, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pendingTable) remove(tx *sql.Tx, key pool.Key) (err error) {
	if _, listed := p.shown[key]; listed {
		delete(p.shown, key)
		_, err = tx.Exec("DELETE FROM pending WHERE key = ?", key.String())
	}
	return err
}

func pendingColumns(task *pool.Pending) []any {
	r, state := task.Record(), "queued"
	var arguments, facet, host, rank, started any // NULL unless set
	if r.Args != nil {
		arguments = text(r.Args)
	}
	if task.Waiting {
		state = "waiting"
	} else if p := task.Place; p != nil {
		state, facet, host, rank, started = "running", p.FacetName, p.Host, int64(p.Rank), seconds(task.Started)
	}
	return []any{
		r.Key.String(), parentOf(&r), r.Name, arguments, int64(r.Ranks), int64(task.Priority()), state,
		facet, host, rank, seconds(r.Submitted), started,
	}
}

// readRequests returns the requests after the one with id *last, and marks them as taken.
func readRequests(db *sql.DB, run int64, last *int64) (wishes []pool.Instruction, err error) {
	rows, err := db.Query("SELECT id, key, lower(action) = 'cancel', iif(lower(action) = 'priority', priority, 0) FROM requests WHERE id > ? ORDER BY id", *last)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var wish pool.Instruction
		var key string
		if err = rows.Scan(last, &key, &wish.Cancel, &wish.Priority); err == nil {
			wish.Key, err = pool.ParseKey(key)
		}
		if err != nil {
			return nil, fmt.Errorf("request %d: %w", *last, err)
		}
		wishes = append(wishes, wish)
	}
	if err = rows.Err(); err == nil && len(wishes) > 0 {
		_, err = db.Exec("UPDATE requests SET run = ?, taken = ? WHERE id <= ? AND taken IS NULL", run, seconds(time.Now().UnixNano()), *last)
	}
	return wishes, err
}
