// Package plan reads what a user asks for, in job files and hostfiles, and decides
// where ranks go. It starts nothing.
package plan
