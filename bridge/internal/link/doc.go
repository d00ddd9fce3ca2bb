// Package link is the exactly-once channel between two gateways. It carries
// one-way byte streams and small urgent messages over a changing pool of lanes.
//
// Streams are cut into numbered chunks. A chunk goes to whichever lane has room
// and is kept until acknowledged; the chunks of a lane that stalls or dies are
// sent again on another, and the receiver drops doubles. That one mechanism
// stripes over lanes, moves between paths, and resumes after an outage.
//
// The package opens no connection: its user dials the lanes that Shortfall asks for.
package link
