package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// placementFlags say where ranks go, and what they are bound to.
func (c *commandLine) placementFlags() []option {
	m, h := &c.facet.Mapping, &c.hosts
	mapBy := func(how string) func([]string) error { return func([]string) error { return m.Parse(how) } }
	bindTo := func(what string) func([]string) error {
		return func([]string) (err error) { m.Bind, err = plan.ParseBinding(what); return err }
	}
	return []option{
		value("n np c", &c.program.Ranks, plan.ParseCount),
		several("H host hosts hostlist", &h.listed, plan.ParseHostList),
		several("f hostfile machinefile machines machine", &h.filed, plan.ReadHostEntries),
		value("default-hostfile", &c.settings.DefaultHosts, plan.ReadHostfile),
		several("add-host", &c.settings.MoreHosts, plan.ParseHostList),
		several("add-hostfile", &c.settings.MoreHosts, plan.ReadHostfile),

		value("N ppn npernode perhost", &m.PerHost, plan.ParseCount),
		action("pernode", 0, mapBy("ppr:1:node")),
		action("npersocket", 1, func(v []string) error { return m.SetPerPart(v[0], "socket") }),
		action("ppr", 1, func(v []string) error { return m.Parse("ppr:" + v[0]) }),
		action("map-by", 1, func(v []string) error {
			if taken, err := c.mapByTraffic(v[0]); taken {
				return err
			}
			return m.Parse(v[0])
		}),
		action("bynode rr", 0, mapBy("node")),
		action("byslot", 0, mapBy("slot")),
		action("bycore", 0, mapBy("core")),
		action("bysocket", 0, mapBy("socket")),
		value("rank-by", &m.RankBy, plan.ParseRankOrder),
		value("rankfile rf", &m.Fixed, plan.ReadRankfile),
		value("rankmap", &m.Fixed, plan.ParseRankmap),
		value("order-nodes", &m.HostOrder, oneOf(map[string]int{"ascending": 1, "descending": -1})),
		toggle("oversubscribe", &m.Oversubscribe),
		toggle("nooversubscribe", &m.NoOversubscribe),
		toggle("nolocal skip-launch-node", &m.NoLocal),

		value("bind-to binding", &m.Bind, plan.ParseBinding),
		action("bind-to-core", 0, bindTo("core")),
		action("bind-to-socket", 0, bindTo("socket")),
		action("bind-to-none", 0, bindTo("none")),
		value("cpus-per-proc cpus-per-rank", &m.CoresPerRank, plan.ParseCount),
		action("cpu-set cpu-list", 1, func(v []string) error { return m.Parse("pe-list=" + v[0]) }),
		toggle("use-hwthread-cpus", &m.Threads),
		action("membind", 1, func(v []string) error {
			if !slices.Contains([]string{"none", "local", "firsttouch"}, strings.ToLower(v[0])) {
				return errors.New("memory stays near the CPU that first touches it: for another policy, run the program under numactl")
			}
			return nil
		}),
		action("gpus-per-proc", 1, func(v []string) (err error) {
			if c.facet.GPUsPerRank = 0; v[0] == "0" {
				c.facet.Env = append(c.facet.Env, "CUDA_VISIBLE_DEVICES=")
			} else if !strings.EqualFold(v[0], "auto") {
				c.facet.GPUsPerRank, err = plan.ParseCount(v[0])
			}
			return err
		}),
		toggle("report-bindings", &c.settings.ReportBindings),
		toggle("display-map display-devel-map display-diffable-map display-allocation display-devel-allocation", &c.settings.ShowPlacement),
		toggle("dry-run do-not-launch", &c.settings.DryRun),
		directives("display", map[string]func(string) error{
			"map": set(&c.settings.ShowPlacement), "map-devel": set(&c.settings.ShowPlacement), "allocation": set(&c.settings.ShowPlacement),
			"bindings": set(&c.settings.ReportBindings), "topo": nil, "cpus": nil,
		}),
	}
}

// hostFlags holds what the flags of one program say about its hosts.
type hostFlags struct {
	listed, filed []plan.Host // by -H and by -hostfile, an entry at a time
	lines         []plan.Host // of the first program that had any
}

// take returns the program's hosts. As in Open MPI, a list chooses from a file.
func (h *hostFlags) take() ([]plan.Host, error) {
	entries := h.listed
	if h.filed != nil {
		entries = h.filed
	}
	if h.lines == nil {
		h.lines = entries
	}
	listed, filed := plan.MergeHosts(h.listed), plan.MergeHosts(h.filed)
	if h.listed, h.filed = nil, nil; listed == nil || filed == nil {
		return plan.MergeHosts(entries), nil
	}
	for i, host := range listed {
		j := slices.IndexFunc(filed, func(entry plan.Host) bool { return strings.EqualFold(entry.Name, host.Name) })
		if j < 0 {
			return nil, fmt.Errorf("-H chooses from the hostfile, which lacks %s", host.Name)
		}
		if listed[i] = filed[j]; host.Slots > 0 {
			listed[i].Slots, listed[i].Firm = host.Slots, true
		}
	}
	return listed, nil
}

func (c *commandLine) finishMapping() error {
	m := &c.facet.Mapping
	if m.Sequential && m.Fixed == nil {
		if c.hosts.lines == nil {
			return errors.New("--map-by seq needs a line for each rank: add -hostfile FILE")
		}
		m.Fixed = plan.Sequence(c.hosts.lines)
	}
	if m.PerPart > 0 && slices.ContainsFunc(c.programs[1:], func(p plan.Program) bool { return p.Hosts != nil }) {
		return errors.New("ranks cannot be counted by socket or the like where programs have hosts of their own: give those hosts slots, and use --map-by socket")
	}
	return nil
}
