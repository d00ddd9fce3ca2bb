package gcp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"time"

	"github.com/google/uuid"
	"google.golang.org/api/compute/v1"

	"github.com/gompirun/gompi/cloud/internal/rental"
)

// Find implements rental.Provider. It searches the whole project, since firewall rules are in no region.
func (p *Provider) Find(ctx context.Context, kind rental.Kind, cluster string) (found []rental.Resource, err error) {
	add := func(r rental.Resource) {
		if r.Kind = kind; r.Tags.Cluster != "" {
			found = append(found, r)
		}
	}
	named := fmt.Sprintf("name eq '%s.*'", cmp.Or(cluster, "gompi-"))
	switch kind {
	case rental.Machine:
		labelled := fmt.Sprintf("labels.%s = %q", rental.ClusterTag, cluster)
		if cluster == "" {
			labelled = "labels." + rental.ClusterTag + ":*"
		}
		err = p.compute.Instances.AggregatedList(p.project).Filter(labelled).Pages(ctx, func(page *compute.InstanceAggregatedList) error {
			unreachable := page.Unreachables
			for name, zone := range page.Items {
				if zone.Warning != nil && zone.Warning.Code == "UNREACHABLE" {
					unreachable = append(unreachable, name)
				}
				for _, instance := range zone.Instances {
					add(machineOf(instance))
				}
			}
			return p.reached(unreachable)
		})
	case rental.Firewall:
		err = p.compute.Firewalls.List(p.project).Filter(named).Pages(ctx, func(page *compute.FirewallList) error {
			for _, rule := range page.Items {
				add(rental.Resource{ID: rule.Name, Tags: tagsIn(rule.Description), State: rental.Running})
			}
			return nil
		})
	case rental.Placement:
		err = p.compute.ResourcePolicies.AggregatedList(p.project).Filter(named).Pages(ctx, func(page *compute.ResourcePolicyAggregatedList) error {
			for _, region := range page.Items {
				for _, policy := range region.ResourcePolicies {
					add(rental.Resource{ID: policy.Name, Zone: path.Base(policy.Region), Tags: tagsIn(policy.Description), State: rental.Running})
				}
			}
			return nil
		})
	}
	return found, failed(fmt.Sprintf("listing %ss", kind), err)
}

// reached fails if a listing has left out a zone of this region. An outage elsewhere must not hold it up.
func (p *Provider) reached(unreachable []string) error {
	for _, zone := range unreachable {
		if inRegion, _ := path.Match(cmp.Or(p.region, "*")+"-*", path.Base(zone)); inRegion {
			return fmt.Errorf("%s does not answer", zone)
		}
	}
	return nil
}

func machineOf(instance *compute.Instance) rental.Resource {
	r := rental.Resource{ID: instance.Name, Zone: path.Base(instance.Zone), Tags: rental.ParseTags(instance.Labels), Type: path.Base(instance.MachineType)}
	switch instance.Status {
	case "PENDING", "PROVISIONING", "STAGING":
		r.State = rental.Starting
	case "RUNNING":
		r.State = rental.Running
	default: // even STOPPING and TERMINATED leave a machine that has to be deleted
		r.State = rental.Stopped
	}
	r.Started, _ = time.Parse(time.RFC3339, instance.CreationTimestamp) // zero is unknown
	for _, nic := range instance.NetworkInterfaces {
		for _, access := range nic.AccessConfigs {
			r.Address = cmp.Or(r.Address, access.NatIP)
		}
	}
	return r
}

// Remove implements rental.Provider.
func (p *Provider) Remove(ctx context.Context, r rental.Resource) (err error) {
	var op *compute.Operation
	switch id := uuid.NewString(); r.Kind {
	case rental.Machine:
		op, err = p.compute.Instances.Delete(p.project, r.Zone, r.ID).RequestId(id).Context(ctx).Do()
	case rental.Firewall:
		op, err = p.compute.Firewalls.Delete(p.project, r.ID).RequestId(id).Context(ctx).Do()
	case rental.Placement:
		op, err = p.compute.ResourcePolicies.Delete(p.project, r.Zone, r.ID).RequestId(id).Context(ctx).Do()
	}
	if err = p.await(ctx, op, err); hasStatus(err, http.StatusNotFound) {
		return nil
	}
	return failed("removing "+r.ID, err)
}
