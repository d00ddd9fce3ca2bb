package journal

import (
	"database/sql"
	"errors"
	"io"
	"io/fs"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// partSize is the most of a file that one row holds.
const partSize = 4 << 20

// insertFile stores a file, unless the journal has it.
func insertFile(tx *sql.Tx, b store.Blob, contents io.Reader) error {
	var stored bool
	digest := b.Digest.String()
	if err := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM files WHERE digest = ?)", digest).Scan(&stored); err != nil || stored {
		return err
	}
	buffer := make([]byte, min(partSize, b.Size))
	for part := int64(0); part*partSize < b.Size; part++ {
		content := buffer[:min(partSize, b.Size-part*partSize)]
		if _, err := io.ReadFull(contents, content); err != nil {
			return err
		}
		if _, err := tx.Exec("INSERT INTO files VALUES (?, ?, ?)", digest, part, content); err != nil {
			return err
		}
	}
	return nil
}

func (j *journal) Read(b store.Blob, to io.Writer) error {
	if b.Size == 0 {
		return nil
	}
	j.mu.Lock()
	row, found := j.largeValues[b]
	written := j.unwritten[b]
	j.mu.Unlock()
	if written != nil { // a parent that runs again may ask at once for what its task has just made
		select {
		case <-written:
		case <-j.writer.ctx.Done():
		}
	}
	if b.File {
		return j.copyOut(to, "SELECT content FROM files WHERE digest = ? ORDER BY part", b.Digest.String())
	}
	if !found {
		return fs.ErrNotExist
	}
	return j.copyOut(to, "SELECT value FROM tasks WHERE id = ? AND value IS NOT NULL", row)
}

func (j *journal) copyOut(to io.Writer, query string, arg any) error {
	rows, err := j.db.Query(query, arg)
	if err != nil {
		return j.wrap(err)
	}
	defer rows.Close()
	missing := fs.ErrNotExist
	for rows.Next() {
		var content sql.RawBytes
		if missing, err = nil, rows.Scan(&content); err == nil {
			_, err = to.Write(content)
		}
		if err != nil {
			return j.wrap(err)
		}
	}
	return errors.Join(j.wrap(rows.Err()), missing)
}
