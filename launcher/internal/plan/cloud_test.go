package plan

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestCloudKeys(t *testing.T) {
	job, err := ParseJobText([]byte("\ufefffacets:\r\n- name: a\r\n  Cloud: {Provider: AWS, region: US-East-1, max-price: $1.50, spot: yes, disk: 100GiB,\r\n" +
		"    setup: init.sh, ssh_from: [192.0.2.7/24, 198.51.100.1], replacements: 0}\r\n"))
	want := &Cloud{
		Provider: "ec2", Region: "us-east-1", MaxPrice: 1.5, Spot: true, Disk: 100 << 30, SetupFile: "init.sh", Port: 7401, TimeLimit: 4 * time.Hour,
		SSHFrom: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("198.51.100.1/32")},
	}
	if err != nil || !reflect.DeepEqual(job.Facets[0].Cloud, want) {
		t.Fatalf("got %+v, %v", job, err)
	}
}

func TestCloudMistakes(t *testing.T) {
	for keys, want := range map[string]string{
		"cloud: {region: us-east-1}":                         "needs a provider",
		"cloud: {provider: azure}":                           "not ec2 or gcp",
		"cloud: {provider: gcp}":                             "needs a region",
		"cloud: {provider: ec2, region: 'a/../b'}":           "not a name",
		"cloud: {provider: ec2, time_limit: 4}":              "from 5m",
		"cloud: {provider: ec2, max_price: '1,50'}":          "not a price",
		"cloud: {provider: ec2, max_price: NaN}":             "not a price",
		"cloud: {provider: ec2, ssh_from: []}":               "no network",
		"cloud: {provider: ec2, ssh_from: '::1'}":            "not an IPv4",
		"cloud: {provider: ec2, port: 22}":                   "from 1024",
		"cloud: {provider: ec2}, hosts: a":                   "can have no hosts",
		"cloud: {provider: ec2}, listen: 'a:1'":              "can have no listen",
		"cloud: {provider: ec2}, require: {nodes: 40000}":    "at most 4096",
		"cloud: {provider: ec2, endpoint: 'http://example'}": "unknown key",
	} {
		if _, err := ParseJobText([]byte("facets: [{name: a, " + keys + "}]")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
