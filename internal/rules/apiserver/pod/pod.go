// Package pod holds the API server's rules for pods, which run wherever a pod
// template appears. It exports the checks that other kinds share.
//
// It knows nothing of the workloads that hold the templates, except where a
// StatefulSet's claims stand in for volumes.
package pod

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

// The mistakes that the server refuses.
var (
	UndeclaredName       = expect.ErrorRule("undeclared-name")
	InvalidRestartPolicy = expect.ErrorRule("invalid-restart-policy")
	mountWithoutVolume   = expect.ErrorRule("mount-without-volume")
	invalidMount         = expect.ErrorRule("invalid-mount")
	invalidPath          = expect.ErrorRule("invalid-path")
	invalidFileMode      = expect.ErrorRule("invalid-file-mode")
	invalidFieldRef      = expect.ErrorRule("invalid-field-ref")
	invalidResource      = expect.ErrorRule("invalid-resource")
	requestAboveLimit    = expect.ErrorRule("request-above-limit")
	hostPortConflict     = expect.ErrorRule("host-port-conflict")
	securityConflict     = expect.ErrorRule("security-conflict")
	osMismatch           = expect.ErrorRule("os-mismatch")
	invalidToleration    = expect.ErrorRule("invalid-toleration")
)

// The mistakes that the server accepts.
var (
	millibyteMemory      = expect.WarningRule("millibyte-memory")
	FractionalBytes      = expect.WarningRule("fractional-bytes")
	cpuInBytes           = expect.WarningRule("cpu-in-bytes")
	decimalFileMode      = expect.WarningRule("decimal-file-mode")
	duplicateEnv         = expect.WarningRule("duplicate-env")
	duplicatePort        = expect.WarningRule("duplicate-port")
	overlappingPaths     = expect.WarningRule("overlapping-paths")
	deprecatedNodeLabel  = expect.WarningRule("deprecated-node-label")
	deprecatedAnnotation = expect.WarningRule("deprecated-pod-annotation")
	DeprecatedVolume     = expect.WarningRule("deprecated-volume")
	ineffectiveSetting   = expect.WarningRule("ineffective-setting")
)

//go:embed pages
var pages embed.FS

// Set holds the rules for pods.
var Set = rules.Set{
	Rules: []*rules.Rule{
		UndeclaredName, InvalidRestartPolicy, mountWithoutVolume, invalidMount, invalidPath, invalidFileMode, invalidFieldRef,
		invalidResource, requestAboveLimit, hostPortConflict, securityConflict, osMismatch, invalidToleration,
		millibyteMemory, FractionalBytes, cpuInBytes, decimalFileMode, duplicateEnv, duplicatePort, overlappingPaths,
		deprecatedNodeLabel, deprecatedAnnotation, DeprecatedVolume, ineffectiveSetting,
	},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "/Pod", Run: checkPod},
		{Type: "core/v1.PodTemplateSpec", Run: checkTemplate, Late: true},
		{Type: "core/v1.PodSpec", Run: checkSpec, Late: true},
		{Type: "core/v1.PodDNSConfig", Run: checkDNSConfig},
		{Type: "core/v1.PodDNSConfigOption", Run: needs("name")},
		{Type: "core/v1.HostAlias", Run: checkHostAlias},
		{Type: "core/v1.PodOS", Run: checkOSName},
		{Type: "core/v1.PodReadinessGate", Run: needsQualified("conditionType")},
		{Type: "core/v1.PodSchedulingGate", Run: needsQualified("name")},
		{Type: "core/v1.PodResourceClaim", Run: checkPodClaim},

		{Type: "core/v1.Container", Run: checkContainer, Late: true},
		{Type: "core/v1.ContainerPort", Run: checkPort},
		{Type: "core/v1.ContainerResizePolicy", Run: checkResizePolicy},
		{Type: "core/v1.ContainerRestartRule", Run: checkRestartRule},
		{Type: "core/v1.ResourceRequirements", Run: checkResources},
		{Type: "core/v1.VolumeMount", Run: checkMount},
		{Type: "core/v1.VolumeDevice", Run: checkDevice},

		{Type: "core/v1.EnvVar", Run: checkEnvVar},
		{Type: "core/v1.EnvVarSource", Run: checkEnvSource},
		{Type: "core/v1.EnvFromSource", Run: checkEnvFrom},
		{Type: "core/v1.ConfigMapKeySelector", Run: checkKeySelector},
		{Type: "core/v1.SecretKeySelector", Run: checkKeySelector},
		{Type: "core/v1.FileKeySelector", Run: checkFileKey},
		{Type: "core/v1.ObjectFieldSelector", Run: checkFieldRef},
		{Type: "core/v1.ResourceFieldSelector", Run: checkResourceFieldRef},

		{Type: "core/v1.Probe", Run: checkProbe},
		{Type: "core/v1.LifecycleHandler", Run: checkHook},
		{Type: "core/v1.ExecAction", Run: needs("command")},
		{Type: "core/v1.HTTPGetAction", Run: checkTarget},
		{Type: "core/v1.TCPSocketAction", Run: checkTarget},
		{Type: "core/v1.GRPCAction", Run: checkTarget},
		{Type: "core/v1.HTTPHeader", Run: checkHeader},

		{Type: "core/v1.PodSecurityContext", Run: checkPodSecurity},
		{Type: "core/v1.SecurityContext", Run: checkContainerSecurity},
		{Type: "core/v1.SeccompProfile", Run: checkSeccomp},
		{Type: "core/v1.AppArmorProfile", Run: checkAppArmor},
		{Type: "core/v1.WindowsSecurityContextOptions", Run: checkWindowsOptions},

		{Type: "core/v1.Toleration", Run: checkToleration},
		{Type: "core/v1.NodeSelector", Run: needs("nodeSelectorTerms")},
		{Type: "core/v1.NodeSelectorRequirement", Run: checkNodeRequirement},
		{Type: "core/v1.PreferredSchedulingTerm", Run: checkWeight},
		{Type: "core/v1.WeightedPodAffinityTerm", Run: checkWeight},
		{Type: "core/v1.WeightedPodAffinityTerm", Run: needs("podAffinityTerm")},
		{Type: "core/v1.PodAffinityTerm", Run: checkAffinityTerm, Late: true},
		{Type: "core/v1.TopologySpreadConstraint", Run: checkSpread, Late: true},

		{Type: "core/v1.Volume", Run: checkVolume},
		{Type: "core/v1.EmptyDirVolumeSource", Run: checkEmptyDir},
		{Type: "core/v1.HostPathVolumeSource", Run: checkHostPath},
		{Type: "core/v1.PersistentVolumeClaimVolumeSource", Run: needs("claimName")},
		{Type: "core/v1.EphemeralVolumeSource", Run: needs("volumeClaimTemplate")},
		{Type: "core/v1.PersistentVolumeClaimTemplate", Run: needs("spec")},
		{Type: "core/v1.CSIVolumeSource", Run: checkCSI},
		{Type: "core/v1.NFSVolumeSource", Run: checkNFS},
		{Type: "core/v1.ImageVolumeSource", Run: checkImageVolume},

		{Type: "core/v1.ConfigMapVolumeSource", Run: needs("name")},
		{Type: "core/v1.ConfigMapVolumeSource", Run: checkFiles, Late: true},
		{Type: "core/v1.SecretVolumeSource", Run: needs("secretName")},
		{Type: "core/v1.SecretVolumeSource", Run: checkFiles, Late: true},
		{Type: "core/v1.DownwardAPIVolumeSource", Run: checkFiles, Late: true},
		{Type: "core/v1.KeyToPath", Run: needs("key")},
		{Type: "core/v1.KeyToPath", Run: checkFile},
		{Type: "core/v1.DownwardAPIVolumeFile", Run: checkDownwardFile},
		{Type: "core/v1.ProjectedVolumeSource", Run: checkProjected, Late: true},
		{Type: "core/v1.VolumeProjection", Run: checkProjection},
		{Type: "core/v1.ConfigMapProjection", Run: needs("name")},
		{Type: "core/v1.SecretProjection", Run: needs("name")},
		{Type: "core/v1.ServiceAccountTokenProjection", Run: checkToken},
		{Type: "core/v1.ClusterTrustBundleProjection", Run: checkTrustBundle},
		{Type: "core/v1.PodCertificateProjection", Run: checkCertificate},

		{Type: "core/v1.AWSElasticBlockStoreVolumeSource", Run: needsDisk("volumeID")},
		{Type: "core/v1.GCEPersistentDiskVolumeSource", Run: needsDisk("pdName")},
		{Type: "core/v1.AzureDiskVolumeSource", Run: checkAzureDisk},
		{Type: "core/v1.AzureFileVolumeSource", Run: needs("secretName", "shareName")},
		{Type: "core/v1.CephFSVolumeSource", Run: needs("monitors")},
		{Type: "core/v1.CinderVolumeSource", Run: checkCinder},
		{Type: "core/v1.FCVolumeSource", Run: checkFibreChannel},
		{Type: "core/v1.FlexVolumeSource", Run: CheckFlexVolume},
		{Type: "core/v1.FlockerVolumeSource", Run: checkFlocker},
		{Type: "core/v1.GitRepoVolumeSource", Run: checkGitRepo},
		{Type: "core/v1.GlusterfsVolumeSource", Run: needs("endpoints", "path")},
		{Type: "core/v1.ISCSIVolumeSource", Run: CheckISCSI},
		{Type: "core/v1.PhotonPersistentDiskVolumeSource", Run: needs("pdID")},
		{Type: "core/v1.PortworxVolumeSource", Run: needs("volumeID")},
		{Type: "core/v1.QuobyteVolumeSource", Run: checkQuobyte},
		{Type: "core/v1.RBDVolumeSource", Run: needs("monitors", "image")},
		{Type: "core/v1.ScaleIOVolumeSource", Run: needs("gateway", "system", "volumeName")},
		{Type: "core/v1.StorageOSVolumeSource", Run: checkStorageOS},
		{Type: "core/v1.VsphereVirtualDiskVolumeSource", Run: needs("volumePath")},
	},
}
