package main

// gateOpens gives the release that switches each feature gate on by default.
// Real servers confirm it up to newestTested; later entries follow Kubernetes' source.
var gateOpens = map[string]int{
	"AdmissionWebhookMatchConditions": 28,
	"AuthorizeWithSelectors":          32,
	"CRDValidationRatcheting":         30,
	"CSIServiceAccountTokenSecrets":   35,
	"CSIStorageCapacity":              21,
	"ClusterTrustBundleProjection":    37,
	"ContainerRestartRules":           35,
	"CustomResourceFieldSelectors":    31,
	"DRAAdminAccess":                  34,
	"DRAConsumableCapacity":           36,
	"DRADeviceBindingConditions":      36,
	"DRADeviceTaints":                 36,
	"DRAExtendedResource":             36,
	"DRAPartitionableDevices":         36,
	"DRAPrioritizedList":              34,
	"DRAResourceClaimDeviceStatus":    33,
	"DynamicResourceAllocation":       34,
	"EnvFiles":                        35,
	"HPAConfigurableTolerance":        35,
	"HostnameOverride":                35,
	"ImageVolume":                     35,
	"InPlacePodVerticalScaling":       33,
	"JobManagedBy":                    32,
	"JobSuccessPolicy":                31,
	"MatchLabelKeysInPodAffinity":     31,
	"MaxUnavailableStatefulSet":       37,
	"MutableCSINodeAllocatableCount":  35,
	"PodCertificateRequest":           37,
	"PodLevelResources":               34,
	"PodLifecycleSleepAction":         30,
	"PodSchedulingReadiness":          27,
	"PreferSameTrafficDistribution":   34,
	"RecursiveReadOnlyMounts":         31,
	"SELinuxChangePolicy":             33,
	"SELinuxMountReadWriteOncePod":    28,
	"ServiceTrafficDistribution":      31,
	"SidecarContainers":               29,
	"SupplementalGroupsPolicy":        33,
	"UserNamespacesSupport":           33,
	"VolumeAttributesClass":           34,
	"VolumeLimitScaling":              37,
}

// gateStillClosed gives, for the gates that are not known to open, the last release in which each is known
// to be off. For 1.38 that means that its field is still described as alpha. That state is carried forward
// to later releases, as a doubt. Of gates in neither table, nothing is claimed.
var gateStillClosed = map[string]int{
	"AtomicWriteVolumeUserFields":                  37,
	"CSIControllerGetNodeInfo":                     38,
	"CgroupOptions":                                38,
	"ContainerStopSignals":                         37,
	"CoordinatedLeaderElection":                    37,
	"CrossNamespaceVolumeDataSource":               38,
	"DRADerivedAttributes":                         38,
	"DRADeviceCompatibilityGroups":                 37,
	"DRAExtendedResourceCapacity":                  38,
	"DRAListTypeAttributes":                        37,
	"DRANodeAllocatableResources":                  37,
	"DRAOptionalNodeOperations":                    37,
	"DRAPartitionableDevicesType":                  37,
	"EmptyDirVolumeMode":                           38,
	"EvictionRequestAPI":                           37,
	"GRPCContainerProbeTLS":                        37,
	"GenericWorkload":                              37,
	"H2CContainerProbe":                            37,
	"InPlacePodVerticalScalingSchedulerPreemption": 37,
	"PodFailurePolicyName":                         38,
	"SecurityProfileOCI":                           38,
	"VolumeBindMountOptions":                       38,
	"WorkloadWithJob":                              37,
}

// mistaggedGates gives the gate of fields whose featureGate tag is missing or wrong in some release.
// The keys leave out the API version.
var mistaggedGates = map[string]string{
	"apps.RollingUpdateStatefulSetStrategy.maxUnavailable": "MaxUnavailableStatefulSet",
	"authorization.ResourceAttributes.fieldSelector":       "AuthorizeWithSelectors",
	"authorization.ResourceAttributes.labelSelector":       "AuthorizeWithSelectors",
	"batch.JobSpec.managedBy":                              "JobManagedBy",
	"batch.JobSpec.successPolicy":                          "JobSuccessPolicy",
	"core.Lifecycle.stopSignal":                            "ContainerStopSignals",
	"core.PodAffinityTerm.matchLabelKeys":                  "MatchLabelKeysInPodAffinity",
	"core.PodAffinityTerm.mismatchLabelKeys":               "MatchLabelKeysInPodAffinity",
	"core.PodSpec.hostUsers":                               "UserNamespacesSupport",
	"core.VolumeProjection.podCertificate":                 "PodCertificateRequest",
	"discovery.EndpointHints.forNodes":                     "PreferSameTrafficDistribution",
}

// keptDespiteGate gives the last release whose server keeps a field, although its gate is off.
var keptDespiteGate = map[string]int{
	"core.PersistentVolumeSpec.volumeAttributesClassName": 30,
	"resource.DeviceConstraint.distinctAttribute":         34,
	"resource.DeviceSubRequest.tolerations":               34,
	"resource.ExactDeviceRequest.tolerations":             34,
}

// closedGate returns one of the gates that is off by default in the release, or "".
// One that was off when last seen, but may have opened since, ends in a question mark.
func closedGate(gates []string, minor int) (doubted string) {
	for _, gate := range gates {
		if minor < gateOpens[gate] || minor <= gateStillClosed[gate] {
			return gate
		}
		if gateStillClosed[gate] != 0 {
			doubted = gate + "?"
		}
	}
	return doubted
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
