// Package host tests what ranks need of one Linux host, and what they leave on it, with real processes.
package host
