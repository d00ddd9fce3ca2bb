package ec2

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// stock names a series of images. Anyone can publish an image of any name, so the owner counts.
type stock struct{ owner, pattern string }

const canonical = "099720109477"

// Each list is in order of preference.
var (
	plainImages = []stock{{canonical, "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-*-server-*"}, {"amazon", "al2023-ami-2023*"}}
	gpuImages   = []stock{
		{"amazon", "Deep Learning*Base OSS Nvidia Driver GPU AMI (Ubuntu 24.04)*"},
		{"amazon", "Deep Learning*Base OSS Nvidia Driver GPU AMI (Ubuntu 22.04)*"},
	}
	oldGPUImages = []stock{
		{"amazon", "Deep Learning Base Proprietary Nvidia Driver GPU AMI (Ubuntu*"},
		{"amazon", "Deep Learning Base Proprietary Nvidia Driver AMI (Amazon Linux*"},
		{"amazon", "Deep Learning AMI Ubuntu*"},
	}
)

// Image implements rental.Provider.
func (p *Provider) Image(ctx context.Context, id string, offer rental.Offer) (rental.Image, error) {
	if id != "" {
		image, err := p.newestImage(ctx, &sdk.DescribeImagesInput{ImageIds: []string{id}})
		if is := string(p.images[id].Architecture); err == nil && image.ID == "" {
			err = fmt.Errorf("%s has no image %s", p.region, id)
		} else if err == nil && is != architectures[offer.Arch] {
			err = fmt.Errorf("image %s is for %s, but %s is %s: set arch in require", id, is, offer.Type, offer.Arch)
		}
		return image, err
	}
	series := plainImages
	if offer.HasOldGPUs() {
		series = oldGPUImages
	} else if offer.GPUs > 0 {
		series = gpuImages
	}
	for _, s := range series {
		image, err := p.newestImage(ctx, &sdk.DescribeImagesInput{
			Owners: []string{s.owner}, IncludeDeprecated: aws.Bool(offer.HasOldGPUs()),
			Filters: []types.Filter{filter("name", s.pattern), filter("architecture", architectures[offer.Arch]), filter("state", "available")},
		})
		if err != nil || image.ID != "" {
			return image, err
		}
	}
	return rental.Image{}, fmt.Errorf("%s has no stock image for %s (none is named %q): give image the ID of one", p.region, offer.Type, series[0].pattern)
}

// newestImage returns an image without an ID if none matches.
func (p *Provider) newestImage(ctx context.Context, query *sdk.DescribeImagesInput) (rental.Image, error) {
	var found []types.Image
	err := eachPage(ctx, sdk.NewDescribeImagesPaginator(p.ec2, query), func(page *sdk.DescribeImagesOutput) { found = append(found, page.Images...) })
	if err != nil || found == nil {
		return rental.Image{}, err
	}
	newest := slices.MaxFunc(found, func(a, b types.Image) int {
		return cmp.Or(cmp.Compare(aws.ToString(a.CreationDate), aws.ToString(b.CreationDate)), cmp.Compare(aws.ToString(a.Name), aws.ToString(b.Name)))
	})
	image := rental.Image{ID: aws.ToString(newest.ImageId), Name: aws.ToString(newest.ImageId) + ", " + aws.ToString(newest.Name)}
	for _, disk := range newest.BlockDeviceMappings {
		if disk.Ebs != nil && aws.ToString(disk.DeviceName) == aws.ToString(newest.RootDeviceName) {
			image.GiB = int(aws.ToInt32(disk.Ebs.VolumeSize))
		}
	}
	p.images[image.ID] = newest
	return image, nil
}

// disks has every disk of the image deleted with its machine, whatever the image says.
func disks(image types.Image, rootGiB int) []types.BlockDeviceMapping {
	root := &types.EbsBlockDevice{DeleteOnTermination: aws.Bool(true), VolumeSize: aws.Int32(int32(rootGiB)), VolumeType: types.VolumeTypeGp3}
	all := []types.BlockDeviceMapping{{DeviceName: image.RootDeviceName, Ebs: root}}
	for _, disk := range image.BlockDeviceMappings {
		if disk.Ebs != nil && aws.ToString(disk.DeviceName) != aws.ToString(image.RootDeviceName) {
			all = append(all, types.BlockDeviceMapping{DeviceName: disk.DeviceName, Ebs: &types.EbsBlockDevice{DeleteOnTermination: aws.Bool(true)}})
		}
	}
	return all
}
