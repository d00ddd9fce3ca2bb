// Package engine moves one rank's messages, over any transport.
//
// A message goes from send.go through outbox.go to a transport, comes out through
// inbox.go, and is matched in recv.go. One that no receive awaits is kept by
// unexpected.go, within the room that credit.go allows.
//
// Whoever waits does the work. A call that waits or tests polls the streams
// (progress.go) and steps the tasks that are ready (task.go), because handing
// work to another goroutine costs more than a message. A background goroutine
// (background.go) does the same while the program computes.
//
// The engine never decides that a rank is dead. It reports a broken path through
// Config.Suspect, and is told of deaths through FailRank (failure.go).
//
// One lock guards everything, and nothing sleeps under it. docs/internals.md has diagrams.
package engine
