package pod

import (
	"math"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxProfilePath = 4095

func checkIDs(p *rules.Pass, context *syntax.Node) {
	for _, field := range [...]string{"runAsUser", "runAsGroup", "fsGroup"} {
		expect.Between(p, context.Get(field), 0, math.MaxInt32)
	}
	for group := range expect.Items(context, "supplementalGroups") {
		expect.Between(p, group, 0, math.MaxInt32)
	}
}

func checkPodSecurity(p *rules.Pass, context *syntax.Node) {
	checkIDs(p, context)
	expect.NotBlank(p, context, "fsGroupChangePolicy", "supplementalGroupsPolicy", "seLinuxChangePolicy")
	relabel := context.Get("seLinuxChangePolicy")
	expect.OneOf(p, relabel, "Recursive", "MountOption")
	if relabel.Equals("MountOption") && p.Release < seLinuxMountOption {
		p.Report(rules.InvalidEnum, relabel, "MountOption needs Kubernetes %s, or the SELinuxMount feature gate; use Recursive",
			seLinuxMountOption)
	}
	expect.Unique(p, "name", context.Get("sysctls"))
	for sysctl := range expect.Items(context, "sysctls") {
		expect.Required(p, sysctl, "name")
		name := sysctl.Get("name")
		expect.Valid(p, expect.InvalidName, name, sysctlProblem)
		if text, _ := name.Str(); text != "" {
			if shared := context.Container().Get(hostFieldOf(text)); shared.True() {
				p.Report(securityConflict, name, "sysctl %s would change the node itself, since the pod has %s: true",
					name.Show(), p.Name(shared)).
					See(shared, "the node's namespace is shared here")
			}
		}
	}
}

func sysctlProblem(name string) string {
	for part := range strings.SplitSeq(strings.ReplaceAll(name, "/", "."), ".") {
		if expect.DNSSubdomainProblem(strings.ReplaceAll(part, "_", "-")) != "" {
			return `must be lowercase words joined by "." or "/", as in net.core.somaxconn`
		}
	}
	return expect.TooLong(name, expect.MaxSubdomain)
}

// hostFieldOf returns the field that shares the namespace of a sysctl with the node, or "".
func hostFieldOf(sysctl string) string {
	// The first separator is the real one; the other kind belongs to a word.
	if at := strings.IndexAny(sysctl, "./"); at >= 0 && sysctl[at] == '/' {
		sysctl = strings.NewReplacer("/", ".", ".", "/").Replace(sysctl)
	}
	switch sysctl {
	case "kernel.sem", "kernel.shm", "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced",
		"kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni":
		return "hostIPC"
	}
	if strings.HasPrefix(sysctl, "fs.mqueue.") {
		return "hostIPC"
	}
	if strings.HasPrefix(sysctl, "net.") {
		return "hostNetwork"
	}
	return ""
}

func checkContainerSecurity(p *rules.Pass, context *syntax.Node) {
	checkIDs(p, context)
	if p.Release >= procMounts {
		expect.NotBlank(p, context, "procMount")
		if mount := context.Get("procMount"); mount.Equals("Unmasked") {
			if users := specOf(context).Get("hostUsers"); users.Absent() || users.True() {
				p.Report(securityConflict, mount, "an Unmasked /proc needs hostUsers: false on the pod")
			}
		}
	}
	escalation := context.Get("allowPrivilegeEscalation")
	if !escalation.False() {
		return
	}
	if privileged := context.Get("privileged"); privileged.True() {
		p.Report(securityConflict, escalation, "a privileged container can always escalate, so %s cannot be false", p.Name(escalation)).
			See(privileged, "privileged is set here")
		return
	}
	for capability := range expect.Items(context.Get("capabilities"), "add") {
		// The server does not notice SYS_ADMIN without its prefix.
		if capability.Equals("CAP_SYS_ADMIN") {
			p.Report(securityConflict, escalation, "CAP_SYS_ADMIN can always escalate, so %s cannot be false", p.Name(escalation)).
				See(capability, "added here")
			return
		}
	}
}

// checkProfile requires a localhostProfile exactly when the type is Localhost.
func checkProfile(p *rules.Pass, profile *syntax.Node) {
	expect.Required(p, profile, "type")
	switch kind, file := profile.Get("type"), profile.Get("localhostProfile"); {
	case !kind.Filled():
	case !kind.Equals("Localhost"):
		expect.Unset(p, expect.ForbiddenField, file, "unless type is Localhost")
	case file.Absent():
		p.Missing(profile, "localhostProfile", "a profile of type Localhost needs %q", p.Spell(profile, "localhostProfile"))
	}
}

func checkSeccomp(p *rules.Pass, profile *syntax.Node) {
	checkProfile(p, profile)
	if profile.Get("type").Equals("Localhost") {
		checkRelative(p, profile.Get("localhostProfile"), relativeProblem)
	}
}

func checkAppArmor(p *rules.Pass, profile *syntax.Node) {
	checkProfile(p, profile)
	if profile.Get("type").Equals("Localhost") {
		expect.Required(p, profile, "localhostProfile")
		expect.Valid(p, rules.InvalidValue, profile.Get("localhostProfile"), func(name string) string {
			if strings.TrimSpace(name) != name {
				return "cannot have white space around it"
			}
			return expect.TooLong(name, maxProfilePath)
		})
	}
}

func checkHostNamespaces(p *rules.Pass, spec *syntax.Node) {
	if shared := spec.Get("shareProcessNamespace"); shared.True() && spec.Get("hostPID").True() {
		p.Report(securityConflict, shared, "%s cannot be combined with hostPID, which already shares the node's processes", p.Name(shared)).
			See(spec.Get("hostPID"), "hostPID is set here").Suggest("Remove "+p.Name(shared), shared.Remove())
	}
	users := spec.Get("hostUsers")
	if !users.False() {
		return
	}
	for _, field := range [...]string{"hostNetwork", "hostPID", "hostIPC"} {
		shared := spec.Get(field)
		refuse := func() {
			p.Report(securityConflict, shared, "%s cannot be combined with hostUsers: false", p.Name(shared)).
				See(users, "hostUsers is set here")
		}
		if shared.True() && field == "hostNetwork" {
			expect.WhileGated(p, refuse)
		} else if shared.True() {
			refuse()
		}
	}
	if p.Release >= noDevicesForUsers {
		for container := range containers(spec) {
			expect.Forbidden(p, container.Get("volumeDevices"), "with hostUsers: false")
		}
	}
}
