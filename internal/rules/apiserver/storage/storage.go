// Package storage holds the API server's rules for volumes, claims, storage
// classes and CSI. The volume sources that pods share are checked with pods.
//
// It knows nothing of what a provisioner or driver supports.
package storage

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	accessModeConflict = expect.ErrorRule("access-mode-conflict")
	invalidDataSource  = expect.ErrorRule("invalid-data-source")
)

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{accessModeConflict, invalidDataSource},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "/PersistentVolumeClaim", Run: checkClaim},
		{Type: "core/v1.PersistentVolumeClaimSpec", Run: checkClaimSpec},
		{Kind: "/PersistentVolume", Run: checkVolume},
		{Type: "core/v1.PersistentVolumeSpec", Run: checkVolumeSpec},
		{Type: "core/v1.CSIPersistentVolumeSource", Run: checkCSISource},
		{Type: "core/v1.ISCSIPersistentVolumeSource", Run: checkISCSISource},
		{Kind: "storage.k8s.io/StorageClass", Run: checkStorageClass},
		{Type: "core/v1.TopologySelectorLabelRequirement", Run: checkTopologyRequirement},
		{Kind: "storage.k8s.io/VolumeAttributesClass", Run: checkAttributesClass},
		{Type: "storage/v1.CSIDriverSpec", Run: checkDriver},
		{Type: "storage/v1.CSINodeSpec", Run: checkNodeDrivers},
		{Kind: "storage.k8s.io/CSIStorageCapacity", Run: checkCapacity},
		{Kind: "storage.k8s.io/VolumeAttachment", Run: checkAttachment},
	},
}
