// Package devices holds the API server's rules for dynamic resource allocation:
// device classes, claims and slices.
//
// It knows nothing of the devices that a cluster has.
package devices

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var undefinedRequest = expect.ErrorRule("undefined-device-request")

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{undefinedRequest},
	Pages: pages,
	Checks: []rules.Check{
		{Type: "resource/v1.DeviceClassSpec", Run: checkClass},
		{Type: "resource/v1.DeviceClaim", Late: true, Run: checkClaim},
		{Type: "resource/v1.DeviceRequest", Run: checkRequest},
		{Type: "resource/v1.ExactDeviceRequest", Run: checkRequestedDevices},
		{Type: "resource/v1.DeviceSubRequest", Run: checkRequestedDevices},
		{Type: "resource/*.DeviceSelector", Run: checkSelector},
		{Type: "resource/*.OpaqueDeviceConfiguration", Run: checkOpaque},
		{Type: "resource/*.DeviceToleration", Run: checkToleration},
		{Type: "resource/*.DeviceTaint", Run: checkTaint},
		{Type: "resource/v1.DeviceTaintSelector", Run: checkTaintSelector},
		{Kind: "resource.k8s.io/ResourceSlice", Run: checkSlice},
		{Type: "resource/v1.Device", Run: checkDevice},
	},
}
