package supervisor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

const (
	// loginLimit leaves time to type a password. srun has none, since it may wait for a node to boot.
	loginLimit  = 2 * time.Minute
	slowConnect = 10 * time.Second
	// parallelLogins is below sshd's default MaxStartups, which a jump host applies to all of them.
	parallelLogins = 8
)

// chooseCache is for a host's sh. The path is made absolute, since ranks work in another directory than their agent.
const chooseCache = `GOMPI_CACHE=${GOMPI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gompi}; export GOMPI_CACHE
case $GOMPI_CACHE in /*) ;; *) GOMPI_CACHE=$PWD/$GOMPI_CACHE ;; esac
`

// installAgent is for a host's sh. It is one command, so that the shell has read
// all of it before the bytes that follow. Files unused for a month are removed.
const installAgent = `{
f=$GOMPI_CACHE/%[1]s/gompirun
if [ -x "$f" ]; then touch -c "$f"; else
	find "$GOMPI_CACHE"/sha256-* -type f -mtime +30 -exec rm -f {} + 2>/dev/null
	(umask 077; mkdir -p "${f%%/*}") && t=$(mktemp "$f.XXXXXX") && echo gompi-send &&
	head -c %[2]d >"$t" && [ $(wc -c <"$t") -eq %[2]d ] && chmod 700 "$t" && mv -f "$t" "$f" ||
	{ rm -f "$t"; echo "cannot store gompirun's agent: set GOMPI_CACHE to a directory that is writable there" >&2; exit 1; }
fi
exec "$f" agent
}
`

const useInstalledAgent = "if command -v gompirun >/dev/null; then exec gompirun agent; else echo gompi-absent; fi\n"

func (s *site) routeTo(f *plan.Facet, name string) (route, []string, error) {
	ssh, chosen, err := s.sshCommand(f)
	switch {
	case err != nil:
		return "", nil, err
	case !chosen && slices.ContainsFunc(s.slurm, func(h plan.Host) bool { return h.Name == name }):
		return bySrun, srunShell(name), nil
	case isLocal(name):
		return direct, []string{s.Gompirun, "agent"}, nil
	case filepath.Base(ssh[0]) == "ssh":
		// Only "sh" passes through the login shell, whichever that is. A terminal would corrupt the stream.
		return bySSH, slices.Concat(ssh, []string{"-T", name, "sh"}), nil
	}
	return bySSH, slices.Concat(ssh, []string{name, "sh"}), nil
}

// connect starts an agent on a host.
func (s *site) connect(ctx context.Context, f *plan.Facet, name string) (*agentConn, error) {
	route, words, err := s.routeTo(f, name)
	if err != nil {
		return nil, err
	}
	h := &agentConn{label: labelOf(name), route: route}
	r, w, err := s.login(ctx, h, words)
	if err != nil {
		return nil, err
	}
	h.serve(r, w, s.HostTimeout)
	if h.platform, err = ask[plan.Platform](ctx, h, agent.Probe{GPUs: f.Require.GPUs > 0 || f.Require.GPUModel != "", Env: f.Env}); err != nil {
		h.drop()
		return nil, err
	}
	return h, nil
}

func (s *site) login(ctx context.Context, h *agentConn, words []string) (*bufio.Reader, io.Writer, error) {
	loggedIn := func() {}
	if h.route == bySSH {
		select {
		case s.logins <- struct{}{}:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	r, w, err := h.start(s, words)
	if h.route == bySSH {
		limit := time.AfterFunc(loginLimit, func() { h.timedOut.Store(true); h.hangUp() })
		loggedIn = func() { limit.Stop(); <-s.logins }
	}
	if err != nil {
		loggedIn()
		return nil, nil, err
	}
	defer context.AfterFunc(ctx, h.hangUp)()
	defer time.AfterFunc(slowConnect, func() {
		s.console.say("%s", strings.TrimSpace(fmt.Sprintf("still connecting to %s by %s\n  %s", h.label, h.route, h.stderr.String())))
	}).Stop()

	var line string
	if h.route == direct {
		line, err = nextWord(r)
	} else {
		// The first echo ends whatever line the login scripts left open.
		fmt.Fprintln(w, `echo; echo "gompi-host $(uname -s) $(uname -m)"`)
		line, err = nextWord(r)
		if loggedIn(); err == nil {
			line, err = s.offerAgent(r, w, line)
		}
	}
	if err == nil && line != agent.Greeting {
		err = fmt.Errorf("its gompirun (%s) is of another release than this one (%s): install the same on both", line, agent.Greeting)
	}
	if err == nil {
		return r, w, nil
	}
	if ending := h.wait(); errors.Is(err, errHungUp) {
		err = fmt.Errorf("cannot start there by %s: %w", h.route, ending)
	}
	return nil, nil, err
}

var errHungUp = errors.New("the connection ended")

// nextWord skips what login scripts print.
func nextWord(r *bufio.Reader) (string, error) {
	for {
		line, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", errHungUp
		}
		if text := strings.TrimSpace(string(line)); strings.HasPrefix(text, "gompi-") {
			return text, nil
		}
	}
}

// offerAgent has the host's shell become an agent, and returns the agent's greeting.
func (s *site) offerAgent(r *bufio.Reader, w io.Writer, uname string) (string, error) {
	system, machine, _ := strings.Cut(strings.TrimPrefix(uname, "gompi-host "), " ")
	goos, goarch := strings.ToLower(system), plan.GoArch(machine)
	if cache := s.getenv(agent.EnvCache); cache != "" {
		fmt.Fprintf(w, "%s=%s\n", agent.EnvCache, shellQuote(cache))
	}
	fmt.Fprint(w, chooseCache)
	path := s.agentFor(goos, goarch)
	if path == "" {
		fmt.Fprint(w, useInstalledAgent)
		line, err := nextWord(r)
		if line == "gompi-absent" {
			err = fmt.Errorf("it is %s/%s, but this gompirun is built for %s/%s: install gompirun there, or put gompirun-%[1]s-%[2]s beside this one",
				goos, goarch, runtime.GOOS, runtime.GOARCH)
		}
		return line, err
	}
	digest, size, err := s.digestOf(path)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(w, installAgent, digest, size)
	line, err := nextWord(r)
	if line != "gompi-send" {
		return line, err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := io.CopyN(w, file, size); err != nil {
		return "", errHungUp
	}
	return nextWord(r)
}

// agentFor finds a gompirun for a platform: this one, or one that a release keeps beside it.
func (s *site) agentFor(goos, goarch string) string {
	if goos == runtime.GOOS && goarch == runtime.GOARCH {
		return s.Gompirun
	}
	return s.installed(filepath.Base("gompirun-"+goos+"-"+goarch), ".", "../libexec")
}

func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
