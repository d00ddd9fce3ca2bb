#!/bin/sh
# Prepares a rented machine for gompirun. It runs as root, perhaps at every boot.
set -eu
{{- if .PowerOff}}

# The time limit comes first, so that it holds if the rest fails. cloud-init starts it again after a reboot.
# The time itself is in this machine's own folder, lest it end those made from an image of this one.
limit=/var/lib/cloud/scripts/per-boot/gompi-time-limit
mkdir -p "${limit%/*}" /var/lib/cloud/instance
echo {{.Ends}} >/var/lib/cloud/instance/gompi-ends
cat >$limit <<'END'
#!/bin/sh
ends=$(cat /var/lib/cloud/instance/gompi-ends) || exit 0
setsid sh -c 'while :; do [ "$(date +%s)" -lt $0 ] || poweroff; sleep 5; done' "$ends" </dev/null >/dev/null 2>&1 &
END
chmod 755 $limit
$limit
{{- end}}

umask 077
id {{.User}} >/dev/null 2>&1 || useradd --create-home --home-dir /home/{{.User}} --shell /bin/bash --password '*' {{.User}}
mkdir -p /home/{{.User}}/.ssh /etc/sudoers.d
echo '{{.LoginKey}}' >/home/{{.User}}/.ssh/authorized_keys
chown -R {{.User}}: /home/{{.User}}/.ssh
echo '{{.User}} ALL=(ALL) NOPASSWD:ALL' >/etc/sudoers.d/gompi

# The ECDSA key vouches for the first login alone, which reads the machine's own Ed25519 key.
cd /etc/ssh
[ -f ssh_host_ed25519_key ] || ssh-keygen -q -t ed25519 -N '' -f ssh_host_ed25519_key
chmod 644 ssh_host_ed25519_key.pub
rm -f ssh_host_ecdsa_key ssh_host_ecdsa_key.pub
cat >ssh_host_ecdsa_key <<'END'
{{.FirstHostKey}}END
systemctl try-reload-or-restart ssh.service || systemctl try-reload-or-restart sshd.service
