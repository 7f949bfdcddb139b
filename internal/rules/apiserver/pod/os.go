package pod

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of Windows accounts.
const (
	maxCredentialSpec = 64 << 10
	maxUserName       = 104
	maxDomain         = 255
	maxNetBIOSName    = 15
)

// linuxSecurity lists the fields of pod and container security contexts that Windows lacks.
var linuxSecurity = []string{
	"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged", "procMount",
	"readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions", "seccompProfile",
	"supplementalGroups", "supplementalGroupsPolicy",
}

func checkOSName(p *rules.Pass, os *syntax.Node) {
	expect.Required(p, os, "name")
	expect.OneOf(p, os.Get("name"), "linux", "windows")
}

func checkOS(p *rules.Pass, spec *syntax.Node) {
	os, _ := spec.At("os", "name").Str()
	var foreign []string
	switch os {
	case "linux":
		foreign = []string{"windowsOptions"}
	case "windows":
		foreign = linuxSecurity
	default:
		return
	}
	why := "in a pod whose os is " + os
	for _, field := range foreign {
		expect.Unset(p, osMismatch, spec.At("securityContext", field), why)
		for container := range containers(spec) {
			expect.Unset(p, osMismatch, container.At("securityContext", field), why)
		}
	}
	if os == "linux" {
		return
	}
	for _, field := range [...]string{"hostUsers", "shareProcessNamespace", "resources"} {
		expect.Unset(p, osMismatch, spec.Get(field), why)
	}
	for _, node := range [...]*syntax.Node{spec.Get("hostPID"), spec.Get("hostIPC"), spec.At("securityContext", "sysctls")} {
		if node.Filled() && !node.False() {
			expect.Unset(p, osMismatch, node, why)
		}
	}
}

func checkWindowsOptions(p *rules.Pass, options *syntax.Node) {
	expect.NotBlank(p, options, "gmsaCredentialSpecName", "gmsaCredentialSpec", "runAsUserName")
	expect.DNSSubdomain(p, options.Get("gmsaCredentialSpecName"))
	expect.AtMostBytes(p, options.Get("gmsaCredentialSpec"), maxCredentialSpec)
	expect.Valid(p, expect.InvalidName, options.Get("runAsUserName"), accountProblem)
}

// accountProblem validates user or DOMAIN\user.
func accountProblem(account string) string {
	domain, user, qualified := strings.Cut(account, `\`)
	if !qualified {
		user = account
	}
	switch {
	case strings.ContainsFunc(account, func(r rune) bool { return r < ' ' || r == 0x7f }):
		return "cannot hold control characters"
	case qualified && !isWindowsDomain(domain):
		return "must start with a NetBIOS or DNS domain before the backslash"
	case strings.Trim(user, ". ") == "":
		return "needs a user name that is more than dots and spaces"
	case strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`):
		return `cannot have any of "/\:;|=,+*?<>@[] in its user name`
	case len(user) > maxUserName:
		return "has a user name that " + expect.TooLong(user, maxUserName)
	}
	return ""
}

func isWindowsDomain(domain string) bool {
	length := len([]rune(domain))
	if length > 0 && length <= maxNetBIOSName && domain[0] != '.' && !strings.ContainsAny(domain, `/:*?"<>|`) {
		return true
	}
	for label := range strings.SplitSeq(strings.ToLower(domain), ".") {
		if expect.DNSLabelProblem(label) != "" {
			return false
		}
	}
	return len(domain) <= maxDomain
}

// checkHostProcess requires that a pod runs on a Windows node wholly or not at all, and then on its network.
func checkHostProcess(p *rules.Pass, spec *syntax.Node) {
	inherited := spec.At("securityContext", "windowsOptions", "hostProcess")
	var onHost, isolated *syntax.Node
	for container := range containers(spec) {
		own := container.At("securityContext", "windowsOptions", "hostProcess")
		if own.True() && inherited.False() || own.False() && inherited.True() {
			p.Report(securityConflict, own, "hostProcess must be the same for a container as for its pod").
				See(inherited, "the pod's setting")
			return
		}
		if own.Absent() {
			own = inherited
		}
		if own.True() {
			onHost = own
		} else if own.NotTrue() {
			isolated = container
		}
	}
	switch {
	case onHost == nil:
	case isolated != nil:
		p.Report(securityConflict, onHost, "if one container is a hostProcess, all in the pod must be").See(isolated, "this one is not")
	case spec.Get("hostNetwork").NotTrue():
		p.Report(securityConflict, onHost, "hostProcess needs hostNetwork: true on the pod")
	}
}
