// Package bridge is a facet's gateway: it meets the gateways of the other
// facets, keeps a link to each through any NAT and any outage, and carries the
// ranks' byte streams and the launchers' notices over those links.
//
// A message crosses it as follows. A rank writes to a connection that ranks.go
// pumps into a link.Writer. Package link spreads the stream over lanes (lane.go)
// and puts it in order again, and the far ranks.go writes it to the receiver.
//
// The rest finds lanes. A site (site.go) stands for another facet and dials
// what its link lacks: directly (direct.go), through holes (punch.go) or
// through the relay (relayed.go), guided by what rendezvous.go learns. Each new
// lane passes hello.go, which ties it to a peer (peer.go): one run of that facet.
//
// docs/protocol.md describes what is on the wire.
package bridge
