package main

import (
	"path/filepath"
	"strings"
)

// overLibfabric runs both libraries on MPICH's copy of libfabric, with one provider for all their messages.
func overLibfabric(peers, provider string) comparison {
	mpich := filepath.Join(peers, "mpich")
	env := func(args ...string) []string {
		return append([]string{"env", "FI_PROVIDER=" + provider, "FI_TCP_IFACE=lo"}, args...)
	}
	return comparison{title: "libfabric's " + provider + " provider, 2 ranks", commands: []command{
		{"gompi", append(env("LD_LIBRARY_PATH="+mpich+"/lib"), strings.Fields("GOMPI_TRANSPORT=ofi bin/gompirun -n 2 bin/mpibench-ofi")...)},
		{"MPICH", append(env("MPIR_CVAR_CH4_NETMOD=ofi", "MPIR_CVAR_NOLOCAL=1", mpich+"/bin/mpiexec"), strings.Fields("-iface lo -n 2 bin/peer-mpich")...)},
	}}
}
