package pod

import (
	"encoding/json"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	podSeccomp        = "seccomp.security.alpha.kubernetes.io/pod"
	containerSeccomp  = "container.seccomp.security.alpha.kubernetes.io/"
	containerAppArmor = "container.apparmor.security.beta.kubernetes.io/"
	localhost         = "localhost/"
)

// checkAnnotations checks the annotations that the server reads on a pod or template.
func checkAnnotations(p *rules.Pass, pod *syntax.Node) {
	annotations, spec := pod.At("metadata", "annotations").Entries(), pod.Get("spec")
	if len(annotations) == 0 {
		return
	}
	declared := Containers(spec)
	for _, annotation := range annotations {
		value, known := annotation.StrOr("")
		if !known {
			continue
		}
		switch key := annotation.Key; {
		case key == podSeccomp:
			checkSeccompAnnotation(p, annotation, spec)
		case strings.HasPrefix(key, containerSeccomp):
			checkSeccompAnnotation(p, annotation, declared.Find(key[len(containerSeccomp):]))
		case strings.HasPrefix(key, containerAppArmor):
			checkAppArmorAnnotation(p, annotation, spec, &declared)
		case key == "kubernetes.io/config.mirror" && spec.Get("nodeName").Empty():
			p.ReportKey(metadata.InvalidAnnotation, annotation, "%s marks the mirror of a static pod, which needs nodeName", key)
		case key == "controller.kubernetes.io/pod-deletion-cost" && !isDeletionCost(value):
			p.Report(metadata.InvalidAnnotation, annotation,
				"pod-deletion-cost must be a 32-bit whole number with no \"+\" or leading zero, but is %s", annotation.Show())
		case key == "scheduler.alpha.kubernetes.io/tolerations" && value != "" &&
			json.Unmarshal([]byte(value), new([]map[string]any)) != nil:
			p.Report(metadata.InvalidAnnotation, annotation,
				"%s must be a JSON list of tolerations; better, use the pod's tolerations field", key)
		case key == "scheduler.alpha.kubernetes.io/critical-pod":
			p.ReportKey(deprecatedAnnotation, annotation, "this annotation has done nothing since Kubernetes 1.16; use priorityClassName")
		case key == "security.alpha.kubernetes.io/sysctls", key == "security.alpha.kubernetes.io/unsafe-sysctls":
			p.ReportKey(deprecatedAnnotation, annotation,
				"this annotation has done nothing since Kubernetes 1.11; use securityContext.sysctls")
		}
	}
}

func isDeletionCost(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil && text[0] != '+' && (text[0] != '0' || text == "0")
}

// checkSeccompAnnotation compares an annotation with the profile of its owner: a pod spec, a container or nil.
func checkSeccompAnnotation(p *rules.Pass, annotation, owner *syntax.Node) {
	value, _ := annotation.StrOr("")
	if value == "docker/default" {
		value = "runtime/default"
	}
	profile := owner.At("securityContext", "seccompProfile")
	switch {
	case !isProfileName(value) || relativeProblem(strings.TrimPrefix(value, localhost)) != "":
		p.Report(metadata.InvalidAnnotation, annotation,
			"seccomp profile %s must be runtime/default, unconfined, or localhost/ and a relative path", annotation.Show())
	case owner != nil && profile.Absent():
		p.ReportKey(deprecatedAnnotation, annotation,
			"this annotation has done nothing since Kubernetes 1.27; use securityContext.seccompProfile")
	default:
		checkAgreement(p, annotation, value, profile)
	}
}

func checkAppArmorAnnotation(p *rules.Pass, annotation, spec *syntax.Node, declared *expect.Declared) {
	name := annotation.Key[len(containerAppArmor):]
	value, _ := annotation.StrOr("")
	container := declared.Find(name)
	own, inherited := container.At("securityContext", "appArmorProfile"), spec.At("securityContext", "appArmorProfile")
	switch {
	case declared.Lacks(name) && spec.Get("containers").Filled():
		p.ReportKey(UndeclaredName, annotation, "this AppArmor annotation is for container %s, which the pod does not have",
			syntax.Quote(name))
	case value != "" && !isProfileName(value):
		p.Report(metadata.InvalidAnnotation, annotation,
			"AppArmor profile %s must be runtime/default, unconfined, or localhost/ and a name", annotation.Show())
	case container == nil || p.Release < appArmorFields || spec.At("os", "name").Equals("windows"):
	case !own.Absent():
		checkAgreement(p, annotation, value, own)
	case inherited.Absent():
		p.ReportKey(deprecatedAnnotation, annotation,
			"this annotation is deprecated since Kubernetes %s; use securityContext.appArmorProfile", appArmorFields)
	case !isPod(p) || value == "": // On a Pod, the annotation becomes the container's own profile.
		checkAgreement(p, annotation, value, inherited)
	}
}

func isProfileName(text string) bool {
	return text == "runtime/default" || text == "unconfined" || strings.HasPrefix(text, localhost)
}

// checkAgreement requires that an annotation names the same profile as the field that replaced it.
func checkAgreement(p *rules.Pass, annotation *syntax.Node, value string, profile *syntax.Node) {
	var spelt string
	switch kind := profile.Get("type"); {
	case kind.Equals("RuntimeDefault"):
		spelt = "runtime/default"
	case kind.Equals("Unconfined"):
		spelt = "unconfined"
	case kind.Equals("Localhost") && profile.Get("localhostProfile").Present():
		spelt = localhost + profile.Get("localhostProfile").Text
	default:
		return
	}
	if value == spelt {
		return
	}
	finding := p.Report(securityConflict, annotation,
		"profile %s differs from the one in %s; remove this annotation, which the field replaces", annotation.Show(), p.Name(profile)).
		See(profile, "the field").Suggest("Remove the annotation", annotation.Remove())
	if p.Object.Kind == "StatefulSet" && p.Release < CheckedStatefulSetPods {
		finding.As(rules.Warning)
	}
}
