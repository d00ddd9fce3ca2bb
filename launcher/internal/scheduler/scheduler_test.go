package scheduler

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// find mocks a batch job with these variables. FILE in one stands for a file that holds text.
func find(t *testing.T, text string, env ...string) (*Allocation, error) {
	path := filepath.Join(t.TempDir(), "hosts")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = strings.ReplaceAll(value, "FILE", path)
	}
	return Find(Batch{
		Env: env, Getenv: func(name string) string { return values[name] }, Has: func(string) bool { return true },
		Output: func(words ...string) ([]byte, error) {
			if slices.Contains(words, "job") {
				return []byte(text), nil
			}
			return []byte(strings.ReplaceAll(words[3], ",", "\n")), nil
		},
	})
}

func TestAllocations(t *testing.T) {
	for _, c := range []struct{ env, file, want string }{
		{"SLURM_JOB_ID=1;SLURM_JOB_NODELIST=a,b,c;SLURM_TASKS_PER_NODE=4(x2),1", "", "a:4 b:4 c:1 srun"},
		{"SLURM_JOB_ID=1;SLURM_JOB_NODELIST=a,b;SLURM_TASKS_PER_NODE=1;SLURM_JOB_CPUS_PER_NODE=8(x2)", "", "a:8 b:8 srun"},
		{"SLURM_JOB_ID=1;SLURM_JOB_NODELIST=a,b;SLURM_TASKS_PER_NODE=4(x4)", "", "does not describe"},
		{"SLURM_JOB_ID=1;SLURM_JOB_NODELIST=a;SLURM_HET_SIZE=2;SLURM_JOB_NODELIST_HET_GROUP_0=a;SLURM_JOB_NODELIST_HET_GROUP_1=b;" +
			"SLURM_TASKS_PER_NODE_HET_GROUP_0=2;SLURM_TASKS_PER_NODE_HET_GROUP_1=3", "", "a:2 b:3 srun"},
		{"LSB_JOBID=1;LSB_MCPU_HOSTS=a 2 b 4 a 1 ", "", "a:3 b:4 blaunch"},
		{"LSB_JOBID=1;LSB_DJOB_HOSTFILE=FILE", "a\na\nb\n", "a:2 b:1 blaunch"},
		{"LSB_JOBID=1;LSB_HOSTS=a b b", "", "a:1 b:2 blaunch"},
		{"LSB_JOBID=1;LSB_MCPU_HOSTS=a 2 b", "", "no count for b"},
		{"PE_HOSTFILE=FILE", "a 2 all.q@a UNDEFINED\r\n\r\nb 4 all.q@b 0,0:0,1\na 1 long.q@a <NULL>\n", "a:3 b:4 qrsh"},
		{"PBS_NODEFILE=FILE", "a\na\nb\n", "a:2 b:1 ssh"},
	} {
		a, err := find(t, c.file, strings.Split(c.env, ";")...)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, h := range a.Hosts {
				got += fmt.Sprintf("%s:%d ", h.Name, h.Slots)
			}
			got += append(a.Shell(a.Node("B.cluster.example")), "ssh")[0]
		}
		if got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s: got %q, want %q", c.env, got, c.want)
		}
	}
}

func TestNodesWithTheSameGPUsShareAStep(t *testing.T) {
	details := "JobId=1\n     Nodes=a,b CPU_IDs=0 Mem=500 GRES=gpu:a100:4(IDX:0-3)\n     Nodes=c CPU_IDs=0 Mem=500 GRES=gpu:1(IDX:2)\n"
	a, err := find(t, details, "SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=a,b,c", "SLURM_TASKS_PER_NODE=1(x3)", "SLURM_GPUS=9")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range a.Steps([]string{"a", "b", "c"}) {
		got = append(got, fmt.Sprint(step.Nodes, step.Command[len(step.Command)-2]))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"[a b]--gres=gpu:a100:4", "[c]--gres=gpu:1"}) {
		t.Errorf("got %q", got)
	}
}
