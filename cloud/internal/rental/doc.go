// Package rental chooses, makes and removes a facet's machines, on any [Provider].
// It imports no provider's SDK.
//
// A cluster is all that is made for one facet: machines, firewall rules and a placement
// group. Each of them carries the cluster's [Tags] from the call that makes it, so the
// tags alone are enough to find and remove a cluster, however its making ended.
package rental
