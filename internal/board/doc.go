// Package board lets the ranks of one host run collectives through memory that they all map.
// What one rank posts, any number of others read where it lies, so a broadcast takes one copy in
// and a reduction needs no message for each pair.
//
// Work goes in rounds, which all members number alike and go through in order. In a round some
// members post, and each member reads the posts that it needs and then says that it has finished.
// A post's place is used again some rounds later, once all have finished with it.
//
// A member writes only its own places, but for a bit that asks for a wake-up, and nothing is
// locked, so one that dies blocks nobody beyond the collective that it had a part in. The package never
// waits: it says what to wait for, and package comm waits for that in the engine.
package board
