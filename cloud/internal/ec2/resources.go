package ec2

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

var states = map[types.InstanceStateName]rental.State{
	types.InstanceStateNamePending: rental.Starting, types.InstanceStateNameRunning: rental.Running,
	types.InstanceStateNameStopping: rental.Stopped, types.InstanceStateNameStopped: rental.Stopped,
	types.InstanceStateNameShuttingDown: rental.Ending, types.InstanceStateNameTerminated: rental.Gone,
}

// Find implements rental.Provider.
func (p *Provider) Find(ctx context.Context, kind rental.Kind, cluster string) (found []rental.Resource, err error) {
	tagged := []types.Filter{filter("tag:"+rental.ClusterTag, cluster)}
	if cluster == "" {
		tagged = []types.Filter{filter("tag-key", rental.ClusterTag)}
	}
	switch kind {
	case rental.Machine:
		query := &sdk.DescribeInstancesInput{Filters: tagged, MaxResults: aws.Int32(1000)}
		err = eachPage(ctx, sdk.NewDescribeInstancesPaginator(p.ec2, query), func(page *sdk.DescribeInstancesOutput) {
			for _, reservation := range page.Reservations {
				for _, instance := range reservation.Instances {
					found = append(found, machineOf(instance))
				}
			}
		})
	case rental.Firewall:
		query := &sdk.DescribeSecurityGroupsInput{Filters: tagged, MaxResults: aws.Int32(1000)}
		err = eachPage(ctx, sdk.NewDescribeSecurityGroupsPaginator(p.ec2, query), func(page *sdk.DescribeSecurityGroupsOutput) {
			for _, group := range page.SecurityGroups {
				found = append(found, rental.Resource{Kind: kind, ID: aws.ToString(group.GroupId), Tags: tagsOf(group.Tags), State: rental.Running})
			}
		})
	case rental.Placement:
		all, err := p.ec2.DescribePlacementGroups(ctx, &sdk.DescribePlacementGroupsInput{Filters: tagged}, tryBriefly) // it has no pages
		if err != nil {
			return nil, brief(err)
		}
		for _, group := range all.PlacementGroups {
			if group.State != types.PlacementGroupStateDeleting && group.State != types.PlacementGroupStateDeleted {
				found = append(found, rental.Resource{Kind: kind, ID: aws.ToString(group.GroupName), Tags: tagsOf(group.Tags), State: rental.Running})
			}
		}
	}
	return found, err
}

func machineOf(instance types.Instance) rental.Resource {
	r := rental.Resource{
		Kind: rental.Machine, ID: aws.ToString(instance.InstanceId), Tags: tagsOf(instance.Tags),
		Type: string(instance.InstanceType), Address: aws.ToString(instance.PublicIpAddress), Started: aws.ToTime(instance.LaunchTime),
	}
	if instance.State != nil {
		r.State = states[instance.State.Name]
	}
	if instance.Placement != nil {
		r.Zone = aws.ToString(instance.Placement.AvailabilityZone)
	}
	return r
}

func tagsOf(list []types.Tag) rental.Tags {
	values := map[string]string{}
	for _, tag := range list {
		values[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return rental.ParseTags(values)
}

// Remove implements rental.Provider.
func (p *Provider) Remove(ctx context.Context, r rental.Resource) (err error) {
	switch r.Kind {
	case rental.Machine:
		// One at a time, since one unknown ID fails a whole call.
		_, err = p.ec2.TerminateInstances(ctx, &sdk.TerminateInstancesInput{InstanceIds: []string{r.ID}})
	case rental.Firewall:
		_, err = p.ec2.DeleteSecurityGroup(ctx, &sdk.DeleteSecurityGroupInput{GroupId: &r.ID})
	case rental.Placement:
		_, err = p.ec2.DeletePlacementGroup(ctx, &sdk.DeletePlacementGroupInput{GroupName: &r.ID})
	}
	switch {
	case hasCode(err, "DependencyViolation", "InvalidPlacementGroup.InUse"), hasCode(err, "InvalidInstanceID.NotFound") && time.Since(r.Started) < lag:
		return fmt.Errorf("%w: %w", rental.ErrBusy, brief(err))
	case hasCode(err, "InvalidInstanceID.NotFound", "InvalidGroup.NotFound", "InvalidPlacementGroup.Unknown"):
		return nil
	}
	return brief(err)
}
