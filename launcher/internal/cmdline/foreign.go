package cmdline

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// launchFlags are other launchers' ways to say how hosts are reached.
func (c *commandLine) launchFlags() []option {
	f := &c.facet
	sshOption := func(word string) func([]string) error {
		return func([]string) error { f.SSHOptions = append(f.SSHOptions, word); return nil }
	}
	return []option{
		action("launcher bootstrap", 1, func(v []string) (err error) {
			f.Launcher, err = oneOf(map[string]string{"ssh": "ssh", "rsh": "ssh", "fork": "fork", "slurm": "", "lsf": "", "sge": "", "pbs": "", "ll": ""})(v[0])
			if strings.EqualFold(v[0], "rsh") && f.RemoteShell == nil {
				f.RemoteShell = []string{"rsh"}
			}
			return err
		}),
		value("launcher-exec bootstrap-exec", &f.RemoteShell, plan.SplitCommand),
		action("enable-x", 0, sshOption("-X")),
		action("disable-x", 0, sshOption("-x")),
		value("iface", &f.Interface, text),
		action("mca gmca omca gomca prtemca gprtemca pmixmca gpmixmca", 2, func(v []string) error {
			name, value, _ := strings.Cut(strings.Join(v, "="), "=")
			c.setParameter(name, value)
			return nil
		}),
		action("tune am amca", 1, func(v []string) error {
			_, err := each(v[0], ",", func(path string) (string, error) { return path, c.eachLine(path, c.readTuning) })
			return err
		}),
		directives("runtime-options rtos", map[string]func(string) error{
			"donotlaunch": set(&c.settings.DryRun),
			"timeout":     func(s string) (err error) { c.settings.Timeout, err = parseClock(s); return err },
			"exec-agent":  func(s string) (err error) { c.wrapper, err = plan.SplitCommand(s); return err },
			"fwd-environment": func(s string) error {
				if isTrue(s) {
					f.Env = slices.Insert(f.Env, 0, "*")
				}
				return nil
			},
			"show-progress": nil, "spawn-timeout": nil, "report-state-on-timeout": nil, "get-stack-traces": nil,
			"aggregate-help-messages": nil, "default-exec-agent": nil, "report-child-jobs-separately": nil, "output-proctable": nil,
		}),
	}
}

// setParameter acts on those of Open MPI's parameters that stand for a flag. One that it cannot act on is only warned of.
func (c *commandLine) setParameter(name, value string) {
	f, err := c.facet, errors.ErrUnsupported
	var words []string
	switch name {
	case "plm_rsh_args", "plm_ssh_args":
		words, err = plan.SplitCommand(value)
		f.SSHOptions = slices.Concat(f.SSHOptions, words)
	case "plm_rsh_agent", "plm_ssh_agent", "orte_rsh_agent":
		first, _, _ := strings.Cut(value, " : ")
		f.RemoteShell, err = plan.SplitCommand(first)
	case "mca_base_env_list":
		words, err = variableNames(";")(value)
		f.Env = slices.Concat(f.Env, words)
	case "rmaps_base_oversubscribe":
		f.Mapping.Oversubscribe, err = f.Mapping.Oversubscribe || isTrue(value), nil
	case "rmaps_base_mapping_policy", "rmaps_default_mapping_policy":
		err = f.Mapping.Parse(value)
	case "hwloc_base_binding_policy", "hwloc_default_binding_policy":
		f.Mapping.Bind, err = plan.ParseBinding(value)
		f.Mapping.Bind.Optional = true
	case "btl_tcp_if_include", "btl_tcp_if_exclude":
		name += " (see -iface and -net)"
	}
	if err != nil {
		c.ignored = append(c.ignored, name)
		return
	}
	c.facet = f
}

// readTuning takes a line of flags, or "parameter = value".
func (c *commandLine) readTuning(words []string) error {
	if name, value, isSetting := strings.Cut(strings.Join(words, " "), "="); isSetting && !strings.HasPrefix(name, "-") {
		c.setParameter(strings.TrimSpace(name), strings.TrimSpace(value))
		return nil
	}
	rest, err := c.readFlags(words)
	if err == nil && len(rest) > 0 {
		err = errors.New("expected flags such as -x NAME, or parameter = value")
	}
	return err
}

// parseClock reads Open MPI's [[[days:]hours:]minutes:]seconds.
func parseClock(text string) (total time.Duration, err error) {
	fields := strings.Split(text, ":")
	slices.Reverse(fields)
	for i, unit := range []time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour} {
		if i < len(fields) && strings.Trim(fields[i], "0") != "" {
			n, bad := plan.ParseCount(fields[i])
			total, err = total+time.Duration(n)*unit, errors.Join(err, bad)
		}
	}
	if err != nil || total <= 0 || len(fields) > 4 {
		return 0, errors.New("give the time as seconds, or as hours:minutes:seconds")
	}
	return total, nil
}

// otherFlags are the rest of Open MPI's and hydra's.
func (*commandLine) otherFlags() []option {
	const (
		survival = "a job outlives its ranks if they all ask to, by GOMPI_SURVIVE=1 or mpi.WithSurvival"
		debugger = "run each rank under the debugger, as in gompirun -n 2 xterm -e gdb ./app"
	)
	return []option{
		// They concern those launchers' own installation, daemons and diagnostics.
		ignored("allow-run-as-root noprefix no-app-prefix novm hetero-nodes use-regexp set-sid hybrid-hosts pmi-port "+
			"do-not-resolve enable-hostname-propagation disable-hostname-propagation fwd-mpirun-port no-ready-msg", 0),
		ignored("prefix pmix-prefix app-pmix-prefix launch-agent max-vm-size personality tmpdir spawn-timeout "+
			"rmk demux topolib localhost", 1),
		ignored("v verbose d debug-devel debug-daemons debug-daemons-file leave-session-attached show-progress display-topo "+
			"display-comm display-comm-finalize output-proctable no-aggregate-help report-child-jobs-separately get-stack-traces", 0),
		// gompirun does so anyway.
		ignored("genvnone envnone s preload-binary report-state-on-timeout enable-auto-cleanup disable-recovery", 0),
		ignored("forward-signals stream-buffering memory-alloc-kinds gpu-support usize", 1),

		refused("with-ft enable-recovery disable-auto-cleanup", survival),
		refused("max-restarts continuous", "-restarts N runs the whole job again"),
		refused("xterm debug debugger tv stop-on-exec stop-in-init stop-in-app", debugger),
		refused("xml xml-file report-events profile", "use -report FILE.json, or --output-filename for a log of each rank"),
		refused("report-pid report-uri", "gompirun status lists the jobs that are running"),
		refused("dvm hnp system-server singleton keepalive terminate ompi-server nameserver", "there is no lasting daemon: run the programs as facets of one job"),
		refused("initial-errhandler", "set the error handler in the program"),
		refused("set-cwd-to-session-dir", "choose a directory with -wdir"),
		refused("index-argv-by-rank pset", "a wrapper script finds its rank in PMI_RANK, and its program's number in GOMPI_APPNUM"),
		refused("cartofile cf", "use --rankfile"),
		refused("gpu-subdevs-per-proc", "use -gpus-per-proc, or a wrapper script that reads GOMPI_LOCAL_RANK"),
		refused("soft arch", "give the number of ranks with -n, and what hosts must have with a job file's require"),
	}
}
