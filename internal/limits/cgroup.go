package limits

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// groups is a process's control groups, of version 1 or 2. Off Linux there are none.
type groups struct {
	root fs.FS
	// By controller, the directories of its group and of the groups above, whose limits hold too.
	dirs map[string][]string
}

var ownGroups = sync.OnceValue(func() groups { return findGroups(os.DirFS("/")) })

func findGroups(root fs.FS) groups {
	g := groups{root, map[string][]string{}}
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	mounts, _ := fs.ReadFile(root, "proc/self/mountinfo")
	for membership := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(membership), ":", 3)
		for _, controller := range []string{"cpu", "memory"} {
			switch {
			case len(fields) < 3:
			case fields[1] == "": // version 2 has one group for all
				g.dirs[controller] = append(g.dirs[controller], groupDirs(string(mounts), "", fields[2])...)
			case slices.Contains(strings.Split(fields[1], ","), controller):
				g.dirs[controller] = append(g.dirs[controller], groupDirs(string(mounts), controller, fields[2])...)
			}
		}
	}
	return g
}

// groupDirs finds a group under the mount of a controller, or of version 2 if that is "".
func groupDirs(mounts, controller, group string) []string {
	for mount := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(mount, " - ")
		place, system := strings.Fields(before), strings.Fields(after)
		if len(place) < 5 || len(system) < 3 {
			continue
		}
		fits := system[0] == "cgroup2"
		if controller != "" {
			fits = system[0] == "cgroup" && slices.Contains(strings.Split(system[2], ","), controller)
		}
		// A container's mount starts at its own group.
		below, visible := strings.CutPrefix(group+"/", strings.TrimSuffix(place[3], "/")+"/")
		if !fits || !visible {
			continue
		}
		var dirs []string
		for dir := path.Clean("/" + below); ; dir = path.Dir(dir) {
			if dirs = append(dirs, path.Join(place[4], dir)[1:]); dir == "/" {
				return dirs
			}
		}
	}
	return nil
}

// words returns those of the named files, of which some may be missing.
func (g groups) words(dir string, names ...string) []string {
	var words []string
	for _, name := range names {
		text, _ := fs.ReadFile(g.root, path.Join(dir, name))
		words = append(words, strings.Fields(string(text))...)
	}
	return words
}

func (g groups) cpuQuota() float64 {
	least := math.Inf(1)
	for _, dir := range g.dirs["cpu"] {
		if words := g.words(dir, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"); len(words) == 2 {
			quota, _ := strconv.ParseFloat(words[0], 64) // "max" and -1 are no limit
			period, _ := strconv.ParseFloat(words[1], 64)
			if quota > 0 && period > 0 {
				least = min(least, quota/period)
			}
		}
	}
	return least
}

func (g groups) memoryLimit() uint64 {
	least := uint64(math.MaxUint64)
	for _, dir := range g.dirs["memory"] {
		for _, word := range g.words(dir, "memory.max", "memory.limit_in_bytes") {
			if limit, err := strconv.ParseUint(word, 10, 64); err == nil {
				least = min(least, limit)
			}
		}
	}
	return least
}

func (g groups) memoryKills() uint64 {
	for _, dir := range g.dirs["memory"] {
		words := g.words(dir, "memory.events", "memory.oom_control")
		if i := slices.Index(words, "oom_kill"); i >= 0 && i+1 < len(words) {
			kills, _ := strconv.ParseUint(words[i+1], 10, 64)
			return kills
		}
	}
	return 0
}
