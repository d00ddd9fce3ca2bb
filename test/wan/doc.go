// Package wan tests whole jobs across the sites of the network lab: every kind
// of NAT, outages, and hostile input. Its benchmarks measure goodput and
// latency beside iperf3 and Open MPI. Whatever uses the lab needs root.
package wan
