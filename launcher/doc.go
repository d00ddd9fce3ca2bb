// Package launcher starts MPI jobs from a Go program, as gompirun does from a shell.
//
// Describe a job with [ParseArgs] or [ParseJob], and run it with [Start]. Each run has
// its own input, output, directory and environment, so a program may have many at once.
// The package catches no signal and touches none of the process's standard streams.
//
// Ranks are children of an agent on each host, which is the gompirun command. Install it
// from the same release as this package. When the calling program dies, agents kill their ranks.
package launcher
