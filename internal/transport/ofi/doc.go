// Package ofi connects ranks of one facet through libfabric, which drives InfiniBand, RoCE, EFA
// and Slingshot. It needs cgo. Importing it sets [transport.OpenFabric], which boot calls if GOMPI_TRANSPORT=ofi.
//
// A rank has one endpoint, and one pool of buffers for all its peers (slots.go). A stream
// (path.go) is cut into packets, each with a number and a proof of the job's secret (packet.go).
// A large message is not sent: its buffer is registered, and the receiver reads it (read.go).
//
// The endpoint is used only under the engine's lock. What other goroutines learn waits in a queue for Poll.
package ofi
