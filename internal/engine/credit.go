package engine

import "github.com/gompirun/gompi/internal/wire"

// Credit bounds the memory that a rank spends on messages that it has not asked for.
//
// A sender may have a window of bytes in flight ahead of their match. The windows
// of all a rank's senders start as equal shares of a fixed sum. Beyond those, the
// receiver has one budget, which it spends where the traffic is: on keeping
// unmatched messages, whose credit it then returns at once, and on wider windows
// for senders that have run short. A sender without credit still sends each
// envelope, so a message whose receive is posted is never held back.

const (
	// envelopeCost is what a message costs beyond its bytes.
	envelopeCost = 256
	// firstWindows is shared among the senders of a rank's own facet, and again among those of the others.
	firstWindows = 16 << 20
	leastWindow  = 2 << 10
	budgetSize   = 48 << 20
	// mostWidening is how much of the budget may go, for good, to wider windows.
	mostWidening = 16 << 20
	leastWidened = 64 << 10
	// creditStep is how much credit is returned at a time, unless the sender asks sooner.
	creditStep = 256 << 10
	// smallReserve is the end of a window, which large messages leave so that small sends need not wait.
	smallReserve = 128 << 10
)

// credit is a sender's side of one window.
type credit struct {
	left, window int
	asked        bool // for more, and none has come since
}

func newCredit(most, rivals int) credit {
	window := min(most, max(firstWindows/max(rivals, 1), leastWindow))
	return credit{left: window, window: window}
}

// spend pays for an envelope and its body, and returns what the envelope should say of that.
func (c *credit) spend(bodyLength int) wire.Flags {
	c.left -= bodyLength + envelopeCost
	if 2*c.left >= c.window || c.asked {
		return 0
	}
	c.asked = true
	return wire.LowCredit
}

// affordable returns how many bytes of body the next envelope can carry. It is negative if not even the envelope is covered.
func (c *credit) affordable(large bool) int {
	if large {
		return c.left - envelopeCost - min(smallReserve, c.window/4)
	}
	return c.left - envelopeCost
}

func (c *credit) receive(bytes, widening int) {
	c.left += bytes
	c.window += widening
	c.asked = false
}

// debt is the receiver's side of one window.
type debt struct {
	owed     int // credit not yet returned
	widening int // the part of owed that is new
	widened  int // in all
	asked    bool
}

// add notes that an envelope and its body take no more room, and reports whether to return the credit now.
func (d *debt) add(bodyLength int) bool {
	d.owed += bodyLength + envelopeCost
	return d.owed >= creditStep || d.asked
}

func (d *debt) due() bool { return d.owed >= creditStep || d.asked && d.owed > 0 }

// budget is the memory that a rank's senders share.
type budget struct{ free, widened int }

func newBudget() budget { return budget{free: budgetSize} }

func (b *budget) take(bytes int) bool {
	if bytes > b.free {
		return false
	}
	b.free -= bytes
	return true
}

func (b *budget) giveBack(bytes int) { b.free += bytes }

// widen gives a sender that was starved of credit for a message room for two more, as far as most and the budget allow.
func (b *budget) widen(d *debt, size, most int) {
	extra := min(max(2*size, leastWidened), most-d.widened, mostWidening-b.widened)
	if extra > 0 && b.take(extra) {
		b.widened += extra
		d.widened += extra
		d.widening += extra
		d.owed += extra
		d.asked = true
	}
}
