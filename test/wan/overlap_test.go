package wan

import (
	"testing"

	"github.com/gompirun/gompi/test/lab"
)

// BenchmarkOverlap times an Iallreduce of 8 MiB across a link of 100 Mbit/s, alone and beside as long a computation.
func BenchmarkOverlap(b *testing.B) {
	j := newJob(b, []string{lab.Open, lab.Open}, "-rate", "100")
	output := succeed(j.start(program("probe"), "overlap"))
	alone, together := figure(b, output, "alone"), figure(b, output, "together")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(alone, "alone-ms")
	b.ReportMetric(together/alone, "ratio")
}
