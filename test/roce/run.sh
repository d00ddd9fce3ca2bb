#!/usr/bin/env bash
# Runs conformance programs over libfabric's verbs provider on soft RoCE, in an emulated
# machine that has Debian's kernel and no network. `make test-roce` builds the binaries and calls this.
#
# Usage: run.sh KERNEL GOMPIRUN CONFORMANCE 'RANKS PROGRAM'...
# KERNEL is a folder into which a linux-image package was unpacked.
set -euo pipefail
kernel=$1 gompirun=$2 conformance=$3
shift 3
root=$(mktemp -d)
trap 'rm -rf "$root" "$root.cpio" "$root.log"' EXIT
mkdir -p "$root"/{bin,dev,etc/libibverbs.d,modules,proc,sys,tmp}

# add copies files to the same place in the guest, with the libraries that they need.
add() {
	{ printf '%s\n' "$@"; ldd "$@" | awk '/=> \// {print $3} /^\t\// {print $1}'; } | sort -u | xargs cp -L --parents -t "$root"
}
lib=/usr/lib/x86_64-linux-gnu
cp /bin/busybox "$root/bin"
cp "$gompirun" "$root/bin/gompirun"
cp "$conformance" "$root/bin/conformance"
add /usr/bin/rdma $lib/{libfabric.so.1,libgcc_s.so.1,libresolv.so.2} $lib/libibverbs/librxe-rdmav*.so
cp /etc/libibverbs.d/rxe.driver "$root/etc/libibverbs.d"
modules='crc32_generic configfs udp_tunnel ip6_udp_tunnel dummy ib_core ib_uverbs iw_cm ib_cm rdma_cm rdma_ucm rdma_rxe'
for module in $modules; do
	find "$kernel" -name "$module.ko" -exec cp {} "$root/modules" \;
done
printf '%s\n' "$@" >"$root/programs"

cat >"$root/init" <<END
#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin:/usr/bin HOME=/tmp
mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
mkdir /dev/shm; hostname guest; ulimit -l unlimited
for module in $modules; do insmod /modules/\$module.ko; done
ip link set lo up
ip addr add 10.9.0.1/24 dev dummy0
ip link set dummy0 up
rdma link add rxe0 type rxe netdev dummy0
sleep 2; rdma link
export GOMPI_TRANSPORT=ofi FI_PROVIDER=verbs GOMPI_NET=10.9.0.0/24
while read -r ranks program; do
	echo "== \$ranks ranks: \${program:-all rules}"
	GOMPI_CONFORMANCE=\$program gompirun -n \$ranks conformance </dev/null && echo "== passed after \$(cut -d' ' -f1 /proc/uptime) s"
done </programs
echo "packets through rxe0: \$(cat /sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts)"
poweroff -f
END
chmod +x "$root/init"
(cd "$root" && find . | busybox cpio -o -H newc >"$root.cpio" 2>/dev/null)

qemu-system-x86_64 -accel tcg -smp 1 -m 2G -nodefaults -nic none -display none -serial stdio -no-reboot \
	-kernel "$kernel"/boot/vmlinuz-* -initrd "$root.cpio" -append 'console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests' </dev/null | tee "$root.log"
[[ $(grep -c '^== passed' "$root.log") == "$#" && $(grep -c '^every check held' "$root.log") == "$#" ]]
