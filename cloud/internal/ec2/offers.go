package ec2

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/pricing"
	pricingtypes "github.com/aws/aws-sdk-go-v2/service/pricing/types"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// Offers implements rental.Provider.
func (p *Provider) Offers(ctx context.Context, c rental.Contract) (offers []rental.Offer, err error) {
	if err := p.findSubnets(ctx, c.Subnet); err != nil {
		return nil, err
	}
	byType := map[types.InstanceType]rental.Offer{}
	err = eachPage(ctx, sdk.NewDescribeInstanceTypesPaginator(p.ec2, &sdk.DescribeInstanceTypesInput{MaxResults: aws.Int32(100)}), func(page *sdk.DescribeInstanceTypesOutput) {
		for _, info := range page.InstanceTypes {
			if offer, usable := offerOf(info, c.Spot); usable {
				byType[info.InstanceType] = offer
			}
		}
	})
	if err != nil {
		return nil, err
	}
	byZone := &sdk.DescribeInstanceTypeOfferingsInput{LocationType: types.LocationTypeAvailabilityZone, MaxResults: aws.Int32(1000)}
	err = eachPage(ctx, sdk.NewDescribeInstanceTypeOfferingsPaginator(p.ec2, byZone), func(page *sdk.DescribeInstanceTypeOfferingsOutput) {
		for _, offering := range page.InstanceTypeOfferings {
			offer, usable := byType[offering.InstanceType]
			if offer.Zone = aws.ToString(offering.Location); usable && p.subnets[offer.Zone].SubnetId != nil {
				offers = append(offers, offer)
			}
		}
	})
	return offers, err
}

// findSubnets finds the user's subnet or, for "", each zone's default one.
func (p *Provider) findSubnets(ctx context.Context, id string) error {
	query := &sdk.DescribeSubnetsInput{SubnetIds: []string{id}}
	if id == "" {
		query = &sdk.DescribeSubnetsInput{Filters: []types.Filter{filter("default-for-az", "true")}}
	}
	p.subnets = map[string]types.Subnet{}
	err := eachPage(ctx, sdk.NewDescribeSubnetsPaginator(p.ec2, query), func(page *sdk.DescribeSubnetsOutput) {
		for _, subnet := range page.Subnets {
			p.subnets[aws.ToString(subnet.AvailabilityZone)] = subnet
		}
	})
	if err == nil && len(p.subnets) == 0 {
		return fmt.Errorf("%s has no default VPC: give subnet the ID of a public subnet, or run aws ec2 create-default-vpc", p.region)
	}
	return err
}

// offerOf also reports whether the type can boot a current Linux image, in the given market.
func offerOf(info types.InstanceTypeInfo, spot bool) (o rental.Offer, usable bool) {
	if info.ProcessorInfo == nil || info.VCpuInfo == nil || info.MemoryInfo == nil {
		return o, false
	}
	o = rental.Offer{
		Type: string(info.InstanceType), Cores: int(aws.ToInt32(info.VCpuInfo.DefaultVCpus)), Memory: uint64(aws.ToInt64(info.MemoryInfo.SizeInMiB)) << 20,
		SharedCores: aws.ToBool(info.BurstablePerformanceSupported) || info.InstanceType == types.InstanceTypeT1Micro,
		PlacesClose: info.PlacementGroupInfo != nil && slices.Contains(info.PlacementGroupInfo.SupportedStrategies, types.PlacementGroupStrategyCluster),
	}
	for arch, name := range architectures {
		if slices.Contains(info.ProcessorInfo.SupportedArchitectures, types.ArchitectureType(name)) {
			o.Arch = arch
		}
	}
	if info.GpuInfo != nil {
		for _, gpu := range info.GpuInfo.Gpus {
			if strings.EqualFold(aws.ToString(gpu.Manufacturer), "NVIDIA") {
				o.GPUs, o.GPUModel = int(aws.ToInt32(gpu.Count)), aws.ToString(gpu.Name)
			}
		}
	}
	market := types.UsageClassTypeOnDemand
	if spot {
		market = types.UsageClassTypeSpot
	}
	return o, o.Arch != "" && slices.Contains(info.SupportedUsageClasses, market) &&
		slices.Contains(info.SupportedVirtualizationTypes, types.VirtualizationTypeHvm) && slices.Contains(info.SupportedRootDeviceTypes, types.RootDeviceTypeEbs)
}

// architectures has EC2's names for Go's.
var architectures = map[string]string{"amd64": "x86_64", "arm64": "arm64"}

// Price implements rental.Provider.
func (p *Provider) Price(ctx context.Context, offers []rental.Offer, spot bool) error {
	var names []types.InstanceType
	for _, o := range offers {
		names = append(names, types.InstanceType(o.Type))
	}
	slices.Sort(names)
	lookUp := p.onDemandPrices
	if spot {
		lookUp = p.spotPrices
	}
	priceOf, err := lookUp(ctx, slices.Compact(names))
	for i := 0; err == nil && i < len(offers); i++ {
		offers[i].Price = priceOf(offers[i])
	}
	return err
}

func (p *Provider) spotPrices(ctx context.Context, names []types.InstanceType) (func(rental.Offer) float64, error) {
	// A history that starts now holds the prices that are in force.
	query := &sdk.DescribeSpotPriceHistoryInput{ProductDescriptions: []string{"Linux/UNIX"}, StartTime: aws.Time(time.Now())}
	if len(names) <= 100 {
		query.InstanceTypes = names
	}
	latest := map[[2]string]types.SpotPrice{}
	history := sdk.NewDescribeSpotPriceHistoryPaginator(p.ec2, query, func(o *sdk.DescribeSpotPriceHistoryPaginatorOptions) { o.StopOnDuplicateToken = true })
	err := eachPage(ctx, history, func(page *sdk.DescribeSpotPriceHistoryOutput) {
		for _, price := range page.SpotPriceHistory {
			key := [2]string{string(price.InstanceType), aws.ToString(price.AvailabilityZone)}
			if !aws.ToTime(price.Timestamp).Before(aws.ToTime(latest[key].Timestamp)) {
				latest[key] = price
			}
		}
	})
	return func(o rental.Offer) float64 {
		price, _ := strconv.ParseFloat(aws.ToString(latest[[2]string{o.Type, o.Zone}].SpotPrice), 64) // 0 is unknown
		return price
	}, err
}

// product is the part of a Price List entry that is needed.
type product struct {
	Product struct {
		Attributes struct{ InstanceType, MarketOption string }
	}
	Terms struct {
		OnDemand map[string]struct {
			PriceDimensions map[string]struct {
				Unit         string
				PricePerUnit struct{ USD string }
			}
		}
	}
}

func (p *Provider) onDemandPrices(ctx context.Context, names []types.InstanceType) (func(rental.Offer) float64, error) {
	if p.ec2.Options().BaseEndpoint != nil && p.pricing.Options().BaseEndpoint == nil {
		return nil, errors.New("EC2 has an endpoint of your own, but the Price List API has none")
	}
	query := &pricing.GetProductsInput{ServiceCode: aws.String("AmazonEC2"), MaxResults: aws.Int32(100)}
	match := map[string]string{"regionCode": p.region, "operatingSystem": "Linux", "tenancy": "Shared", "preInstalledSw": "NA", "capacitystatus": "Used"}
	if len(names) == 1 {
		match["instanceType"] = string(names[0])
	}
	for field, value := range match {
		query.Filters = append(query.Filters, pricingtypes.Filter{Type: pricingtypes.FilterTypeTermMatch, Field: &field, Value: &value})
	}
	prices := map[string]float64{}
	var unreadable error
	err := eachPage(ctx, pricing.NewGetProductsPaginator(p.pricing, query), func(page *pricing.GetProductsOutput) {
		for _, text := range page.PriceList {
			var entry product
			if err := json.Unmarshal([]byte(text), &entry); err != nil {
				unreadable = fmt.Errorf("reading the price list: %w", err)
			}
			if is := entry.Product.Attributes; is.MarketOption != "CapacityBlock" {
				prices[is.InstanceType] = max(prices[is.InstanceType], entry.hourly())
			}
		}
	})
	return func(o rental.Offer) float64 { return prices[o.Type] }, errors.Join(err, unreadable)
}

func (p product) hourly() (price float64) {
	for _, term := range p.Terms.OnDemand {
		for _, dimension := range term.PriceDimensions {
			if usd, err := strconv.ParseFloat(dimension.PricePerUnit.USD, 64); err == nil && dimension.Unit == "Hrs" {
				price = max(price, usd)
			}
		}
	}
	return price
}
