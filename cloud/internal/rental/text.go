package rental

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A sayer prints a line of progress. It is safe from many goroutines.
type sayer func(format string, args ...any)

// size is a number of bytes.
type size uint64

func (s size) String() string {
	return strings.TrimSuffix(strconv.FormatFloat(float64(s)/(1<<30), 'f', 1, 64), ".0") + "GiB"
}

func dollars(amount float64) string {
	digits := 2
	if amount > 0 && amount < 0.0001 {
		digits = 6
	} else if amount > 0 && amount < 0.1 {
		digits = 4
	}
	return "$" + strconv.FormatFloat(amount, 'f', digits, 64)
}

func clock(t time.Time) string { return t.Local().Format("Jan 2 15:04 MST") }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// describe says what an attempt rents.
func describe(c Contract, o Offer) string {
	text := fmt.Sprintf("%d x %s in %s", c.Nodes, o.name(), o.Zone)
	if c.Spot {
		text += ", spot"
	}
	if o.Price > 0 {
		text += fmt.Sprintf(", at %s an hour each", dollars(o.Price))
	}
	return text
}

// usage adds up what machines have cost.
type usage struct {
	hours, dollars float64
	unpriced       bool
}

// add counts a machine from its start until now. Its time limit ends the count, if that came first.
func (u *usage) add(machine Resource) {
	if machine.Kind != Machine || machine.Started.IsZero() {
		return
	}
	hours := max(0, min(time.Since(machine.Started), machine.Tags.Ends.Sub(machine.Started)).Hours())
	u.hours += hours
	u.dollars += hours * machine.Tags.Price
	u.unpriced = u.unpriced || machine.Tags.Price == 0
}

func (u usage) String() string {
	if u.unpriced {
		return fmt.Sprintf("%.2f machine-hours, at a price that the provider did not give", u.hours)
	}
	return fmt.Sprintf("%.2f machine-hours, about %s without disks and traffic", u.hours, dollars(u.dollars))
}
