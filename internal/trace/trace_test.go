package trace

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// record runs a rank's work, and returns all that its recorder sent.
func record(options Options, work func(*Recorder)) (all control.TraceBatch) {
	r := New(options, func(batch control.TraceBatch) {
		all.Events = append(all.Events, batch.Events...)
		if batch.Profile != nil {
			all.Profile = batch.Profile
		}
	})
	work(r)
	r.Stop()
	return all
}

func total(totals []control.Total, name string) control.Total {
	return totals[slices.IndexFunc(totals, func(t control.Total) bool { return t.Name == name })]
}

func TestOneLongWaitAmongManyCallsIsChargedToItsCall(t *testing.T) {
	const calls, pause = 100_000, 20 * time.Millisecond
	var waited time.Duration
	p := record(Options{Profile: true}, func(r *Recorder) {
		for range calls {
			r.Call("Send", r.Begin())
		}
		start := time.Now()
		begin, wait := r.Begin(), r.BeginWait()
		time.Sleep(pause)
		r.EndWait(wait, true)
		r.Call("Recv", begin)
		waited = time.Since(start)
		time.Sleep(pause)
	}).Profile
	if got := total(p.Calls, "Send").Count; got < calls-2*maxStride || got > calls {
		t.Errorf("counted %d of %d calls", got, calls)
	}
	if got := total(p.Calls, "Recv").Time; got < pause || p.LinkWait < pause || p.LinkWait > waited {
		t.Errorf("a wait of %v was charged as %v, and %v to the link", waited, got, p.LinkWait)
	}
	if p.InCalls < p.LinkWait || p.InCalls > p.Elapsed {
		t.Errorf("the times do not nest: %+v", p)
	}
}

func TestCallsInALoopAreCountedInProportion(t *testing.T) {
	for _, steps := range []int64{1000, 2_000_000} {
		p := record(Options{Profile: true}, func(r *Recorder) {
			for range steps {
				for _, name := range []string{"Isend", "Isend", "Isend", "WaitAll"} {
					r.Call(name, r.Begin())
				}
			}
		}).Profile
		slack := steps / 3
		if steps == 1000 {
			slack = 0
		}
		if got := total(p.Calls, "WaitAll").Count; got < steps-slack || got > steps+slack {
			t.Errorf("counted %d of %d calls", got, steps)
		}
	}
}

func TestWaitsThatOverlapCountOnce(t *testing.T) {
	p := record(Options{Profile: true}, func(r *Recorder) {
		var waiting sync.WaitGroup
		for range 8 {
			waiting.Go(func() {
				begin, wait := r.Begin(), r.BeginWait()
				time.Sleep(10 * time.Millisecond)
				r.EndWait(wait, true)
				r.Call("Recv", begin)
			})
		}
		waiting.Wait()
	}).Profile
	if p.LinkWait == 0 || p.LinkWait > p.Elapsed {
		t.Errorf("waited %v of %v", p.LinkWait, p.Elapsed)
	}
}

func TestNamesAreBounded(t *testing.T) {
	p := record(Options{Profile: true}, func(r *Recorder) {
		var spans Spans
		for i := range 3 * maxNames {
			r.Call(fmt.Sprint("call", i), r.Begin())
			spans.Begin(r, fmt.Sprint("span", i), "").End()
		}
	}).Profile
	for _, totals := range [][]control.Total{p.Calls, p.Spans} {
		if len(totals) != maxNames+1 || total(totals, otherName).Count != 2*maxNames {
			t.Errorf("%d names, and %+v", len(totals), total(totals, otherName))
		}
	}
}

func TestBothEndsOfAMessageAgree(t *testing.T) {
	a, b := wire.Addr{Rank: 1}, wire.Addr{Facet: 1}
	sender := record(Options{Self: a, Events: true, Profile: true}, func(r *Recorder) {
		peer := r.Peer(b)
		peer.Moved(80)
		peer.Sent(80, 7, 3)
	})
	receiver := record(Options{Self: b, Events: true}, func(r *Recorder) { r.Peer(a).Received(80, 7, 3) })
	tail, head := sender.Events[0], receiver.Events[0]
	if tail.Arrow != head.Arrow || tail.Peer != b || head.Peer != a || head.Size != 80 || head.Tag != 7 {
		t.Errorf("the arrow goes from %+v to %+v", tail, head)
	}
	if want := []control.Traffic{{To: b, Messages: 1, Bytes: 80}}; !slices.Equal(sender.Profile.Sent, want) {
		t.Errorf("sent %+v", sender.Profile.Sent)
	}
}

func TestOpenSpansAreListed(t *testing.T) {
	var spans Spans
	var open []Span
	for _, name := range []string{"a", "b", "c", "d"} {
		open = append(open, spans.Begin(nil, name, ""))
	}
	open[1].End()
	open[3].End()
	open[1].End()
	if got := spans.Running(); len(got) != 2 || got[0].Name != "a" || got[1].Name != "c" {
		t.Errorf("running: %+v", got)
	}
}

func BenchmarkProfiledSend(b *testing.B) {
	r := New(Options{Profile: true}, func(control.TraceBatch) {})
	peer := r.Peer(wire.Addr{})
	for range b.N { // b.Loop would prevent inlining
		begin := r.Begin()
		peer.Moved(8)
		peer.Sent(8, 0, 0)
		r.Call("Send", begin)
	}
}
