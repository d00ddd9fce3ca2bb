// Package gcp rents machines from Google Compute Engine. A cluster is its instances, four firewall
// rules and perhaps a placement policy. Rules and policies take no labels, so their descriptions hold the tags.
package gcp
