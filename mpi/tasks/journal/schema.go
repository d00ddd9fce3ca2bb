package journal

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
)

const (
	// version covers the tables, the encoding of values and the hashing of keys.
	version = 1
	// applicationID is "gmpt".
	applicationID = 0x676d7074
)

//go:embed schema.sql
var schema string

// prepare creates the tables in an empty database. It leaves any other untouched, unless it is a journal of this version.
func prepare(db *sql.DB) error {
	var application, found, objects int
	err := db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &found, &objects)
	switch {
	case err != nil:
		return err
	case application == 0 && objects == 0:
		create := fmt.Sprintf("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;", schema, applicationID, version)
		if _, err := db.Exec(create); err != nil {
			return err
		}
	case application != applicationID:
		return errors.New("it is another program's database: name a new file")
	case found != version:
		return fmt.Errorf("it has version %d, and this program knows only version %d: use the gompi that wrote it, or name a new file", found, version)
	}
	// With a write-ahead log, readers and the job never wait for each other.
	_, err = db.Exec("PRAGMA journal_mode = WAL")
	return err
}
