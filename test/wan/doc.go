// Package wan tests whole jobs across the sites of the network lab: every kind
// of NAT, outages, small MTUs and bad input. Its benchmarks measure pacing, the gateways'
// CPU, and goodput and latency beside iperf3 and Open MPI.
// Whatever uses the lab needs root.
package wan
