package launch

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// Two nodes of 8 CPUs, 8000 MB and 4 GPUs, for which any devices serve.
const slurmConf = `ClusterName=lab
SlurmctldHost=a1
AuthInfo=socket=DIR/munge.socket
StateSaveLocation=DIR
SlurmdSpoolDir=/srv
SlurmctldPidFile=/srv/slurmctld.pid
SlurmdPidFile=/srv/slurmd.pid
ProctrackType=proctrack/TRACKER
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
ReturnToService=2
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=500
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,bf_interval=1
GresTypes=gpu
NodeName=a[1-2] CPUs=8 RealMemory=8000 Gres=gpu:4
PartitionName=all Nodes=ALL Default=YES State=UP
`

// cluster is a Slurm of two nodes in a lab, and a user on the first.
type cluster struct {
	user
	lab *lab.Lab
}

// startSlurm runs the system's Slurm or, if tree is not "", the one unpacked there.
func startSlurm(t *testing.T, tree, tracker string) cluster {
	munged := testkit.NeedProgram(t, "munged", "munge")
	testkit.NeedProgram(t, "slurmctld", "slurm-wlm")
	l, admin := lab.Up(t, lab.Open, lab.Open), newUser(t)
	in := func(name string) string { return filepath.Join(admin.dir, name) }
	var enter []string
	cgroups := "cgroup/v1" // which, unused, needs no systemd
	if tree != "" {
		enter, cgroups = []string{"sh", "-ec", `mount --bind "$0/usr" /usr; exec "$@"`, tree}, "disabled"
	}
	admin.write("munge.key", strings.Repeat("k", 64))
	admin.write("cgroup.conf", "CgroupPlugin="+cgroups+"\n")
	admin.start("sh", "-ec", "for i in 0 1 2 3; do mknod gpu$i c 1 3; done").exits(0)
	admin.write("gres.conf", "Name=gpu File="+in("gpu[0-3]")+"\n")
	l.Env = append(l.Env, "SLURM_CONF="+admin.write("slurm.conf", strings.NewReplacer("DIR", admin.dir, "TRACKER", tracker).Replace(slurmConf)))
	l.Start("a1", munged, "--foreground", "--force", "--key-file="+in("munge.key"), "--socket="+in("munge.socket"),
		"--pid-file="+in("munge.pid"), "--seed-file="+in("munge.seed")).Await("Created")
	l.Start("a1", append(enter, "slurmctld", "-D", "-i")...).Await("primary controller")
	l.Start("a1", append(enter, "slurmd", "-D")...)
	l.Start("a2", append(enter, "slurmd", "-D")...)
	c := cluster{newUser(t).at(l, "a1").with(l.Env...), l}
	c.prefix = slices.Concat(c.prefix, enter)
	if !eventually(func() bool {
		idle, _ := c.command("sinfo", "-h", "-t", "idle", "-o", "%D").Output()
		return string(idle) == "2\n"
	}) {
		t.Fatal("the nodes did not come up")
	}
	return c
}

func (c cluster) allocate(args ...string) *job {
	return c.start(append([]string{"salloc", "-Q", "-N", "2", "--ntasks-per-node", "2", gompirun}, args...)...)
}

// submit runs a batch script, and returns its job's id and a function that waits for a line of its output, and returns it all.
func (c cluster) submit(t *testing.T, header, script string) (id string, await func(line string) string) {
	c.t = t
	path := c.write("batch", fmt.Sprintf("#!/bin/sh\nexport '%s'\n%s\necho finished\n", strings.Join(c.env, "' '"), script))
	id = c.start(slices.Concat([]string{"sbatch", "--parsable", "-o", c.dir + "/%j.out"}, strings.Fields(header), []string{path})...).exits(0).await(`(?m)^\d+`)[0]
	return id, func(line string) string {
		t.Helper()
		if !eventually(func() bool { return strings.Contains(c.read(id+".out"), line+"\n") }) {
			t.Fatalf("the output lacks %q:\n%s", line, c.read(id+".out"))
		}
		return c.read(id + ".out")
	}
}

func TestUnderSlurm(t *testing.T) {
	t.Parallel()
	c := startSlurm(t, "", "pgid")
	c.runsJobs(t)
	c.givesWholeShares(t, false)
	c.passesSignalsOnce(t, "--signal=USR1")
}

func TestUnderOtherSlurms(t *testing.T) {
	if !testkit.Full() {
		t.Skip("needs GOMPI_TEST=full")
	}
	t.Run("22.05 with linuxproc", func(t *testing.T) { startSlurm(t, "", "linuxproc").passesSignalsOnce(t, "--signal=USR1", "--full") })
	t.Run("24.11 with linuxproc", func(t *testing.T) {
		startSlurm(t, testkit.NeedPeer(t, "slurm-24.11"), "linuxproc").passesSignalsOnce(t, "--signal=USR1", "--full")
	})
	t.Run("24.11", func(t *testing.T) {
		c := startSlurm(t, testkit.NeedPeer(t, "slurm-24.11"), "pgid")
		c.start("srun", "--version").exits(0, `24\.11`)
		c.runsJobs(t)
		c.givesWholeShares(t, true)
		c.passesSignalsOnce(t, "--signal=USR1")
		c.passesSignalsOnce(t, "--signal=USR1", "--batch")
		c.passesSignalsOnce(t)
	})
}

func (c cluster) runsJobs(t *testing.T) {
	c.start("srun", "--mpi=pmi2", "-N", "2", "--ntasks-per-node", "2", rank, "sum").prints(sums("a1", "a1", "a2", "a2")...)
	c.start("srun", "-n", "2", rank, "sum").exits(1, "add --mpi=pmi2")
	c.allocate(rank, "sum").prints(sums("a1", "a1", "a2", "a2")...)
	c.allocate("sh", "-c", "echo $SLURMD_NODENAME $SLURM_NODEID/$SLURM_NNODES $SLURM_PROCID/$SLURM_NTASKS $SLURM_LOCALID step $SLURM_STEP_ID").
		prints("a1 0/2 0/4 0 step 0", "a1 0/2 1/4 1 step 0", "a2 1/2 2/4 0 step 0", "a2 1/2 3/4 1 step 0")
	c.allocate(rank, "abort").exits(7, "rank 3 on a2 aborted")

	// A node that cannot call back gets a step of its own.
	c.lab.Run("a2", "nft", "add table ip t; add chain ip t o { type filter hook output priority 0; }; add rule ip t o tcp dport 7000 reject with tcp reset")
	c.allocate("-port-range", "7000", "-N", "1", "sh", "-c", "echo $SLURMD_NODENAME $SLURM_NODEID step $SLURM_STEP_ID").prints("a1 0 step 0", "a2 1 step 1")

	ssh := c.write("ssh", "#!/bin/sh\necho \"ssh was given $*\" >&2; exit 255\n")
	_, await := c.submit(t, "-N1", "PATH="+filepath.Dir(ssh)+":$PATH "+gompirun+" -H b1 true")
	await("ssh was given -T b1 sh")

	c.lab.WriteFile("a1", "job.yaml", fmt.Sprintf("run: %s sum\none_world: true\nfacets:\n- name: campus\n- {name: cloud, listen: '%s:7401'}\n", rank, c.lab.Addr("b1")))
	path := filepath.Join(c.lab.Dir("a1"), "job.yaml")
	cloud := c.lab.Start("b1", gompirun, "-facets", path, "-facet", "cloud")
	c.allocate("-facets", path, "-facet", "campus").prints(sums("a1", "a1", "a2", "a2", "b1")[:4]...)
	cloud.Succeed()

	c.allocate(rank, "hang").ready(0, 1, 2, 3)
	for pid, command := range c.processes() {
		if command == gompirun+" "+rank+" hang " {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	c.wantNoProcesses()
}

// givesWholeShares checks that each rank's step has all that the job has on its node.
func (c cluster) givesWholeShares(t *testing.T, all bool) {
	show := c.write("show", `#!/bin/sh
echo "rank $SLURMD_NODENAME cpus=$SLURM_CPUS_ON_NODE each=$SLURM_CPUS_PER_TASK gpus=$CUDA_VISIBLE_DEVICES"
[ $PMI_RANK != 0 ] || scontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID`)
	for i, s := range []struct {
		header, before string
		ranks          [2]int // on each node
		share, step    string // an external launcher's step has no TRES of its own
	}{
		{"-N2 --ntasks-per-node=4 --cpus-per-task=2 --mem-per-cpu=1000", "", [2]int{4, 4}, "cpus=8 each=2 gpus=", `cpu=16,mem=16000M|TRES=\(null\)`},
		{"-N2 --ntasks-per-node=4 --gpus-per-task=1 --export=NONE", "SLURM_LABELIO=1", [2]int{4, 4}, "cpus=4 each= gpus=0,1,2,3", ""},
		{"-N1 -n2 : -N1 -n3", "", [2]int{2, 3}, "each= gpus=", ""},
		{"--gpus=8", "", [2]int{1, 1}, "gpus=0,1,2,3", ""},
		{"-N2 --gpus-per-node=2 --ntasks-per-gpu=2", "", [2]int{4, 4}, "cpus=4 each= gpus=0,1", ""},
		{"--gpus=2 --ntasks-per-gpu=2", "", [2]int{4, 0}, "cpus=4 each= gpus=0,1", ""},
		{"-N2 --ntasks-per-node=2 --gres=gpu:2 --cpus-per-gpu=3 --mem-per-gpu=1000", "", [2]int{2, 2}, "cpus=6 each= gpus=0,1", ""},
		{"-N2 --ntasks-per-node=1 --exclusive --mem=0 --gres=gpu:4 -m cyclic", "", [2]int{1, 1}, "cpus=8 each= gpus=0,1,2,3", ""},
		{"-N2 -n3 -c2 --mem=3000 --hint=nomultithread -m block", "SLURM_DEBUG=2 SLURM_HINT=nomultithread", [2]int{2, 1}, "each=2 gpus=", ""},
		{"-N2 -n2 -c4 --ntasks-per-core=1 --gpus-per-task=2 --gpu-bind=closest", "SRUN_CPUS_PER_TASK=4", [2]int{1, 1}, "cpus=4 each=4 gpus=0,1", ""},
		{"-N2 -n4 --ntasks-per-node=2 --threads-per-core=1 --mem-bind=local --array=1", "SLURM_UNBUFFEREDIO=1 SLURM_KILL_BAD_EXIT=1", [2]int{2, 2}, "cpus=2 each= gpus=", ""},
		{"-N1 -n1 --gres=gpu:2 : -N1 -n2 -c2 --gpus-per-task=1", "", [2]int{1, 2}, "gpus=0,1", ""},
		{"-N2 -n20 --overcommit", "", [2]int{10, 10}, "each= gpus=", ""},
		{"-N2 --ntasks-per-node=2 -c2", "srun -N1 -n1 --overlap", [2]int{4, 4}, "cpus=4 each=2 gpus=", ""},
	} {
		if i >= 2 && !all && !testkit.Full() {
			break
		}
		_, await := c.submit(t, s.header, "export PATH=/usr/bin; "+s.before+" "+gompirun+" "+show)
		output := await("finished")
		if strings.Count(output, "rank a1 ") != s.ranks[0] || strings.Count(output, "rank a2 ") != s.ranks[1] ||
			strings.Count(output, s.share+"\n") != s.ranks[0]+s.ranks[1] || !regexp.MustCompile(s.step).MatchString(output) {
			t.Errorf("%s: want %v ranks with %q in a step with %q, but got:\n%s", s.header, s.ranks, s.share, s.step, output)
		}
	}
}

// passesSignalsOnce has SIGUSR1 sent by scancel with the given flags or, if there are none, by a time limit.
func (c cluster) passesSignalsOnce(t *testing.T, scancel ...string) {
	header := "-N2 --ntasks-per-node=1"
	if scancel == nil {
		header += " --time=10 --signal=USR1@555" // Slurm looks every 30 s, and may signal 30 s early
	}
	id, await := c.submit(t, header, "exec "+gompirun+" "+rank+" signals")
	await("listening")
	if scancel != nil {
		c.start(slices.Concat([]string{"scancel"}, scancel, []string{id})...).exits(0)
	}
	await("user defined signal 1")
	c.start("scancel", id).exits(0)
	await("terminated")
	c.wantNoProcesses()
	if output := await("terminated"); strings.Count(output, "got user defined signal 1") != 2 || strings.Count(output, "got terminated") != 2 {
		t.Errorf("each of two ranks should get each signal once:\n%s", output)
	}
}
