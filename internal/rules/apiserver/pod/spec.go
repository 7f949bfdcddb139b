package pod

import (
	"math"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxHostname is the kernel's limit.
const maxHostname = 64

func checkTemplate(p *rules.Pass, template *syntax.Node) {
	expect.Required(p, template, "spec")
	checkAnnotations(p, template)
}

func checkPod(p *rules.Pass, pod *syntax.Node) {
	checkTemplate(p, pod)
	spec := pod.Get("spec")
	if spec.Get("schedulingGates").Filled() {
		expect.Forbidden(p, spec.Get("nodeName"), "while the pod has schedulingGates")
	}
	if spec.Get("priorityClassName").Empty() {
		warnOfOwnPriority(p, spec)
	}
	if spec.Get("runtimeClassName").Absent() {
		expect.Forbidden(p, spec.Get("overhead"), "without runtimeClassName; Kubernetes copies it from the RuntimeClass")
	}
}

// warnOfOwnPriority only warns, since the cluster may have a default class that agrees.
func warnOfOwnPriority(p *rules.Pass, spec *syntax.Node) {
	at := spec.Get("priority")
	if priority, _ := at.Int(); priority == 0 {
		at = spec.Get("preemptionPolicy")
		if !at.Equals("Never") {
			return
		}
	}
	p.ReportKey(expect.ForbiddenField, at, "%s comes from a PriorityClass, and Kubernetes refuses another value; use priorityClassName",
		p.Name(at)).
		As(rules.Warning)
}

func checkSpec(p *rules.Pass, spec *syntax.Node) {
	expect.Required(p, spec, "containers")
	expect.Unique(p, "name", spec.Get("containers"), spec.Get("initContainers"))
	expect.Forbidden(p, spec.Get("ephemeralContainers"), "in a manifest; add them to a running pod with kubectl debug")
	expect.Between(p, spec.Get("activeDeadlineSeconds"), 1, math.MaxInt32)
	expect.NotBlank(p, spec, "preemptionPolicy", "runtimeClassName", "hostnameOverride")
	expect.Unique(p, "name", spec.Get("schedulingGates"))
	expect.Unique(p, "name", spec.Get("resourceClaims"))
	checkNames(p, spec)
	checkDNSPolicy(p, spec)
	CheckNodeLabels(p, spec.Get("nodeSelector"))
	checkSpreadsDiffer(p, spec.Get("topologySpreadConstraints"))
	checkVolumeUse(p, spec)
	checkVolumesDiffer(p, spec.Get("volumes"))
	checkClaimUse(p, spec)
	checkPorts(p, spec)
	CheckOverhead(p, spec.Get("overhead"))
	checkPodResources(p, spec)
	checkOS(p, spec)
	checkHostNamespaces(p, spec)
	checkHostProcess(p, spec)
	checkIneffective(p, spec)
}

func checkNames(p *rules.Pass, spec *syntax.Node) {
	expect.DNSLabel(p, spec.Get("hostname"))
	expect.DNSLabel(p, spec.Get("subdomain"))
	for _, field := range [...]string{"serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName", "hostnameOverride"} {
		expect.DNSSubdomain(p, spec.Get(field))
	}
	if spec.Get("serviceAccountName").Empty() {
		expect.DNSSubdomain(p, spec.Get("serviceAccount"))
	}
	override := spec.Get("hostnameOverride")
	expect.Valid(p, expect.InvalidName, override, func(text string) string { return expect.TooLong(text, maxHostname) })
	if spec.Get("hostNetwork").True() || spec.Get("setHostnameAsFQDN").True() {
		expect.Forbidden(p, override, "together with hostNetwork or setHostnameAsFQDN")
	}
}

func checkPodClaim(p *rules.Pass, claim *syntax.Node) {
	expect.Required(p, claim, "name")
	expect.DNSLabel(p, claim.Get("name"))
	expect.NotBlank(p, claim, "resourceClaimName", "resourceClaimTemplateName")
	expect.ExactlyOne(p, claim, "resourceClaimName", "resourceClaimTemplateName")
	expect.DNSSubdomain(p, claim.Get("resourceClaimName"))
	expect.DNSSubdomain(p, claim.Get("resourceClaimTemplateName"))
}

// checkClaimUse requires that containers use only the pod's claims, and each part of a claim once.
func checkClaimUse(p *rules.Pass, spec *syntax.Node) {
	var declared expect.Declared
	declared.Add(spec.Get("resourceClaims"), "name")
	type use struct{ claim, request string }
	for container := range containers(spec) {
		uses, claims := map[use]bool{}, map[string]bool{}
		for claim := range expect.Items(container.Get("resources"), "claims") {
			expect.Required(p, claim, "name")
			expect.DNSLabel(p, claim.Get("request"))
			declared.Refers(p, UndeclaredName, claim.Get("name"), "resource claim", "resourceClaims")
			name, _ := claim.Get("name").Str()
			request, known := claim.Get("request").StrOr("")
			if name == "" || !known {
				continue
			}
			if uses[use{name, request}] || uses[use{name, ""}] || request == "" && claims[name] {
				p.Report(expect.DuplicateEntry, claim.Get("name"), "the container already uses claim %s", claim.Get("name").Show())
			}
			uses[use{name, request}], claims[name] = true, true
		}
	}
}

func checkIneffective(p *rules.Pass, spec *syntax.Node) {
	grace := spec.Get("terminationGracePeriodSeconds")
	if seconds, _ := grace.Int(); seconds < 0 {
		p.Report(ineffectiveSetting, grace, "a negative %s is treated as 1 second", p.Name(grace)).Fix("Change to 1", grace.Set(1))
	}
	for secret := range expect.Items(spec, "imagePullSecrets") {
		if secret.Get("name").Empty() {
			p.ReportKey(ineffectiveSetting, secret, "this item of imagePullSecrets names no Secret").
				Suggest("Remove the item", secret.Remove())
		}
	}
	warnOfRepeats(p, spec.Get("imagePullSecrets"), "name", "remove one")
	warnOfRepeats(p, spec.Get("hostAliases"), "ip", "put its host names in one item")
}

// warnOfRepeats is for the lists that kubectl apply merges by a key that the server lets repeat.
func warnOfRepeats(p *rules.Pass, list *syntax.Node, key, advice string) {
	seen := map[string]*syntax.Node{}
	for _, item := range list.Elements() {
		value := item.Get(key)
		text, _ := value.Str()
		if first := seen[text]; first != nil {
			p.Report(ineffectiveSetting, value, "%s appears twice in %s, and applying may drop either; %s",
				value.Show(), p.Name(list), advice).
				See(first, "first used here")
		} else if text != "" {
			seen[text] = value
		}
	}
}
