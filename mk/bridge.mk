.PHONY: bench-wan bench-bridge

# Goodput beside iperf3, latency beside Open MPI, and pacing, in the network lab. It needs root and about 12 minutes.
# For a part: make bench-wan WAN=Latency, or WAN=Goodput/rate=200/loss=1/lanes=auto/cone
WAN ?= .
bench-wan:
	$(GO) test -run '^$$' -bench '$(WAN)' -benchtime 1x -timeout 30m ./test/wan

# The CPU that two gateways take, over loopback. It needs no root.
bench-bridge:
	$(GO) test -run '^$$' -bench GatewayCPU -benchtime 1x ./test/wan
