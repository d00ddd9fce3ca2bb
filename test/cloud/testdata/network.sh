# The campus, which is the tests' own namespace, and the clouds' router. Machine 10.0.x.y has the public address 198.18.x.y.
ip link set lo up
ip link add cloud address 02:00:00:00:00:01 up type bridge # or its address would change with its ports
ip addr add 10.0.0.1/16 dev cloud
ip addr add 198.19.0.1/32 dev cloud
ip route add 198.18.0.0/16 dev cloud src 198.19.0.1
nft -f - <<'END'
table ip lab {
	chain public {
		type nat hook output priority -100
		ip daddr 198.18.0.0/16 dnat to ip daddr & 0.0.255.255 | 10.0.0.0
	}
	chain private_addresses_are_out_of_reach {
		type filter hook output priority -110
		ip daddr 10.0.0.0/16 ct state new drop
	}
	chain campus_takes_no_calls {
		type filter hook input priority 0
		iifname "cloud" ct state new drop
	}
}
END
