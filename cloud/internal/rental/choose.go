package rental

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
)

// choose returns the offers that meet the contract, best first.
func choose(ctx context.Context, p Provider, c Contract, say sayer) ([]Offer, error) {
	offers, err := p.Offers(ctx, c)
	if err != nil {
		return nil, err
	}
	if offers, err = meeting(c, offers); err != nil {
		return nil, err
	}
	if err := p.Price(ctx, offers, c.Spot); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		if c.MaxPrice > 0 {
			return nil, fmt.Errorf("max_price cannot be kept without prices: %w", err)
		}
		say("there are no prices, so the smallest type comes first: %v", err)
		for i := range offers {
			offers[i].Price = 0
		}
	}
	slices.SortFunc(offers, compareOffers)
	if c.MaxPrice == 0 {
		return offers, nil
	}
	switch best := offers[0]; {
	case best.Price == 0:
		return nil, fmt.Errorf("max_price cannot be kept, since %s gives no price for %s", c.Provider, best.name())
	case best.Price > c.MaxPrice:
		return nil, fmt.Errorf("nothing meets max_price: %s: the cheapest type that meets the rest is %s, at %s an hour", dollars(c.MaxPrice), best.name(), dollars(best.Price))
	}
	return slices.DeleteFunc(offers, func(o Offer) bool { return o.Price == 0 || o.Price > c.MaxPrice }), nil
}

// compareOffers puts the cheapest first, then those without a price, and among equals the smallest.
func compareOffers(a, b Offer) int {
	return cmp.Or(
		cmp.Compare(cmp.Or(a.Price, math.Inf(1)), cmp.Or(b.Price, math.Inf(1))),
		cmp.Compare(a.GPUs, b.GPUs), cmp.Compare(a.Cores, b.Cores), cmp.Compare(a.Memory, b.Memory),
		cmp.Compare(oldness(a), oldness(b)),
		cmp.Compare(a.name(), b.name()), cmp.Compare(a.Zone, b.Zone))
}

// dearest is how many times the first choice's price a shortage may lead to, if no max_price is set.
const dearest = 5

// tooDear reports whether an offer must not stand in for the best. Where a price is unknown, size tells.
func (c Contract) tooDear(o, best Offer) bool {
	switch {
	case c.MaxPrice > 0:
		return false
	case o.Price > 0 && best.Price > 0:
		return o.Price > dearest*best.Price
	}
	return o.Cores > dearest*best.Cores || o.GPUs > dearest*best.GPUs
}

// oldness breaks a tie in favour of the GPU that current drivers support.
func oldness(o Offer) int {
	if o.HasOldGPUs() {
		return 1
	}
	return 0
}

// A requirement is one line of a contract.
type requirement struct {
	text    string // as in the job file; "" if it is not asked
	met     func(Offer) bool
	instead func([]Offer) string // what offers that all fail it have
}

// meeting narrows the offers by one requirement after another, so that it can name the one that leaves none.
func meeting(c Contract, offers []Offer) ([]Offer, error) {
	if c.Type == "" {
		offers = slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return o.SharedCores })
	}
	if len(offers) == 0 {
		return nil, fmt.Errorf("%s offers no machines: check region and subnet", c.Place)
	}
	var passed []string
	for _, r := range requirements(c, offers) {
		if r.text == "" {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return !r.met(o) })
		if len(left) == 0 {
			among := ""
			if passed != nil {
				among = " among the types with " + strings.Join(passed, ", ")
			}
			return nil, fmt.Errorf("nothing in %s meets %s%s (%s)", c.Place, r.text, among, r.instead(offers))
		}
		offers, passed = left, append(passed, r.text)
	}
	return offers, nil
}

func requirements(c Contract, all []Offer) []requirement {
	if c.Arch == "" && c.Type == "" {
		// The program is usually shipped from here.
		if c.Arch = "amd64"; runtime.GOOS == "linux" && runtime.GOARCH == "arm64" {
			c.Arch = "arm64"
		}
	}
	// A10 is part of A100, but whoever asks for a model that exists means that one.
	exact := slices.ContainsFunc(all, func(o Offer) bool { return isModel(o.GPUModel, c.GPUModel) })
	hasModel := func(o Offer) bool {
		return o.GPUs > 0 && (isModel(o.GPUModel, c.GPUModel) || !exact && strings.Contains(strings.ToLower(o.GPUModel), strings.ToLower(c.GPUModel)))
	}
	family, _, _ := strings.Cut(strings.ReplaceAll(c.Type, "-", "."), ".")
	count := func(n uint64) string { return fmt.Sprint(n) }
	return []requirement{
		{asked("zone", c.Zone), func(o Offer) bool { return o.Zone == c.Zone }, listing(func(o Offer) string { return o.Zone })},
		{asked("type", c.Type), func(o Offer) bool { return o.Type == c.Type }, listing(func(o Offer) string {
			if strings.HasPrefix(o.Type, family) {
				return o.Type
			}
			return ""
		})},
		{asked("arch", c.Arch), func(o Offer) bool { return o.Arch == c.Arch }, listing(func(o Offer) string { return o.Arch })},
		{asked("gpu_model", c.GPUModel), hasModel, listing(func(o Offer) string { return o.GPUModel })},
		{asked("gpus", c.GPUs), func(o Offer) bool { return o.GPUs >= c.GPUs }, most(func(o Offer) uint64 { return uint64(o.GPUs) }, count)},
		{asked("cores", c.Cores), func(o Offer) bool { return o.Cores >= c.Cores }, most(func(o Offer) uint64 { return uint64(o.Cores) }, count)},
		{asked("memory", size(c.Memory)), func(o Offer) bool { return o.Memory >= c.Memory }, most(func(o Offer) uint64 { return o.Memory }, func(n uint64) string { return size(n).String() })},
	}
}

func asked[T comparable](key string, value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprintf("%s: %v", key, value)
}

func listing(of func(Offer) string) func([]Offer) string {
	return func(offers []Offer) string {
		found := map[string]bool{}
		for _, o := range offers {
			found[of(o)] = true
		}
		if delete(found, ""); len(found) == 0 {
			return "there is nothing like it"
		}
		return "there are " + strings.Join(slices.Sorted(maps.Keys(found)), ", ")
	}
}

func most(of func(Offer) uint64, format func(uint64) string) func([]Offer) string {
	return func(offers []Offer) string {
		return "the most is " + format(of(slices.MaxFunc(offers, func(a, b Offer) int { return cmp.Compare(of(a), of(b)) })))
	}
}

// isModel reports whether a provider's name for a GPU has every word of the user's, brands apart.
func isModel(name, wanted string) bool {
	has := notInName.Split(strings.ToLower(name), -1)
	return name != "" && !slices.ContainsFunc(notInName.Split(strings.ToLower(wanted), -1), func(word string) bool {
		return word != "" && word != "nvidia" && word != "tesla" && !slices.Contains(has, word)
	})
}
