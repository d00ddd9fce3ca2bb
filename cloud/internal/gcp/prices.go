package gcp

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/api/cloudbilling/v1"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// computeEngine is its name in the billing catalogue.
const computeEngine = "services/6F81-5844-456A"

// The catalogue prices cores, memory and GPUs apart, and only its descriptions tell which is which.
// These match whole forms, so that commitments, custom types and sole tenancy are left out.
var (
	machinePart = regexp.MustCompile(`^(?:Spot )?(?:Preemptible )?(?:(\w+)(?: AMD| Arm| Predefined| Memory-optimized)? Instance|Compute optimized(?: Instance)?) (Core|Ram) running in `)
	gpuPart     = regexp.MustCompile(`^Nvidia (.+?) GPU (?:attached to (?:Spot )?Preemptible VMs )?running in `)
	gpuSpelling = strings.NewReplacer("nvidia-", "", "tesla-", "", "tesla ", "", " ", "-")
)

// Price implements rental.Provider. A type has a price only if each of its parts has.
func (p *Provider) Price(ctx context.Context, offers []rental.Offer, spot bool) error {
	if p.billing == nil {
		return errors.New("CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE is set, but not CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDBILLING")
	}
	market := "OnDemand"
	if spot {
		market = "Preemptible"
	}
	call := p.billing.Services.Skus.List(computeEngine).CurrencyCode("USD").
		Fields("nextPageToken", "skus(description,serviceRegions,category/usageType,pricingInfo/pricingExpression/tieredRates)")
	if p.quotaProject != "" { // a user's own credentials belong to no project
		call.Header().Set("X-Goog-User-Project", p.quotaProject)
	}
	rates := map[string]float64{}
	err := call.Pages(ctx, func(page *cloudbilling.ListSkusResponse) error {
		for _, sku := range page.Skus {
			if sku.Category != nil && sku.Category.UsageType == market && slices.Contains(sku.ServiceRegions, p.region) {
				part := partOf(sku.Description)
				rates[part] = max(rates[part], rateOf(sku))
			}
		}
		return nil
	})
	for i, o := range offers {
		series, _, _ := strings.Cut(o.Type, "-")
		core, gib, gpu := rates[series+" Core"], rates[series+" Ram"], rates[gpuSpelling.Replace(o.GPUModel)+" GPU"]
		if core > 0 && gib > 0 && (gpu > 0 || o.GPUs == 0) && !o.SharedCores {
			offers[i].Price = core*float64(o.Cores) + gib*float64(o.Memory)/(1<<30) + gpu*float64(o.GPUs)
		}
	}
	return failed("reading the Cloud Billing catalogue", err)
}

// partOf returns a key such as "n1 Core", "n1 Ram" or "v100 GPU", or "".
func partOf(description string) string {
	if m := machinePart.FindStringSubmatch(description); m != nil {
		return cmp.Or(strings.ToLower(m[1]), "c2") + " " + m[2]
	}
	if m := gpuPart.FindStringSubmatch(description); m != nil {
		return gpuSpelling.Replace(strings.ToLower(m[1])) + " GPU"
	}
	return ""
}

// rateOf takes the dearest tier, since the first may be a free allowance.
func rateOf(sku *cloudbilling.Sku) (rate float64) {
	for _, info := range sku.PricingInfo {
		if info.PricingExpression == nil {
			continue
		}
		for _, tier := range info.PricingExpression.TieredRates {
			if price := tier.UnitPrice; price != nil {
				rate = max(rate, float64(price.Units)+float64(price.Nanos)/1e9)
			}
		}
	}
	return rate
}
