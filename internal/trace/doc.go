// Package trace watches one rank for gompirun: its timeline for -trace, its profile
// for -report, and its open spans for status.
//
// A profile must not slow a program whose calls take a fraction of a microsecond, and reading
// the clock would. So messages are counted and long waits are timed, but calls that come
// too fast to time them all are estimated from a random sample.
package trace
