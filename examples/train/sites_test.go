package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
)

var localSteps = []string{"-local-steps", "100", "-compress", "int8"}

func TestTwoOfThreeFacetsFinish(t *testing.T) {
	data := writeStripes(t, t.TempDir(), 200)
	for _, mode := range [][]string{{}, {"-local-steps", "4", "-compress", "int8"}} {
		path := writeJob(t, "name: a", "name: b, np: 2", "name: c")
		args := slices.Concat(mode, []string{"-data", data, "-epochs", "40", "-batch", "40", "-rate", "0.02"})
		a, b, c := command(t, "-facets "+path+" -facet a", args...), command(t, "-facets "+path+" -facet b", args...), command(t, "-facets "+path+" -facet c", args...)
		var stdout strings.Builder
		a.Stdout = &stdout
		if errB, errC := b.Start(), c.Start(); errB != nil || errC != nil {
			t.Fatal(errB, errC)
		}
		rest := awaitLine(t, a, "epoch  1/")
		_ = b.Process.Kill()
		_ = b.Wait()
		progress := rest()
		if errA, errC := a.Wait(), c.Wait(); errA != nil || errC != nil {
			t.Fatalf("%v: a: %v; c: %v\n%s", mode, errA, errC, progress)
		}
		if r := findResult(t, stdout.String()); r.Ranks != 2 || r.Accuracy < 0.9 || !strings.Contains(progress, "train: lost rank") {
			t.Errorf("%v: %+v\n%s", mode, r, progress)
		}
	}
}

// writeJob writes a job file whose facets listen on free ports of this host.
func writeJob(t *testing.T, facets ...string) string {
	job := "outage_limit: 10s\nfacets:\n"
	for _, facet := range facets {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		job += fmt.Sprintf("  - {%s, listen: '%s'}\n", facet, listener.Addr())
	}
	path := filepath.Join(t.TempDir(), "job.yaml")
	write(t, path, []byte(job))
	t.Setenv("GOMPI_KEY", strings.Repeat("0123456789abcdef", 4))
	return path
}

func findResult(t testing.TB, output string) (r result) {
	t.Helper()
	if err := json.NewDecoder(strings.NewReader(output[max(0, strings.Index(output, `{"`)):])).Decode(&r); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	return r
}

// inLab trains on two sites of two ranks, behind NATs, and returns the time that the whole job took.
// Unless both are to have Fashion-MNIST, only the first site does.
func inLab(b *testing.B, shaped, bothHaveData bool, args ...string) (result, float64) {
	l := lab.Up(b, lab.Cone, lab.Cone)
	if shaped {
		l.Shape("a", "-delay", "25ms", "-rate", "100")
	}
	l.StartRelay(program(b, "gompirun"))
	start := time.Now()
	var sites []*lab.Process
	for _, site := range []string{"a", "b"} {
		if site == "a" || bothHaveData {
			if err := os.Symlink(debianData, filepath.Join(l.Dir(site+"1"), "data")); err != nil {
				b.Fatal(err)
			}
		}
		l.WriteFile(site+"1", "job.yaml", "name: train\nrelay: "+l.Relay()+"\nfacets: [{name: a, np: 2}, {name: b, np: 2}]\n")
		sites = append(sites, l.Start(site+"1", append([]string{program(b, "gompirun"), "-facets", "job.yaml", "-facet", site,
			program(b, "train"), "-json", "-data", "data"}, args...)...))
	}
	output := sites[0].Succeed() + sites[1].Succeed()
	if testing.Verbose() {
		b.Log(output)
	}
	return findResult(b, output), time.Since(start).Seconds()
}

// BenchmarkLab trains on Fashion-MNIST over an unshaped link and over one of 100 Mbit/s
// and 50 ms, in turn, and reports the best time of each.
func BenchmarkLab(b *testing.B) {
	needFashionMNIST(b)
	for _, c := range []struct {
		name         string
		bothHaveData bool
		args         []string
	}{
		{"local-data-at-both", true, localSteps},
		{"local-data-sent", false, localSteps},
		{"synchronous-one-epoch", true, []string{"-epochs", "1"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var r result
			var training, job [2][]float64 // unshaped, then shaped
			for b.Loop() {
				for i, shaped := range []bool{false, true} {
					var whole float64
					r, whole = inLab(b, shaped, c.bothHaveData, c.args...)
					training[i], job[i] = append(training[i], r.Seconds), append(job[i], whole)
				}
			}
			reportResult(b, r)
			for name, times := range map[string][2][]float64{"training": training, "job": job} {
				b.ReportMetric(slices.Min(times[1]), name+"-s")
				b.ReportMetric(slices.Min(times[1])/slices.Min(times[0]), name+"-shaped/unshaped")
			}
		})
	}
	// Neither the bytes nor the accuracy depend on the link, and a shaped run would take minutes.
	b.Run("synchronous-unshaped", func(b *testing.B) {
		r, _ := inLab(b, false, false)
		reportResult(b, r)
	})
}

func reportResult(b *testing.B, r result) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*r.Accuracy, "accuracy-%")
	b.ReportMetric(float64(r.WANBytes)/1e6, "training-MB")
	b.ReportMetric(float64(r.SetupWANBytes)/1e6, "setup-MB")
}

// siteLog collects a site's output while it runs.
type siteLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *siteLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *siteLog) await(t *testing.T, pattern string) {
	t.Helper()
	wanted := regexp.MustCompile("(?s)" + pattern)
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		l.mu.Lock()
		text := l.text.String()
		l.mu.Unlock()
		if wanted.MatchString(text) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("no %q in:\n%s", pattern, text)
		}
	}
}

func TestKilledOptionalFacetsRejoin(t *testing.T) {
	data := writeStripes(t, t.TempDir(), 4000)
	for _, mode := range [][]string{{}, {"-local-steps", "4", "-compress", "int8"}} {
		path := writeJob(t, "name: a", "name: b, optional: true", "name: c, optional: true, np: 2")
		var log siteLog
		start := func(facet string) (kill func()) {
			site := command(t, "-facets "+path+" -facet "+facet, slices.Concat(mode, []string{"-data", data, "-epochs", "1000", "-batch", "400"})...)
			if site.Stderr = &log; site.Start() != nil {
				t.Fatal("cannot start", site)
			}
			return func() { _, _ = site.Process.Kill(), site.Wait() }
		}
		killA, killB := start("a"), start("b")
		log.await(t, "facet b joins; 2 ranks")
		killC := start("c")
		log.await(t, "facet c joins; 4 ranks")
		killB()
		log.await(t, "the 3 left go on")
		killB = start("b")
		log.await(t, `facet b joins; 4 ranks.*epoch.*epoch[^\n]*accuracy 100`)
		killA()
		killB()
		killC()
	}
}

func TestOnlyTheFirstSiteSavesAfterAPartition(t *testing.T) {
	l, data := lab.Up(t, lab.Cone, lab.Cone), writeStripes(t, t.TempDir(), 4000)
	l.StartRelay(program(t, "gompirun"))
	var sites []*lab.Process
	for _, site := range []string{"a", "b"} {
		l.WriteFile(site+"1", "job.yaml", "name: train\nrelay: "+l.Relay()+"\noutage_limit: 10s\nfacets: [{name: a, np: 1}, {name: b, np: 2}]\n")
		sites = append(sites, l.Start(site+"1", program(t, "gompirun"), "-facets", "job.yaml", "-facet", site,
			program(t, "train"), "-data", data, "-epochs", "1000", "-batch", "2000", "-checkpoint", "model"))
	}
	sites[0].Await("epoch  2/")
	l.Do("cut", "b")
	if code := sites[1].Wait(); code == 0 {
		t.Errorf("the site that was cut off exited 0:\n%s", sites[1].Output())
	}
	sites[0].Await("the 1 left go on")
	saved := filepath.Join(l.Dir("a1"), "model")
	if err := os.Remove(saved); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(saved); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the first site saves no more:\n%s", sites[0].Output())
		}
	}
	if files, _ := filepath.Glob(filepath.Join(l.Dir("b1"), "*model*")); len(files) > 0 || strings.Contains(sites[1].Output(), "go on") {
		t.Errorf("the site that was cut off wrote %v:\n%s", files, sites[1].Output())
	}
}
