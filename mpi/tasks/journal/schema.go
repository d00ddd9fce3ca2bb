package journal

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"strings"
)

const (
	// version covers the tables, the encoding of values and the hashing of keys.
	version = 2
	// applicationID is "gmpt".
	applicationID = 0x676d7074
)

// The statements that make each version from the one before.
var (
	//go:embed schema1.sql
	schema1 string
	//go:embed schema2.sql
	schema2 string
)

// prepare creates the tables in an empty database, or adds those that an older journal lacks. It leaves any other database untouched.
func prepare(db *sql.DB) error {
	var application, found, objects int
	err := db.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &found, &objects)
	switch {
	case err != nil:
		return err
	case application == 0 && objects == 0:
		found = 0
	case application != applicationID:
		return errors.New("it is another program's database: name a new file")
	case found < 1 || found > version:
		return fmt.Errorf("it has version %d, and this program knows only up to version %d: use the gompi that wrote it, or name a new file", found, version)
	}
	if missing := strings.Join([]string{schema1, schema2}[found:], ""); missing != "" {
		upgrade := fmt.Sprintf("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;", missing, applicationID, version)
		if _, err := db.Exec(upgrade); err != nil {
			return err
		}
	}
	// With a write-ahead log, readers and the job never wait for each other.
	_, err = db.Exec("PRAGMA journal_mode = WAL")
	return err
}
