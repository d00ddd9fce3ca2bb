// Package cmdline reads the command lines of gompirun, which include those of other launchers.
package cmdline
