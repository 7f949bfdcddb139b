package pod

import "pulumi-k8s-lsp/internal/schema"

// CheckedStatefulSetPods is the release from which the server validates the spec of a StatefulSet's pods.
const CheckedStatefulSetPods schema.Release = 34

// The releases in which a default server starts to validate a pod differently.
const (
	sleepHooks            schema.Release = 30
	localTokenPaths       schema.Release = 30
	appArmorFields        schema.Release = 30
	relaxedEnvNames       schema.Release = 32
	relaxedSearchDomains  schema.Release = 33
	zeroSleep             schema.Release = 33
	procMounts            schema.Release = 33
	strictNodeValues      schema.Release = 33
	mergedSpreadKeys      schema.Release = 34
	noDevicesForUsers     schema.Release = 34
	droppedRestartPolicy  schema.Release = 34
	containerRestartRules schema.Release = 35
	envFiles              schema.Release = 35
	imageVolumes          schema.Release = 35
	restartAllContainers  schema.Release = 36
	seLinuxMountOption    schema.Release = 37
)
