// Package node is one site's end of the bridge: it meets the other sites' nodes
// and keeps a link to each, through any NAT and any outage. Package link does
// the carrying; this one finds it lanes and says who is at their other end.
//
// A Node is made of parts, each with its own state and lock:
//
//	roster      which run of each site is linked, who is lost, and the meeting
//	peer        one run of another site, and the link to it
//	dialer      one for each other site: opens the lanes that its link lacks,
//	            directly (direct.go), through holes (punch.go) or by the relay (relayed.go)
//	rendezvous  the session at the relay, and how the outside sees this node
//	sockets     the port at which lanes arrive
//	services    connections, and those who listen for them
//
// Every new lane passes hello.go, which ties it to a peer. The roster's lock is
// taken before a link's. No other part calls out while it holds its own.
//
// docs/protocol.md describes what is on the wire.
package node
