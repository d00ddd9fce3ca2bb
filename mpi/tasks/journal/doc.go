// Package journal records a pool's finished tasks in a SQLite file. Running a
// job again with the same file skips the tasks that have succeeded, and sqlite3
// can query it at any time, and cancel or reorder the tasks that are to come.
// docs/tasks.md describes its tables.
//
// It is apart from package tasks so that only programs that want SQLite link it.
package journal
