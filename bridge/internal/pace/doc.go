// Package pace finds the rate at which a link keeps its bottleneck busy and the
// bottleneck's queue short. It is arithmetic alone: its user sends the probes
// and holds the lanes to the rate.
//
// Each lane has its own congestion control, but together they fill the queue,
// and small messages wait in it. So the link sends probes on a lane without
// bulk, and their one-way delay above its least gives the queue (gauge.go).
// Chance loss is no signal: the lanes repair it.
//
// A Pacer decides once a round, which lasts until probes have shown what the
// last decision did. It first lets the lanes run free, to measure the path.
// Then it follows a sawtooth: it grows slowly, ever faster while no queue
// appears, and when one does, it slows down until that has drained.
//
// A flow that fills the queue whatever we do, as most TCP does, would push such
// a sender down to nothing. So a queue that will not drain leaves the rate at
// nearly half of the path's capacity, which contest.go then measures.
package pace
