package gcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// n1Limit is the largest N1 machine that can have a number of GPUs.
type n1Limit struct{ cores, gib int }

// attachable lists the GPUs that are added to N1 machines, by how many. The API does not give these limits.
var attachable = map[string]map[int]n1Limit{
	"nvidia-tesla-t4":   {1: {48, 312}, 2: {48, 312}, 4: {96, 624}},
	"nvidia-tesla-p4":   {1: {24, 156}, 2: {48, 312}, 4: {96, 624}},
	"nvidia-tesla-v100": {1: {12, 78}, 2: {24, 156}, 4: {48, 312}, 8: {96, 624}},
	"nvidia-tesla-p100": {1: {16, 104}, 2: {32, 208}, 4: {64, 208}},
}

var (
	// compactSeries are those that a compact placement policy accepts.
	compactSeries = []string{"a2", "a3", "a4", "c2", "c2d", "c3", "c3d", "c4", "c4a", "c4d", "g2", "h3", "n2", "n2d"}
	// armSeries is for types whose architecture the API leaves out.
	armSeries = []string{"t2a", "c4a", "n4a", "a4x"}
)

// Offers implements rental.Provider.
func (p *Provider) Offers(ctx context.Context, c rental.Contract) (offers []rental.Offer, err error) {
	if p.region == "" {
		return nil, errors.New("no region is given: name one, such as us-central1")
	}
	region, err := p.compute.Regions.Get(p.project, p.region).Context(ctx).Do()
	if err != nil {
		return nil, failed("finding region "+p.region, err)
	}
	subnet := cmp.Or(c.Subnet, "default")
	if p.subnet, err = p.compute.Subnetworks.Get(p.project, p.region, subnet).Context(ctx).Do(); err != nil {
		return nil, failed("finding the subnet "+subnet+" (subnet can name another)", err)
	}
	for _, zone := range region.Zones {
		inZone, err := p.offersIn(ctx, path.Base(zone), c.GPUs > 0 || c.GPUModel != "")
		if err != nil {
			return nil, failed("listing the types in "+path.Base(zone), err)
		}
		offers = append(offers, inZone...)
	}
	return offers, nil
}

func (p *Provider) offersIn(ctx context.Context, zone string, wantsGPUs bool) (offers []rental.Offer, err error) {
	err = p.compute.MachineTypes.List(p.project, zone).Pages(ctx, func(page *compute.MachineTypeList) error {
		for _, t := range page.Items {
			if o := offerOf(t, zone); isCurrent(t.Deprecated) && (len(t.Accelerators) == 0 || o.GPUs > 0) {
				offers = append(offers, o)
			}
		}
		return nil
	})
	if err != nil || !wantsGPUs {
		return offers, err
	}
	plain := slices.Clone(offers)
	err = p.compute.AcceleratorTypes.List(p.project, zone).Pages(ctx, func(page *compute.AcceleratorTypeList) error {
		for _, gpu := range page.Items {
			if isCurrent(gpu.Deprecated) {
				offers = append(offers, withGPU(plain, gpu)...)
			}
		}
		return nil
	})
	return offers, err
}

func isCurrent(d *compute.DeprecationStatus) bool { return d == nil || d.State == "ACTIVE" }

func offerOf(t *compute.MachineType, zone string) rental.Offer {
	series, _, _ := strings.Cut(t.Name, "-")
	o := rental.Offer{
		Type: t.Name, Zone: zone, Arch: "amd64", Cores: int(t.GuestCpus), Memory: uint64(t.MemoryMb) << 20,
		SharedCores: t.IsSharedCpu, PlacesClose: slices.Contains(compactSeries, series),
	}
	if t.Architecture == "ARM64" || slices.Contains(armSeries, series) {
		o.Arch = "arm64"
	}
	for _, a := range t.Accelerators {
		if strings.HasPrefix(a.GuestAcceleratorType, "nvidia-") {
			o.GPUs, o.GPUModel = int(a.GuestAcceleratorCount), a.GuestAcceleratorType
		}
	}
	return o
}

// withGPU returns every way to add GPUs of one model to the given types.
func withGPU(plain []rental.Offer, gpu *compute.AcceleratorType) (offers []rental.Offer) {
	limits := attachable[gpu.Name]
	for _, count := range slices.Sorted(maps.Keys(limits)) {
		for _, o := range plain {
			fits := o.Cores <= limits[count].cores && o.Memory <= uint64(limits[count].gib)<<30 && count <= int(gpu.MaximumCardsPerInstance)
			if fits && strings.HasPrefix(o.Type, "n1-") {
				o.GPUs, o.GPUModel, o.AttachesGPUs = count, gpu.Name, true
				offers = append(offers, o)
			}
		}
	}
	return offers
}

// Image implements rental.Provider.
func (p *Provider) Image(ctx context.Context, name string, offer rental.Offer) (rental.Image, error) {
	var image *compute.Image
	var err error
	if name == "" {
		image, err = p.stockImage(ctx, offer)
	} else {
		image, err = p.namedImage(ctx, name)
	}
	if err != nil {
		return rental.Image{}, failed("finding the image", err)
	}
	return rental.Image{ID: image.SelfLink, Name: image.Name, GiB: int(image.DiskSizeGb)}, nil
}

// namedImage takes NAME, family/NAME, or either after projects/PROJECT/global/images/.
func (p *Provider) namedImage(ctx context.Context, name string) (*compute.Image, error) {
	project := p.project
	if before, after, full := strings.Cut(name, "/global/images/"); full {
		project, name = path.Base(before), after
	}
	if family, isFamily := strings.CutPrefix(name, "family/"); isFamily {
		return p.compute.Images.GetFromFamily(project, family).Context(ctx).Do()
	}
	return p.compute.Images.Get(project, name).Context(ctx).Do()
}

// stockImage searches by pattern, since the GPU families are named for their drivers and are retired with them.
func (p *Provider) stockImage(ctx context.Context, offer rental.Offer) (newest *compute.Image, err error) {
	project, families := "ubuntu-os-accelerator-images", "ubuntu-accelerator-2404-"+offer.Arch+"-with-nvidia-[0-9]+"
	if offer.GPUs == 0 {
		return p.compute.Images.GetFromFamily("ubuntu-os-cloud", "ubuntu-2404-lts-"+offer.Arch).Context(ctx).Do()
	} else if offer.HasOldGPUs() { // CUDA 13 has dropped them
		project, families = "deeplearning-platform-release", "common-cu12[0-9]-ubuntu-[0-9]+-nvidia-[0-9]+"
	}
	err = p.compute.Images.List(project).Filter(fmt.Sprintf("family eq '%s'", families)).Pages(ctx, func(page *compute.ImageList) error {
		for _, image := range page.Items {
			if isCurrent(image.Deprecated) && (newest == nil || image.Name > newest.Name) {
				newest = image
			}
		}
		return nil
	})
	if err == nil && newest == nil {
		err = fmt.Errorf("project %s has none of a family like %s: name one with image", project, families)
	}
	return newest, err
}
