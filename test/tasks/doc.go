// Package tasks tests the task pool with real processes, and measures it over a slow link.
package tasks
