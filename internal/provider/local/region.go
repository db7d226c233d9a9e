package local

import (
	"slices"
	"strings"
)

// partition is a group of AWS regions with names and endpoints of its own.
type partition struct {
	name, dnsSuffix string
	// ownPrincipals are the services whose principal ends in dnsSuffix rather than in amazonaws.com.
	ownPrincipals []string
}

// findPartition matches the prefix of region, so that it also handles future regions.
func findPartition(region string) partition {
	switch in := func(prefix string) bool { return strings.HasPrefix(region, prefix) }; {
	case in("cn-"):
		return partition{"aws-cn", "amazonaws.com.cn", []string{"codedeploy", "ec2", "elasticmapreduce", "logs", "s3"}}
	case in("us-gov-"):
		return partition{"aws-us-gov", "amazonaws.com", nil}
	case in("us-iso-"):
		return partition{"aws-iso", "c2s.ic.gov", []string{"cloudhsm", "config", "logs", "workspaces"}}
	case in("us-isob-"):
		return partition{"aws-iso-b", "sc2s.sgov.gov", []string{"dms", "logs"}}
	case in("eu-isoe-"):
		return partition{"aws-iso-e", "cloud.adc-e.uk", nil}
	case in("us-isof-"):
		return partition{"aws-iso-f", "csp.hci.ic.gov", nil}
	case in("eusc-"):
		return partition{"aws-eusc", "amazonaws.eu", nil}
	default:
		return partition{"aws", "amazonaws.com", nil}
	}
}

// regionDescriptions holds the regions of the newest recorded release.
func regionDescriptions() map[string]string {
	return map[string]string{
		"af-south-1":      "Africa (Cape Town)",
		"ap-east-1":       "Asia Pacific (Hong Kong)",
		"ap-east-2":       "Asia Pacific (Taipei)",
		"ap-northeast-1":  "Asia Pacific (Tokyo)",
		"ap-northeast-2":  "Asia Pacific (Seoul)",
		"ap-northeast-3":  "Asia Pacific (Osaka)",
		"ap-south-1":      "Asia Pacific (Mumbai)",
		"ap-south-2":      "Asia Pacific (Hyderabad)",
		"ap-southeast-1":  "Asia Pacific (Singapore)",
		"ap-southeast-2":  "Asia Pacific (Sydney)",
		"ap-southeast-3":  "Asia Pacific (Jakarta)",
		"ap-southeast-4":  "Asia Pacific (Melbourne)",
		"ap-southeast-5":  "Asia Pacific (Malaysia)",
		"ap-southeast-6":  "Asia Pacific (New Zealand)",
		"ap-southeast-7":  "Asia Pacific (Thailand)",
		"ca-central-1":    "Canada (Central)",
		"ca-west-1":       "Canada West (Calgary)",
		"cn-north-1":      "China (Beijing)",
		"cn-northwest-1":  "China (Ningxia)",
		"eu-central-1":    "Europe (Frankfurt)",
		"eu-central-2":    "Europe (Zurich)",
		"eu-isoe-west-1":  "EU ISOE West",
		"eu-north-1":      "Europe (Stockholm)",
		"eu-south-1":      "Europe (Milan)",
		"eu-south-2":      "Europe (Spain)",
		"eu-west-1":       "Europe (Ireland)",
		"eu-west-2":       "Europe (London)",
		"eu-west-3":       "Europe (Paris)",
		"eusc-de-east-1":  "AWS European Sovereign Cloud (Germany)",
		"il-central-1":    "Israel (Tel Aviv)",
		"me-central-1":    "Middle East (UAE)",
		"me-south-1":      "Middle East (Bahrain)",
		"mx-central-1":    "Mexico (Central)",
		"sa-east-1":       "South America (Sao Paulo)",
		"us-east-1":       "US East (N. Virginia)",
		"us-east-2":       "US East (Ohio)",
		"us-gov-east-1":   "AWS GovCloud (US-East)",
		"us-gov-west-1":   "AWS GovCloud (US-West)",
		"us-iso-east-1":   "US ISO East",
		"us-iso-west-1":   "US ISO WEST",
		"us-isob-east-1":  "US ISOB East (Ohio)",
		"us-isob-west-1":  "US ISOB West",
		"us-isof-east-1":  "US ISOF EAST",
		"us-isof-south-1": "US ISOF SOUTH",
		"us-west-1":       "US West (N. California)",
		"us-west-2":       "US West (Oregon)",
	}
}

// isRecentRegion reports whether releases before 5 lack the region, and some later ones too.
func isRecentRegion(region string) bool {
	return slices.Contains([]string{
		"ap-east-2", "ap-southeast-5", "ap-southeast-6", "ap-southeast-7", "ca-west-1", "eu-isoe-west-1", "eusc-de-east-1",
		"il-central-1", "mx-central-1", "us-isob-west-1", "us-isof-east-1", "us-isof-south-1",
	}, region)
}
