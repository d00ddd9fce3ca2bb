package launch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
)

// figure waits for a job, and returns the number that it printed before a unit.
func (j *job) figure(unit string) float64 {
	number, _ := strconv.ParseFloat(j.exits(0).await(`([\d.]+) ` + unit)[1], 64)
	return number
}

// BenchmarkReportCost alternates runs of the worst case for -report, a program that only exchanges small messages.
func BenchmarkReportCost(b *testing.B) {
	u := newUser(b)
	var ratios []float64
	for b.Loop() {
		plain := u.gompirun("-n", "2", rank, "chatter").figure("ns")
		ratios = append(ratios, u.gompirun("-n", "2", "-report", "run.json", rank, "chatter").figure("ns")/plain)
	}
	slices.Sort(ratios)
	b.ReportMetric(100*(ratios[len(ratios)/2]-1), "%median")
}

// BenchmarkLinkOverSSH compares a link that has only port 22 with scp on the same path of 50 ms.
func BenchmarkLinkOverSSH(b *testing.B) {
	const megabytes = 100
	l := lab.Up(b, lab.Cone, lab.Open)
	u := withSSHD(b, l, "b1")(b, "a1").with(fmt.Sprint("MEGABYTES=", megabytes))
	l.WriteFile("b1", "firewall", onlySSH)
	l.Run("b1", "nft", "-f", "firewall")
	l.Run("a1", "sh", "-c", fmt.Sprintf("head -c %d000000 /dev/urandom >data; touch empty", megabytes))
	sites := []string{"-x", "MEGABYTES", "-site", "localhost", "-site", "b1", rank}
	u.gompirun(append(sites, "sum")...).exits(0) // which leaves gompirun there
	scp := func(file string) float64 {
		began := time.Now()
		u.start("sh", "-c", `scp -O ${GOMPI_SSH#ssh} "$0" b1:/srv`, file).exits(0)
		return time.Since(began).Seconds()
	}
	for _, shape := range []string{"-delay 25ms -rate 200", "-delay 25ms"} {
		b.Run(shape, func(b *testing.B) {
			l.Shape("a", strings.Fields(shape)...)
			for b.Loop() {
				b.ReportMetric(8*megabytes/(scp("data")-scp("empty")), "scp-Mbit/s") // less its login
				b.ReportMetric(u.gompirun(append(sites, "stream")...).figure("Mbit/s"), "link-Mbit/s")
			}
		})
	}
}
