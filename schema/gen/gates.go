package main

// gateOpens gives the release that switches each feature gate on by default.
// For a gate that is not listed, nothing is claimed either way.
var gateOpens = map[string]int{
	"AdmissionWebhookMatchConditions": 28,
	"CSIStorageCapacity":              21,
	"CustomResourceFieldSelectors":    31,
	"DynamicResourceAllocation":       34,
	"InPlacePodVerticalScaling":       33,
	"JobSuccessPolicy":                31,
	"PodLevelResources":               34,
	"PodLifecycleSleepAction":         30,
	"PodSchedulingReadiness":          27,
	"SidecarContainers":               29,
	"VolumeAttributesClass":           34,
}

// untaggedGates lists gated fields that lack a featureGate tag in some release.
var untaggedGates = map[string][]string{
	"batch.JobSpec.successPolicy": {"JobSuccessPolicy"},
}

// closedGate returns one of the gates that is known to be off by default in the release, or "".
func closedGate(gates []string, minor int) string {
	for _, gate := range gates {
		if minor < gateOpens[gate] {
			return gate
		}
	}
	return ""
}

// gatesOpen reports whether all the gates are known to be on by default in the release.
func gatesOpen(gates []string, minor int) bool {
	for _, gate := range gates {
		if opens, known := gateOpens[gate]; !known || minor < opens {
			return false
		}
	}
	return true
}
