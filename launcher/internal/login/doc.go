// Package login starts gompirun's agent on a host, and returns the stream to it.
//
// On this host the agent is a child. On others it replaces a shell that ssh or a scheduler has
// started, and is copied there first if need be (install.go). One srun can start many agents,
// which then call back over TCP (step.go).
package login
