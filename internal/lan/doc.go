// Package lan makes the authenticated TCP connections inside a cluster: rank to
// rank, and rank to gateway. A listener publishes all its addresses and a dialler
// keeps the first that proves the secret and the right identity, so dead or
// duplicated interfaces need no settings.
package lan
