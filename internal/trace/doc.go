// Package trace watches one rank for gompirun: its timeline for -trace, its profile
// for -report, and its open spans for status.
//
// A profile must not slow a program whose calls take a fraction of a microsecond, and reading
// the clock would. So calls and messages are counted, long waits are timed, and the rest of the
// time in calls is estimated from a random sample of them.
package trace
