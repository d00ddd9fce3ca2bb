// Package scheduler reads the allocation that a batch system has given a job, and
// knows the commands by which that system starts a shell on its hosts.
package scheduler
