package launcher

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// dryRun prints where each rank would run. It contacts only hosts whose platform decides that.
func (s *site) dryRun() int {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(facet, ranks, host string, via route, command string) {
		if s.Job.Facets[0].Name != "" {
			fmt.Fprintf(table, "%s\t", facet)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", ranks, host, via, command)
	}
	row("FACET", "RANKS", "HOST", "VIA", "COMMAND")
	for _, index := range s.Facets {
		f := &s.Job.Facets[index]
		if f.Provision.Up != "" {
			row(f.Name, "-", "(from provision)", bySSH, quoteAll(f.Programs[0].Args))
			continue
		}
		l, err := s.prepare(context.Background(), f)
		if l.dropHosts(); err != nil {
			s.console.say("%s%v", prefix(f), err)
			return 1
		}
		order, ranksAt := groupSeats(l.seats)
		for _, seat := range order {
			via, _, _ := s.routeTo(f, seat.Host)
			row(f.Name, spans(ranksAt[seat]), seat.Host, via, quoteAll(f.Programs[seat.Program].Args))
		}
		if l.gateway != "" {
			via, _, _ := s.routeTo(f, l.gateway)
			row(f.Name, "-", l.gateway, via, "(gateway)")
		}
	}
	table.Flush()
	s.console.write(passage{stream: agent.Stdout, text: []byte(text.String())})
	return 0
}

func groupSeats(seats []plan.Seat) (order []plan.Seat, ranksAt map[plan.Seat][]int) {
	ranksAt = map[plan.Seat][]int{}
	for rank, seat := range seats {
		if ranksAt[seat] == nil {
			order = append(order, seat)
		}
		ranksAt[seat] = append(ranksAt[seat], rank)
	}
	return order, ranksAt
}

// spans writes ascending numbers as "0-3,8".
func spans(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ",")
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellQuote(word)
	}
	return strings.Join(quoted, " ")
}
