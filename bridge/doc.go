// Package bridge connects programs at different sites, through any NAT and
// across outages. It is what gompirun joins clusters with, and it needs nothing
// else of gompi.
//
// Each site calls [Join] with the same key and the same list of sites. Its
// [Node] then dials the others by name, and accepts their connections, so that
// anything written for [net.Conn] and [net.Listener] runs between the sites.
//
// Sites meet at a [Relay], or at the address of one that can be dialled. They
// take a direct path if they can find or punch one, and go through the relay
// otherwise. Everything is encrypted with TLS 1.3 under the key, which the relay
// never learns. A connection survives cuts, changes of address and changes of
// path with nothing lost: it only waits, until its deadline or the outage limit.
// Small writes overtake the bulk of other connections.
//
// docs/bridge.md is the guide, and docs/protocol.md describes what is on the wire.
package bridge
