package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// generateState returns an indented state of subnets, about 1 KB each.
func generateState(tb testing.TB, modules, count int) []byte {
	const instance = `{"index_key": %[1]d, "schema_version": 1, "attributes": {
		"arn": "arn:aws:ec2:eu-west-1:123456789012:subnet/subnet-%017[1]d", "id": "subnet-%017[1]d",
		"assign_ipv6_address_on_creation": false, "availability_zone": "eu-west-1a", "cidr_block": "10.0.1.0/24",
		"enable_dns64": false, "enable_lni_at_device_index": 0, "ipv6_cidr_block": "", "map_public_ip_on_launch": false,
		"owner_id": "123456789012", "tags": {"Name": "private-%[1]d"}, "tags_all": {"Name": "private-%[1]d"}, "timeouts": null,
		"vpc_id": "vpc-0123456789abcdef0"}, "sensitive_attributes": [], "dependencies": ["aws_vpc.main"]}`
	var instances, resources []string
	for i := range count {
		instances = append(instances, fmt.Sprintf(instance, i))
	}
	for i := range modules {
		resources = append(resources, fmt.Sprintf(`{"module": "module.net[\"n%d\"]", "mode": "managed", "type": "aws_subnet", "name": "a",
			"provider": "provider.aws", "instances": [%s]}`, i, strings.Join(instances, ",")))
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(formatState(resources...)), "", "  "); err != nil {
		tb.Fatal(err)
	}
	return indented.Bytes()
}

func BenchmarkParse(b *testing.B) {
	for _, size := range []struct{ modules, count int }{{1, 20_000}, {20_000, 1}, {5_000, 10}} {
		b.Run(fmt.Sprintf("%d modules of %d", size.modules, size.count), func(b *testing.B) {
			src := generateState(b, size.modules, size.count)
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				if _, err := Parse(src, "state"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkDecode10000(b *testing.B) {
	r := parse(b, string(generateState(b, 1, 10_000))).Resources()[0]
	block := findBundledBlock(b, addr.ParseProvider("aws"), r.Addr)
	for b.Loop() {
		for _, key := range r.Keys() {
			if _, err := r.Instance(key).Value(block); err != nil {
				b.Fatal(err)
			}
		}
	}
}
