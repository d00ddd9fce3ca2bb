package ec2

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// placement is what has become of the cluster's placement group.
type placement int

const (
	notAskedFor placement = iota
	granted
	refused
)

// Launch implements rental.Provider. One call makes all of the instances or none.
func (p *Provider) Launch(ctx context.Context, order rental.Order, made func(rental.Resource)) error {
	subnet := p.subnets[order.Offer.Zone]
	if p.securityGroup == "" {
		if err := p.makeSecurityGroup(ctx, order, subnet.VpcId, made); err != nil {
			return brief(err)
		}
	}
	tagged := []types.ResourceType{types.ResourceTypeInstance, types.ResourceTypeVolume, types.ResourceTypeNetworkInterface}
	run := &sdk.RunInstancesInput{
		// With one token for all repeats of an attempt, an answer that is lost makes no second set.
		ClientToken: aws.String(fmt.Sprintf("%s-%d", order.Tags.Cluster, order.Attempt)),
		MinCount:    aws.Int32(int32(order.Nodes)), MaxCount: aws.Int32(int32(order.Nodes)),
		InstanceType: types.InstanceType(order.Offer.Type), ImageId: &order.Image.ID,
		BlockDeviceMappings: disks(p.images[order.Image.ID], order.DiskGiB),
		Placement:           &types.Placement{AvailabilityZone: &order.Offer.Zone},
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex: aws.Int32(0), SubnetId: subnet.SubnetId, Groups: []string{p.securityGroup},
			AssociatePublicIpAddress: aws.Bool(true), DeleteOnTermination: aws.Bool(true),
		}},
		UserData:                          aws.String(base64.StdEncoding.EncodeToString([]byte(order.Script))),
		MetadataOptions:                   &types.InstanceMetadataOptionsRequest{HttpTokens: types.HttpTokensStateRequired},
		InstanceInitiatedShutdownBehavior: types.ShutdownBehaviorTerminate,
	}
	if order.Nodes > 1 && order.Offer.PlacesClose && p.makePlacementGroup(ctx, order, made) {
		run.Placement.GroupName = &order.Tags.Cluster
	}
	if order.Spot {
		// A persistent request would go on making instances.
		spot := &types.SpotMarketOptions{SpotInstanceType: types.SpotInstanceTypeOneTime, InstanceInterruptionBehavior: types.InstanceInterruptionBehaviorTerminate}
		if order.MaxPrice > 0 {
			spot.MaxPrice = aws.String(strconv.FormatFloat(order.MaxPrice, 'f', -1, 64))
		}
		run.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: types.MarketTypeSpot, SpotOptions: spot}
		tagged = append(tagged, types.ResourceTypeSpotInstancesRequest)
	}
	run.TagSpecifications = tagsFor(order.Tags, tagged...)
	return brief(onceVisible(ctx, func() error {
		reservation, err := p.ec2.RunInstances(ctx, run)
		for i := 0; err == nil && i < len(reservation.Instances); i++ {
			id := aws.ToString(reservation.Instances[i].InstanceId)
			made(rental.Resource{Kind: rental.Machine, ID: id, Zone: order.Offer.Zone, Tags: order.Tags, Started: time.Now()})
		}
		return err
	}))
}

func (p *Provider) makeSecurityGroup(ctx context.Context, order rental.Order, vpc *string, made func(rental.Resource)) error {
	name := order.Tags.Cluster
	group, err := p.ec2.CreateSecurityGroup(ctx, &sdk.CreateSecurityGroupInput{
		GroupName: &name, VpcId: vpc, Description: aws.String("Made by gompirun for one job"),
		TagSpecifications: tagsFor(order.Tags, types.ResourceTypeSecurityGroup),
	})
	if err == nil {
		p.securityGroup = aws.ToString(group.GroupId)
	} else if hasCode(err, "InvalidGroup.Duplicate") { // the call takes no token, and its first answer was lost
		err = onceVisible(ctx, func() error { return p.recoverSecurityGroup(ctx, name) })
	}
	if err != nil {
		return err
	}
	made(rental.Resource{Kind: rental.Firewall, ID: p.securityGroup, Tags: order.Tags})

	admit := func(protocol string, port int, from ...fmt.Stringer) types.IpPermission {
		rule := types.IpPermission{IpProtocol: &protocol, FromPort: aws.Int32(int32(port)), ToPort: aws.Int32(int32(port))}
		for _, network := range from {
			rule.IpRanges = append(rule.IpRanges, types.IpRange{CidrIp: aws.String(network.String())})
		}
		return rule
	}
	var sshFrom []fmt.Stringer
	for _, network := range order.SSHFrom {
		sshFrom = append(sshFrom, network)
	}
	rules := &sdk.AuthorizeSecurityGroupIngressInput{GroupId: &p.securityGroup, IpPermissions: []types.IpPermission{
		admit("tcp", 22, sshFrom...), admit("tcp", order.Port, rental.Anywhere), admit("udp", order.Port, rental.Anywhere),
		{IpProtocol: aws.String("-1"), UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: &p.securityGroup}}},
	}}
	return onceVisible(ctx, func() error {
		if _, err := p.ec2.AuthorizeSecurityGroupIngress(ctx, rules); !hasCode(err, "InvalidPermission.Duplicate") {
			return err
		}
		return nil
	})
}

func (p *Provider) recoverSecurityGroup(ctx context.Context, cluster string) error {
	groups, err := p.Find(ctx, rental.Firewall, cluster)
	if err != nil {
		return err
	}
	if len(groups) == 0 {
		return &smithy.GenericAPIError{Code: "InvalidGroup.NotFound", Message: "the security group " + cluster + " was made, but is not listed"}
	}
	p.securityGroup = groups[0].ID
	return nil
}

// makePlacementGroup reports whether there is one. A job can do without.
func (p *Provider) makePlacementGroup(ctx context.Context, order rental.Order, made func(rental.Resource)) bool {
	if p.placement == notAskedFor {
		_, err := p.ec2.CreatePlacementGroup(ctx, &sdk.CreatePlacementGroupInput{
			GroupName: &order.Tags.Cluster, Strategy: types.PlacementStrategyCluster, TagSpecifications: tagsFor(order.Tags, types.ResourceTypePlacementGroup),
		}, tryBriefly)
		if p.placement = refused; err == nil || hasCode(err, "InvalidPlacementGroup.Duplicate") {
			p.placement = granted
			made(rental.Resource{Kind: rental.Placement, ID: order.Tags.Cluster, Tags: order.Tags})
		} else {
			order.Say("the machines will share a zone, but no placement group: %v", brief(err))
		}
	}
	return p.placement == granted
}

func tagsFor(tags rental.Tags, kinds ...types.ResourceType) (specifications []types.TagSpecification) {
	values := tags.Map()
	values["Name"] = tags.Cluster
	var list []types.Tag
	for _, key := range slices.Sorted(maps.Keys(values)) {
		list = append(list, types.Tag{Key: &key, Value: aws.String(values[key])})
	}
	for _, kind := range kinds {
		specifications = append(specifications, types.TagSpecification{ResourceType: kind, Tags: list})
	}
	return specifications
}
