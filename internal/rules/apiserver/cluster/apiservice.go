package cluster

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkAPIService(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	spec := object.Get("spec")
	expect.Required(p, spec, "version", "groupPriorityMinimum", "versionPriority")
	if version := spec.Get("version"); version.Scalar() && version.Text != "v1" {
		expect.Required(p, spec, "group")
	}
	expect.DNSSubdomain(p, spec.Get("group"))
	expect.DNS1035Label(p, spec.Get("version"))
	expect.Between(p, spec.Get("groupPriorityMinimum"), 1, 20000)
	expect.Between(p, spec.Get("versionPriority"), 1, 1000)
	group, hasGroup := spec.Get("group").StrOr("")
	version, hasVersion := spec.Get("version").Str()
	hasGroup = hasGroup && (group != "" || version == "v1")
	if name, wanted := object.At("metadata", "name"), version+"."+group; hasGroup && hasVersion && name.Filled() && name.Text != wanted {
		edits := name.Set(wanted)
		p.Report(expect.InvalidName, name, "an APIService is named for its version and group, so this one must be %s",
			syntax.Quote(wanted)).
			Suggest("Change to "+wanted, edits)
	}
	prefix := object.At("metadata", "generateName")
	if hasGroup && hasVersion && (!prefix.Equals(version+"."+group) || object.At("metadata", "name").Empty()) {
		expect.Forbidden(p, prefix, "on an APIService, which is named for its version and group")
	}
	service, insecure := spec.Get("service"), spec.Get("insecureSkipTLSVerify")
	expect.Required(p, service, "name", "namespace")
	expect.PortNumber(p, service.Get("port"))
	switch {
	case service.Absent():
		expect.Forbidden(p, spec.Get("caBundle"), "without a service")
		if insecure.True() {
			expect.Forbidden(p, insecure, "without a service")
		}
	case insecure.True():
		expect.AtMostOne(p, spec, "insecureSkipTLSVerify", "caBundle")
	}
}
