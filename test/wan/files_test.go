package wan

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

// startC runs one world of two ranks at each site, with the C library.
func (j *job) startC(program ...string) (running []*lab.Process) {
	gompirun := filepath.Join(testkit.Installed(j.t), "bin/gompirun")
	for _, site := range j.sites {
		j.WriteFile(site+"1", "world.yaml", "name: files\none_world: true\n"+j.top+"facets: [{name: a, np: 2}, {name: b, np: 2}]\n")
		running = append(running, j.Start(site+"1", append([]string{gompirun, "-facets", "world.yaml", "-facet", site}, program...)...))
	}
	return running
}

func TestAnHDF5FileLivesAtTheFirstSite(t *testing.T) {
	t.Parallel()
	python := filepath.Join(testkit.NeedPeer(t, "apps"), "bin/python")
	j := newJob(t, []string{lab.Open, lab.Cone})
	j.WriteFile("b1", "rows.h5", "the far site's own")
	contains(t, succeed(j.startC(python, filepath.Join(testkit.Root(), "test/capi/testdata/apps/h5_write.py"))), "ANSWER 2004000.0")
	contains(t, j.Run("a1", python, "-c", "import h5py; print(h5py.File('rows.h5')['rows'][:].sum())"), "2004000.0")
	if left, err := os.ReadFile(filepath.Join(j.Dir("b1"), "rows.h5")); err != nil || !bytes.Equal(left, []byte("the far site's own")) {
		t.Errorf("the far site's file of that name now has %d other bytes: %v", len(left), err)
	}
}

// BenchmarkFarFile has the far site's two ranks write and read 256 MiB collectively, beside a stream of messages over the same link.
func BenchmarkFarFile(b *testing.B) {
	files := program("files")
	if out, err := exec.Command(filepath.Join(testkit.Installed(b), "lib/bin/mpicc"), "-O2", "-o", files, "../bench/files.c").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for name, block := range map[string]string{"contiguous": "134217728", "interleaved": "4096"} {
		b.Run(name, func(b *testing.B) {
			j := newJob(b, []string{lab.Open, lab.Open}, "-rate", "200")
			goodput := figure(b, succeed(j.start(program("probe"), "stream", "-time", streamTime().String())), "goodput")
			output := succeed(j.startC(files, "file", "128", "1", "2", block))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(goodput, "stream-Mbit/s")
			b.ReportMetric(8*figure(b, output, "file.write "+block)/goodput, "write-ratio")
			b.ReportMetric(8*figure(b, output, "file.read "+block)/goodput, "read-ratio")
		})
	}
}
