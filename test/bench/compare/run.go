package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// line names one figure of the benchmark.
type line struct {
	name, unit string
	bytes      int
}

func (l line) label() string {
	switch {
	case l.bytes == 0:
		return l.name
	case l.bytes%(1<<20) == 0:
		return fmt.Sprintf("%s %d MiB", l.name, l.bytes>>20)
	case l.bytes%(1<<10) == 0:
		return fmt.Sprintf("%s %d KiB", l.name, l.bytes>>10)
	}
	return fmt.Sprintf("%s %d B", l.name, l.bytes)
}

type command struct {
	library string
	argv    []string
}

type comparison struct {
	title    string
	commands []command
	only     *line // the one figure wanted, if not all
}

var wholeRun = line{name: "start to finish", unit: "ms"}

// comparisons keeps every peer on the loopback interface.
func comparisons(peers string) map[string]comparison {
	gompi := func(args string) command { return command{"gompi", strings.Fields("env " + args)} }
	openMPI := func(args string) command {
		return command{"Open MPI", append([]string{filepath.Join(peers, "openmpi/bin/mpirun")},
			strings.Fields("--allow-run-as-root --mca btl_tcp_if_include lo "+args)...)}
	}
	mpich := func(args string) command {
		return command{"MPICH", append([]string{filepath.Join(peers, "mpich/bin/mpiexec")}, strings.Fields("-iface lo "+args)...)}
	}
	const openMPIShm, openMPITCP = "--mca pml ob1 --mca osc ^ucx --mca btl self,sm ", "--mca pml ob1 --mca osc ^ucx,sm --mca btl tcp,self "
	peersOnShm := []command{openMPI(openMPIShm + "-n 2 bin/breadth-openmpi"), mpich("-n 2 bin/breadth-mpich")}
	return map[string]comparison{
		"breadth":   {title: "breadth.c's lines from Go, 2 ranks", commands: append([]command{gompi("bin/gompirun -n 2 bin/breadth")}, peersOnShm...)},
		"breadth-c": {title: "breadth.c, 2 ranks", commands: append([]command{gompi("bin/gompirun -n 2 bin/breadth-mpich")}, peersOnShm...)},
		// Open MPI maps a window between ranks of one host whatever its transport, so rma would not compare like with like.
		"breadth-tcp": {title: "breadth.c over TCP, 2 ranks", commands: []command{
			gompi("GOMPI_TRANSPORT=tcp bin/gompirun -n 2 bin/breadth-mpich p2p coll type"), openMPI(openMPITCP + "-n 2 bin/breadth-openmpi p2p coll type"),
		}},
		"breadth-crowded": {title: "breadth.c's collectives, 8 ranks on this host's cores", commands: []command{
			gompi("bin/gompirun -n 8 bin/breadth-mpich coll"), openMPI(openMPIShm + "--oversubscribe -n 8 bin/breadth-openmpi coll"),
		}},
		"shm": {title: "Shared memory, 2 ranks", commands: []command{
			gompi("bin/gompirun -n 2 bin/mpibench"), openMPI("-n 2 bin/peer-openmpi"), mpich("-n 2 bin/peer-mpich"),
		}},
		"tcp": {title: "TCP on loopback, 2 ranks", commands: []command{
			gompi("GOMPI_TRANSPORT=tcp bin/gompirun -n 2 bin/mpibench"), openMPI("--mca pml ob1 --mca btl tcp,self -n 2 bin/peer-openmpi"),
		}},
		"ofi-tcp": overLibfabric(peers, "tcp"),
		"ofi-shm": overLibfabric(peers, "shm"),
		"libmpi": {title: "peer.c built against MPICH, 2 ranks", commands: []command{
			gompi("bin/gompirun -n 2 bin/peer-mpich"), mpich("-n 2 bin/peer-mpich"),
		}},
		"crowded": {title: "8 ranks on this host's cores", only: &line{"allreduce", "us", 8}, commands: []command{
			gompi("bin/gompirun -n 8 bin/mpibench"), openMPI("--oversubscribe -n 8 bin/peer-openmpi"),
		}},
		"startup": {title: "Starting and finishing 8 ranks", only: &wholeRun, commands: []command{
			gompi("bin/gompirun -n 8 bin/mpibench -ops none"), openMPI("--oversubscribe -n 8 bin/startup-openmpi"), mpich("-n 8 bin/startup-mpich"),
		}},
	}
}

// run passes args to every command.
func (c comparison) run(rounds int, args []string) (*table, error) {
	t := &table{title: c.title}
	var lines []line
	samples := map[line][][]float64{}
	for round := range rounds {
		for column, command := range c.commands {
			if round == 0 {
				t.libraries = append(t.libraries, command.library)
			}
			err := command.measure(args, func(l line, value float64) {
				if c.only != nil && l != *c.only || c.only == nil && l == wholeRun {
					return
				}
				if samples[l] == nil {
					lines, samples[l] = append(lines, l), make([][]float64, len(c.commands))
				}
				samples[l][column] = append(samples[l][column], value)
			})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", strings.Join(command.argv, " "), err)
			}
		}
	}
	for _, l := range lines {
		for column, values := range samples[l] {
			if len(values) != rounds {
				return nil, fmt.Errorf("%s did not print %s in every round", t.libraries[column], l.label())
			}
		}
		t.rows = append(t.rows, row{l, samples[l]})
	}
	return t, nil
}

func (c command) measure(args []string, record func(line, float64)) error {
	process := exec.Command(c.argv[0], slices.Concat(c.argv[1:], args)...)
	process.Stderr = os.Stderr
	start := time.Now()
	out, err := process.Output()
	if err != nil {
		return err
	}
	record(wholeRun, time.Since(start).Seconds()*1e3)
	for text := range strings.Lines(string(out)) {
		var l line
		var value float64
		if _, err := fmt.Sscan(text, &l.name, &l.bytes, &value, &l.unit); err != nil {
			return fmt.Errorf("printed %q: %w", text, err)
		}
		record(l, value)
	}
	return nil
}
