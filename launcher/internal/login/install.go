package login

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// chooseCache is for a host's sh. It takes the first place that can hold a program and run it, since homes
// may be read-only or noexec. The path is made absolute, since ranks work in another directory than their agent.
const chooseCache = `
runs() {
	t=$(mktemp "$1/trial.XXXXXX") || return
	chmod 700 "$t" && [ -x "$t" ]; ok=$?; rm -f "$t"; return $ok
}
if [ -z "$GOMPI_CACHE" ]; then
	GOMPI_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/gompi
	(umask 077; mkdir -p "$GOMPI_CACHE") && runs "$GOMPI_CACHE" ||
	for d in "${TMPDIR:-/tmp}" /tmp /var/tmp /dev/shm; do
		d=$d/gompi-cache-$(id -u); mkdir -m 700 "$d"
		if [ ! -L "$d" ] && [ -O "$d" ] && runs "$d"; then GOMPI_CACHE=$d; break; fi
	done
fi 2>/dev/null
case $GOMPI_CACHE in /*) ;; *) GOMPI_CACHE=$PWD/$GOMPI_CACHE ;; esac; export GOMPI_CACHE
`

// installAgent is for a host's sh. It is one command, so that the shell has read all of it before
// the bytes that follow. Files unused for a month are removed. ln keeps the first copy: on a shared
// home, replacing it would pull the program from under another host's agent.
const installAgent = `{
f=$GOMPI_CACHE/%[1]s/gompirun
if [ -x "$f" ]; then touch -c "$f" 2>/dev/null; else
	find "$GOMPI_CACHE"/sha256-* -type f -mtime +30 -exec rm -f {} + 2>/dev/null
	if ! (umask 077; mkdir -p "${f%%/*}") || ! runs "${f%%/*}"; then
		command -v gompirun >/dev/null && exec gompirun agent
		false
	fi && t=$(mktemp "$f.XXXXXX") && echo "gompi-send $SLURMD_NODENAME" &&
	head -c %[2]d >"$t" && [ $(wc -c <"$t") -eq %[2]d ] && chmod 700 "$t" &&
	{ ln "$t" "$f" 2>/dev/null || [ -x "$f" ] || mv -f "$t" "$f"; }
	rm -f "$t"
	[ -x "$f" ] || { echo "cannot store gompirun's agent: set GOMPI_CACHE to a directory there that has room and is not noexec" >&2; exit 1; }
fi
exec "$f" agent
}
`

const useInstalledAgent = "if command -v gompirun >/dev/null; then exec gompirun agent; else echo gompi-absent; fi\n"

func (d *Dialer) cacheScript() string {
	if d.Cache == "" {
		return chooseCache
	}
	return agent.EnvCache + "=" + Quote(d.Cache) + chooseCache
}

// offerAgent has the host's shell become an agent, and returns the agent's greeting.
func (d *Dialer) offerAgent(s *Session, uname string) (string, error) {
	system, machine, _ := strings.Cut(uname, " ")
	goos, goarch := strings.ToLower(system), plan.GoArch(machine)
	file, err := d.Agent(goos, goarch)
	if err != nil {
		return "", err
	}
	if file.Path == "" {
		fmt.Fprint(s, d.cacheScript(), useInstalledAgent)
		line, err := nextWord(s, "gompi-")
		if line == "gompi-absent" {
			err = fmt.Errorf("it is %s/%s, but this gompirun is built for %s/%s: install gompirun there, or put gompirun-%[1]s-%[2]s beside this one",
				goos, goarch, runtime.GOOS, runtime.GOARCH)
		}
		return line, err
	}
	fmt.Fprint(s, d.cacheScript(), fmt.Sprintf(installAgent, file.Digest, file.Size))
	line, err := nextWord(s, "gompi-")
	if !strings.HasPrefix(line, "gompi-send") {
		return line, err
	}
	if err := file.copyTo(s); err != nil {
		return "", err
	}
	return nextWord(s, "gompi-")
}

func (f File) copyTo(w io.Writer) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.CopyN(w, file, f.Size); err != nil {
		return errHungUp
	}
	return nil
}
