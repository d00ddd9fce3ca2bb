package supervisor

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// dryRun prints where each rank would run. It contacts only hosts whose platform decides that.
func (s *site) dryRun() failure {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(facet, ranks, host string, via login.Route, command string) {
		if s.Job.Facets[0].Name != "" {
			fmt.Fprintf(table, "%s\t", facet)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", ranks, host, via, command)
	}
	row("FACET", "RANKS", "HOST", "VIA", "COMMAND")
	for _, index := range s.Facets {
		f := &s.Job.Facets[index]
		if f.Cloud != nil {
			row(f.Name, "-", "(from "+f.Cloud.Provider+": see gompirun cloud plan)", login.SSH, QuoteAll(f.Programs[0].Args))
			continue
		}
		if f.Provision.Up != "" {
			row(f.Name, "-", "(from provision)", login.SSH, QuoteAll(f.Programs[0].Args))
			continue
		}
		l, err := s.prepareAndDrop(f)
		if err != nil {
			s.console.say("%s%v", prefix(f), err)
			return failure{1, prefix(f) + err.Error()}
		}
		order, ranksAt := groupPlacements(l.placements)
		for _, place := range order {
			via, _, _ := s.routeTo(f, place.Host)
			row(f.Name, spans(ranksAt[place]), place.Host, via, QuoteAll(f.Programs[place.Program].Args))
		}
		if l.gateway != "" {
			via, _, _ := s.routeTo(f, l.gateway)
			row(f.Name, "-", l.gateway, via, "(gateway)")
		}
	}
	table.Flush()
	s.console.write(chunk{stream: agent.Stdout, text: []byte(text.String())})
	return failure{}
}

// prepareAndDrop runs the site's events meanwhile.
func (s *site) prepareAndDrop(f *plan.Facet) (l *layout, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		l, err = s.prepare(ctx, f)
		l.dropAgents()
	}()
	for {
		select {
		case event := <-s.events:
			if event(); s.interruption.code != 0 {
				cancel()
			}
		case <-done:
			return l, err
		}
	}
}

func groupPlacements(placements []plan.Placement) (order []plan.Placement, ranksAt map[plan.Placement][]int) {
	ranksAt = map[plan.Placement][]int{}
	for rank, place := range placements {
		if ranksAt[place] == nil {
			order = append(order, place)
		}
		ranksAt[place] = append(ranksAt[place], rank)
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

// QuoteAll writes a command as a shell would read it.
func QuoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = login.Quote(word)
	}
	return strings.Join(quoted, " ")
}
