package rental

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// catalogue is a provider that can only be asked what it has.
type catalogue struct {
	Provider
	offers []Offer
}

func (c catalogue) Offers(context.Context, Contract) ([]Offer, error) {
	return slices.Clone(c.offers), nil
}
func (c catalogue) Price(context.Context, []Offer, bool) error { return nil }

func TestChoose(t *testing.T) {
	p := catalogue{offers: []Offer{
		{Type: "t3.large", Arch: "amd64", Cores: 2, Memory: 8 << 30, SharedCores: true, Price: 0.01},
		{Type: "m5.large", Arch: "amd64", Cores: 2, Memory: 8 << 30},
		{Type: "m5.xlarge", Arch: "amd64", Cores: 4, Memory: 16 << 30, Price: 0.2},
		{Type: "m7g.large", Arch: "arm64", Cores: 2, Memory: 8 << 30, Price: 0.1},
		{Type: "g6e.xlarge", Arch: "amd64", Cores: 4, Memory: 32 << 30, GPUs: 1, GPUModel: "L40S", Price: 1},
		{Type: "g6.xlarge", Arch: "amd64", Cores: 4, Memory: 16 << 30, GPUs: 1, GPUModel: "L4", Price: 2},
	}}
	for _, c := range []struct {
		Contract
		want string
	}{
		{Contract{Arch: "amd64"}, "[m5.xlarge g6e.xlarge g6.xlarge m5.large]"},
		{Contract{Arch: "amd64", MaxPrice: 1}, "[m5.xlarge g6e.xlarge]"},
		{Contract{Arch: "amd64", GPUModel: "NVIDIA l4"}, "[g6.xlarge]"},
		{Contract{Arch: "amd64", GPUModel: "l40"}, "[g6e.xlarge]"},
		{Contract{Type: "t3.large"}, "[t3.large]"},
		{Contract{Type: "m7g.large"}, "[m7g.large]"},
		{Contract{Type: "m5.huge"}, "type: m5.huge (there are m5.large, m5.xlarge)"},
		{Contract{Type: "m5.large", MaxPrice: 1}, "no price for m5.large"},
		{Contract{Arch: "amd64", GPUModel: "V100"}, "gpu_model: V100 among the types with arch: amd64 (there are L4, L40S)"},
		{Contract{Arch: "amd64", Cores: 5}, "cores: 5 among the types with arch: amd64 (the most is 4)"},
	} {
		offers, err := choose(t.Context(), p, c.Contract, t.Logf)
		var names []string
		for _, o := range offers {
			names = append(names, o.Type)
		}
		if got := fmt.Sprint(names, err); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s, want %s", c.Contract, got, c.want)
		}
	}
}

// soldOut is a provider that has no machine to spare.
type soldOut struct {
	Provider
	asked []string
}

func (*soldOut) EnforcesTimeLimit() bool                             { return true }
func (*soldOut) Image(context.Context, string, Offer) (Image, error) { return Image{}, nil }
func (p *soldOut) Launch(_ context.Context, o Order, _ func(Resource)) error {
	p.asked = append(p.asked, o.Offer.Type)
	return ErrCapacity
}

func TestAShortageLeadsToNoFarDearerTypeUnasked(t *testing.T) {
	offers := []Offer{
		{Type: "best", Cores: 8, Price: 3}, {Type: "dearer", Cores: 32, Price: 12}, {Type: "dearest", Cores: 8, Price: 24},
		{Type: "unpriced", Cores: 16}, {Type: "huge", Cores: 192}, {Type: "gpu", Cores: 8, GPUs: 1},
	}
	for _, c := range []struct {
		maxPrice float64
		offers   []Offer
		want     string
	}{{0, offers, "[best dearer unpriced]"}, {24, offers[:3], "[best dearer dearest]"}} {
		p := &soldOut{}
		m := maker{cluster: newCluster(p, "gompi-ours", t.Logf), facet: Facet{Contract: Contract{MaxPrice: c.maxPrice}}, login: &login{}}
		_, err := m.make(t.Context(), c.offers)
		if fmt.Sprint(p.asked) != c.want || strings.Contains(fmt.Sprint(err), "dearest is far dearer") != (c.maxPrice == 0) {
			t.Errorf("max_price %v: it tried %v, not %s: %v", c.maxPrice, p.asked, c.want, err)
		}
	}
}

func TestTheChoiceIsTheCheapestThatMeetsTheContract(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var p catalogue
		c := Contract{Arch: "amd64", Cores: random.IntN(8), Memory: random.Uint64N(8) << 30, GPUs: random.IntN(3), MaxPrice: float64(random.IntN(9))}
		cheapest := 0.0
		for i := range 10 {
			o := Offer{Type: fmt.Sprint(i), Arch: "amd64", Cores: random.IntN(9), Memory: random.Uint64N(9) << 30, GPUs: random.IntN(3), Price: float64(1 + random.IntN(9))}
			meets := o.Cores >= c.Cores && o.Memory >= c.Memory && o.GPUs >= c.GPUs && (c.MaxPrice == 0 || o.Price <= c.MaxPrice)
			if p.offers = append(p.offers, o); meets && (cheapest == 0 || o.Price < cheapest) {
				cheapest = o.Price
			}
		}
		if offers, err := choose(t.Context(), p, c, t.Logf); (err != nil) != (cheapest == 0) || err == nil && offers[0].Price != cheapest {
			t.Fatalf("%+v of %+v: got %+v, %v; the cheapest costs %v", c, p.offers, offers, err, cheapest)
		}
	}
}
