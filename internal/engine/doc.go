// Package engine moves one rank's messages: untyped, contiguous bytes, over any transport.
//
// A message goes from send.go through outbox.go to a transport, and comes out
// through inbox.go to be matched in recv.go. One lock guards everything, and
// nothing blocks under it. The goroutine that waits for a request drives all
// transfers itself (wait.go); a background goroutine takes over when no call is
// in progress or every waiter has parked (progress.go).
package engine
