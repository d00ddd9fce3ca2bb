// Package shm connects ranks of one Linux host through shared memory.
//
// Each direction of each pair that talks gets a ring of its own. The sender makes
// it as an anonymous file and passes it over an abstract Unix socket, so nothing
// appears in /dev/shm, nothing can be left there, and its size does not matter.
// The socket stays, as the doorbell of a sleeping end and as news of its death.
// Large messages skip the ring: the receiver copies them from the sender's memory.
package shm
