// Package ec2 rents machines from Amazon EC2. A cluster is its instances, a security
// group and perhaps a placement group, both of which have the cluster's name.
package ec2
