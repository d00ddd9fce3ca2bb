// Package status is gompirun status: what a running job says of itself, the socket on which it does, and its display.
package status
