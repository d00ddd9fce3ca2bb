// Package schedule holds one rank's side of a collective as a list of steps: sends,
// receives, waits, copies, reductions, and rounds on a host's board.
//
// An algorithm writes the steps once, with a Builder, in terms of spans of buffers that it
// never sees. A Runner replays them on real memory, as often as wanted. It keeps its place in the
// list and nothing on a stack, so it can stop at a transfer and go on from any thread.
package schedule
