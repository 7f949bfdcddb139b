package update

import (
	"math"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/stored"
)

func checkPod(c change) {
	before, after := stored.At(c.before, "spec"), stored.At(c.after, "spec")
	stored.FillRequests(before)
	stored.FillRequests(after)
	if c.checkScheduling(before, after) {
		return
	}
	c.checkDeadline()
	c.checkAppArmor()
	// The cluster fills in some of these, and the others may change in some ways.
	ignoreIn(after, []string{
		"activeDeadlineSeconds", "tolerations", "schedulingGates", "priority", "preemptionPolicy", "nodeName", "ephemeralContainers",
	})
	for field, fallback := range map[string]any{"serviceAccountName": "default", "enableServiceLinks": true} {
		was, now := stored.At(before, field), stored.At(after, field)
		if was == fallback && now == nil || was == nil && now == fallback {
			ignoreIn(after, []string{field})
		}
	}
	ignoreIn(stored.At(after, "resources"), []string{"requests"})
	allowKeptAccount(after)
	if !c.former.At("spec", "schedulingGates").Empty() {
		allowNarrowing(before, after)
	}
	c.ignoreInContainers([]string{"spec"}, "image")
	// The default of the pull policy follows the image.
	spec := c.Object.Root.Get("spec")
	written := slices.Concat(spec.Get("containers").Elements(), spec.Get("initContainers").Elements())
	for i, container := range stored.Containers(after) {
		if i >= len(written) || written[i].Get("imagePullPolicy").Empty() {
			ignoreIn(container, []string{"imagePullPolicy"})
		}
	}
	c.fixed("spec")
}

// checkScheduling reports another node, a toleration that is gone, or a scheduling gate that is new.
func (c change) checkScheduling(before, after any) (found bool) {
	node, formerNode := c.Object.Root.At("spec", "nodeName"), c.former.At("spec", "nodeName")
	lacksAny := func(wanted, among any, ignored string) bool {
		items, _ := wanted.([]any)
		others, _ := among.([]any)
		return among != any(stored.Unknown{}) && slices.ContainsFunc(items, func(item any) bool {
			ignoreIn(item, []string{ignored})
			return !slices.ContainsFunc(others, func(other any) bool { _, differ := stored.Difference(item, other); return !differ })
		})
	}
	switch {
	case node.Filled() && formerNode.Empty():
		Report(c.Pass, node, "a Pod cannot move to another node").As(rules.Warning).Message += " (unless it runs on this one)"
	case formerNode.Filled() && c.fixed("spec.nodeName") != nil:
	case lacksAny(stored.At(before, "tolerations"), stored.At(after, "tolerations"), "tolerationSeconds"):
		c.report([]string{"spec", "tolerations"}, "a Pod's tolerations can only be added to")
	case lacksAny(stored.At(after, "schedulingGates"), stored.At(before, "schedulingGates"), stored.Others):
		c.report([]string{"spec", "schedulingGates"}, "a Pod's scheduling gates can only be removed")
	default:
		return false
	}
	return true
}

// allowNarrowing ignores added node constraints, which a Pod with a scheduling gate may get.
func allowNarrowing(before, after any) {
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	if stored.At(before, "nodeSelector") == nil {
		ignoreIn(after, []string{"nodeSelector"})
	}
	ignoreIn(stored.At(before, "nodeSelector"), []string{stored.Others})
	terms, _ := stored.At(before, "affinity", "nodeAffinity", required, "nodeSelectorTerms").([]any)
	if len(terms) == 0 {
		ignoreIn(stored.At(after, "affinity"), []string{"nodeAffinity"})
		if stored.At(before, "affinity") == nil || stored.At(after, "affinity") == nil {
			ignoreIn(after, []string{"affinity"})
		}
	}
	ignoreIn(stored.At(after, "affinity", "nodeAffinity"), []string{"preferredDuringSchedulingIgnoredDuringExecution"})
	later, _ := stored.At(after, "affinity", "nodeAffinity", required, "nodeSelectorTerms").([]any)
	for i := range min(len(terms), len(later)) {
		for _, list := range [...]string{"matchExpressions", "matchFields"} {
			old, _ := stored.At(terms[i], list).([]any)
			if grown, _ := stored.At(later[i], list).([]any); len(grown) > len(old) {
				later[i].(map[string]any)[list] = grown[:len(old)]
			}
		}
	}
}

// allowKeptAccount ignores a removed serviceAccountName: the server keeps it, through the deprecated field serviceAccount.
func allowKeptAccount(spec any) {
	if stored.At(spec, "serviceAccountName") == nil {
		ignoreIn(spec, []string{"serviceAccountName"})
	}
}

func (c change) checkDeadline() {
	path := []string{"spec", "activeDeadlineSeconds"}
	before, wasSet := c.former.At(path...).Int()
	if after, isKnown := c.Object.Root.At(path...).IntOr(math.MaxInt64); wasSet && isKnown && after > before {
		c.report(path, "a Pod's deadline can only be brought forward")
	}
}

func (c change) checkAppArmor() {
	before, after := c.former.At("metadata", "annotations"), c.Object.Root.At("metadata", "annotations")
	for _, entry := range slices.Concat(before.Entries(), after.Entries()) {
		path := []string{"metadata", "annotations", entry.Key}
		_, differ := stored.Difference(stored.At(c.before, path...), stored.At(c.after, path...))
		if differ && strings.HasPrefix(entry.Key, "container.apparmor.security.beta.kubernetes.io/") {
			c.report(path, "a Pod's AppArmor annotations cannot change")
			return
		}
	}
}
