package tasks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// noted is a wrapper that logs each row's start, and holds up rows past the sixth until "hurry" exists.
const noted = `#!/bin/sh
[ "$PMI_RANK" = 1 ] || echo "$1" >> ran
if [ "$1" -gt 6 ] && [ ! -e hurry ]; then
  echo $$ $PPID >> held
  sleep 1000
fi
exec "$2"
`

func lines(dir, name string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, name)) // a missing file has none
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestCSVSweepIsKilledAndResumes(t *testing.T) {
	t.Parallel()
	dir, table := t.TempDir(), "\ufeffRow;Note\r\n"
	for row := 1; row <= 12; row++ {
		table += fmt.Sprintf("%d;\"a; b\"\r\n", row)
	}
	must(t, os.WriteFile(filepath.Join(dir, "journal.csv"), []byte(table+";\r\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "noted"), []byte(noted), 0o777))
	args := []string{"-facets", "2", "-n", "2", program(t, "gompisweep"), "-ranks", "2", "journal.csv", "./noted", "{row}", program(t, "hello")}
	job := startLocal(t, dir, args...)
	eventually(t, "both facets are held up", func() bool { return len(lines(dir, "held")) == 4 })
	eventually(t, "the journal shows them", func() bool {
		return query(t, dir, "SELECT count(DISTINCT facet) FROM pending WHERE state = 'running' AND arguments ->> '$.Values.row' + 0 > 6") == "2"
	})
	var children []int
	for _, line := range lines(dir, "held") {
		var child, rank int
		_, err := fmt.Sscan(line, &child, &rank)
		must(t, err)
		children = append(children, child)
		_ = syscall.Kill(rank, syscall.SIGKILL) // it may have followed the others already
	}
	if job.Wait() == nil {
		t.Fatal("the job finished before it was killed")
	}
	eventually(t, "the programs have died with their ranks", func() bool { return !slices.ContainsFunc(children, alive) })

	recorded := strings.Fields(query(t, dir, "SELECT arguments ->> '$.Values.row' FROM tasks WHERE outcome = 'done'"))
	must(t, os.Remove(filepath.Join(dir, "ran")))
	hurry(t, dir)
	output := startLocal(t, dir, args...).succeed()
	if all := slices.Concat(recorded, lines(dir, "ran")); len(recorded) == 0 || len(all) != 12 {
		t.Errorf("the journal had rows %v, and then %v ran", recorded, lines(dir, "ran"))
	}
	for row := 1; row <= 12; row++ {
		if got := lines(dir, filepath.Join("journal-results", strconv.Itoa(row), "stdout")); len(got) != 3 || !strings.Contains(output, fmt.Sprintf("\n%d,a; b,done,", row)) {
			t.Fatalf("row %d printed %q, and the sweep:\n%s", row, got, output)
		}
	}
}

func TestSweepRestartsWhenItsDriverIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "journal.csv"), []byte("row\n1\n7\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "noted"), []byte(noted), 0o777))
	job := startLocal(t, dir, "-n", "1", "-restarts", "1", program(t, "gompisweep"), "journal.csv", "./noted", "{row}", "true")
	eventually(t, "the second row is held up", func() bool { return len(lines(dir, "held")) == 1 })
	eventually(t, "the first is recorded", func() bool { return query(t, dir, "SELECT count(*) FROM tasks") == "1" })
	hurry(t, dir)
	driver, err := strconv.Atoi(strings.Fields(lines(dir, "held")[0])[1])
	must(t, err)
	must(t, syscall.Kill(driver, syscall.SIGKILL))
	if output := job.succeed(); !slices.Equal(lines(dir, "ran"), []string{"1", "7", "7"}) || !strings.Contains(output, "7,done") {
		t.Errorf("rows %v ran:\n%s", lines(dir, "ran"), output)
	}
}

func TestReorderedRowsDoNotMixTheirFolders(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, table := range []string{"x\na\nb\n", "x\nb\na\n"} {
		must(t, os.WriteFile(filepath.Join(dir, "rows.csv"), []byte(table), 0o666))
		startLocal(t, dir, "-n", "1", program(t, "gompisweep"), "-output", "out", "rows.csv", "mkdir", "-p", "out/{x}").succeed()
	}
	if got, _ := filepath.Glob(filepath.Join(dir, "rows-results/1/out/*")); len(got) != 1 || filepath.Base(got[0]) != "b" {
		t.Errorf("the first row has %q", got)
	}
}

func TestCSVSweepOfACProgram(t *testing.T) {
	t.Parallel()
	dir, include, lib := t.TempDir(), filepath.Join(testkit.NeedPeer(t, "mpich"), "include"), filepath.Join(testkit.Installed(t), "lib")
	build := exec.Command("cc", "-I"+include, "-o", filepath.Join(dir, "pi"), "examples/c/pi.c", filepath.Join(lib, "libmpi.so.12"))
	build.Dir = testkit.Root()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	must(t, os.WriteFile(filepath.Join(dir, "rows.csv"), []byte("x\n1\n2\n3\n"), 0o666))
	output := startLocal(t, dir, "-facets", "2", "-n", "2", "-x", "GOMPI_LIBMPI="+lib, program(t, "gompisweep"), "-ranks", "2", "rows.csv", "./pi", "{x}").succeed()
	if strings.Count(output, "pi is 3.1415926536, from 2 ranks") != 3 {
		t.Errorf("want three results:\n%s", output)
	}
}
