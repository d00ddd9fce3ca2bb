.PHONY: bench-wan bench-bridge

# Goodput beside iperf3 and latency beside Open MPI, in the network lab. It needs root and about 8 minutes.
# For a part: make bench-wan WAN=Latency, or WAN=Goodput/rate=200/loss=1/lanes=auto/cone
WAN ?= .
bench-wan:
	$(GO) test -run '^$$' -bench '$(WAN)' -benchtime 1x -timeout 30m ./test/wan

# Two gateways in one process, over loopback.
bench-bridge:
	$(GO) test -run '^$$' -bench . ./bridge
