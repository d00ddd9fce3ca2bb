// Package shm connects ranks of one Linux host through shared memory.
//
// Each rank has one mailbox, which those who send to it map, so the memory grows
// with the ranks and not with the pairs. It holds a queue that any sender may use,
// and a fixed number of rings, which are faster and go to the first senders that
// talk much. Neither has a lock, so a sender that is stopped or killed at any point
// holds nobody up. A rank that sleeps is woken through its doorbell, a datagram socket.
//
// Large messages skip the mailbox: the receiver copies them from the sender's memory.
package shm
