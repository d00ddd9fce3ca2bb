package rental

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

const runnersUp = 5

// plan prints what a facet would rent. It makes nothing.
func (s *session) plan(ctx context.Context, p Provider, f Facet) error {
	offers, err := choose(ctx, p, f.Contract, s.sayOf(f))
	if err != nil {
		return err
	}
	best := offers[0]
	fmt.Fprintf(s.Stdout, "facet %s: %s\n", f.Name, describe(f.Contract, best))
	if all := best.Price * float64(f.Nodes); all > 0 {
		fmt.Fprintf(s.Stdout, "  price: %s an hour in all, and %s if they run to the time limit of %v\n", dollars(all), dollars(all*f.TimeLimit.Hours()), f.TimeLimit)
	} else {
		fmt.Fprintf(s.Stdout, "  price: unknown; the time limit is %v\n", f.TimeLimit)
	}
	if image, err := p.Image(ctx, f.Image, best); err != nil {
		fmt.Fprintf(s.Stdout, "  image: none, so renting would fail: %v\n", err)
	} else {
		fmt.Fprintf(s.Stdout, "  image: %s\n", image.Name)
	}
	if kept := s.store.keptFor(f); kept != nil {
		fmt.Fprintf(s.Stdout, "  a job would use the kept cluster %s instead\n", kept.Name)
	}
	return printOffers(s.Stdout, f.Contract, offers)
}

// printOffers gives a row to each of the first types, with its lowest price.
func printOffers(w io.Writer, c Contract, offers []Offer) error {
	var types []Offer
	zones := map[string][]string{}
	for _, o := range offers {
		if zones[o.name()] == nil {
			types = append(types, o)
		}
		zones[o.name()] = append(zones[o.name()], o.Zone)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\t\tTYPE\tCORES\tMEMORY\tGPUS\tAN HOUR\tZONES")
	shown := types[:min(len(types), 1+runnersUp)]
	for i, o := range shown {
		role, gpus, price := "next", "-", "-"
		if i == 0 {
			role = "chosen"
		} else if c.tooDear(o, offers[0]) {
			role = "too dear"
		}
		if o.GPUs > 0 {
			gpus = fmt.Sprintf("%d %s", o.GPUs, o.GPUModel)
		}
		if o.Price > 0 {
			price = dollars(o.Price)
		}
		fmt.Fprintf(table, "\t%s\t%s\t%d\t%v\t%s\t%s\t%s\n", role, o.name(), o.Cores, size(o.Memory), gpus, price, strings.Join(slices.Compact(zones[o.name()]), ","))
	}
	if more := len(types) - len(shown); more > 0 {
		fmt.Fprintf(table, "  and %s\n", plural(more, "other type"))
	}
	return table.Flush()
}
