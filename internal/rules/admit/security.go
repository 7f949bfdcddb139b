package admit

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// enforcer returns the Namespace, if it restricts pods.
func (s scope) enforcer(x *index.Index) *index.Object {
	namespace := s.named(x, index.Namespace, s.namespace)
	if namespace == nil || namespace.Labels.Open {
		return nil
	}
	level := namespace.Labels.Get(api.EnforceLevelLabel)
	if level == nil || level.Value != string(api.LevelBaseline) && level.Value != string(api.LevelRestricted) {
		return nil
	}
	return namespace
}

var evaluator = sync.OnceValue(func() policy.Evaluator {
	// The library's own checks are valid.
	made, _ := policy.NewEvaluator(policy.DefaultChecks(), nil)
	return made
})

// standard checks a pod against a Pod Security level, with the server's own code.
// That code names no fields, so the offending ones are found by leaving out each in turn.
type standard struct {
	pod
	level api.LevelVersion
	// without are the settings that are left out, since they have been reported.
	without map[*syntax.Node]bool
}

// maxSettings bounds the pods that are judged, since each setting takes a trial.
const maxSettings = 200

func (p pod) checkSecurity(namespace *index.Object) {
	if namespace == nil {
		return
	}
	label := namespace.Labels.Get(api.EnforceLevelLabel)
	level := api.LevelVersion{Level: api.Level(label.Value), Version: api.MajorMinorVersion(1, int(p.Release))}
	s := standard{p, level, map[*syntax.Node]bool{}}
	if pinned := namespace.Labels.Get(api.EnforceVersionLabel); pinned != nil {
		version, err := api.ParseVersion(pinned.Value)
		if err != nil {
			return
		}
		if version.Older(s.level.Version) {
			s.level.Version = version
		}
	}
	failures, settings := s.failures(s.containers()), s.settings()
	// These two exempt a pod from some checks.
	if len(failures) == 0 || len(settings) > maxSettings || !p.spec.Get("hostUsers").Known() || !p.spec.At("os", "name").Known() {
		return
	}
	before := len(p.Findings())
	s.reportSettings(settings, failures)
	s.reportOmissions()
	for _, finding := range p.Findings()[before:] {
		finding.SeeAt(namespace.Locate(label.ValueAt), "the level is set here")
		if finding.Built != nil {
			// The setting is at fault, whatever a patch has changed beside it.
			finding.Built.LastLayer = syntax.Location{}
		}
		// Many clusters exempt it.
		if p.namespace == "kube-system" {
			finding.As(rules.Warning)
		}
	}
}

// settings returns what a pod may have written that a level forbids.
func (s standard) settings() []*syntax.Node {
	settings := slices.Concat(
		[]*syntax.Node{s.spec.Entry("hostNetwork"), s.spec.Entry("hostPID"), s.spec.Entry("hostIPC")},
		s.spec.Get("volumes").Elements(), s.spec.Get("securityContext").Entries(), s.metadata.Get("annotations").Entries())
	for _, container := range s.containers() {
		for _, entry := range container.Get("securityContext").Entries() {
			if entry.Key == "capabilities" {
				settings = append(settings, entry.Get("add").Elements()...)
			} else {
				settings = append(settings, entry)
			}
		}
		for _, port := range container.Get("ports").Elements() {
			settings = append(settings, port.Entry("hostPort"))
		}
		for _, handler := range slices.Concat(container.Entries(), container.Get("lifecycle").Entries()) {
			settings = append(settings, handler.Get("httpGet").Entry("host"), handler.Get("tcpSocket").Entry("host"))
		}
	}
	return slices.DeleteFunc(settings, func(setting *syntax.Node) bool { return !setting.Present() })
}

// failures returns the detail of each check that a pod with some of the containers fails, by its reason.
func (s standard) failures(containers []*syntax.Node) map[string]string {
	spec, isMapping := s.value(s.spec).(map[string]any)
	if !isMapping {
		return nil
	}
	values := make([]any, len(containers))
	for i, container := range containers {
		values[i] = s.value(container)
	}
	spec["containers"], spec["initContainers"] = values, nil
	encoded, _ := json.Marshal(map[string]any{
		"metadata": map[string]any{"annotations": s.value(s.metadata.Get("annotations"))}, "spec": spec,
	})
	var typed corev1.Pod
	if json.Unmarshal(encoded, &typed) != nil {
		return nil
	}
	// The server makes an emptyDir of a volume with no source.
	typed.Spec.Volumes = slices.DeleteFunc(typed.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.VolumeSource == corev1.VolumeSource{}
	})
	failures := map[string]string{}
	for _, result := range evaluator().EvaluatePod(s.level, &typed.ObjectMeta, &typed.Spec) {
		if !result.Allowed {
			failures[result.ForbiddenReason] = result.ForbiddenDetail
		}
	}
	return failures
}

// value is Node.Value but for what is unknown or left out.
func (s standard) value(n *syntax.Node) any {
	if !n.Present() || !n.Kind.IsCollection() {
		return n.Value()
	}
	entries, items := map[string]any{}, []any{}
	for _, item := range n.Items {
		switch {
		case s.without[item] || !item.Present():
		case n.Kind == syntax.List:
			items = append(items, s.value(item))
		default:
			entries[item.Key] = s.value(item)
		}
	}
	if n.Kind == syntax.List {
		return items
	}
	return entries
}

// reportSettings reports each setting without which the server would have less to object to.
func (s standard) reportSettings(settings []*syntax.Node, failures map[string]string) {
	for _, setting := range settings {
		s.without[setting] = true
		remaining := s.failures(s.containers())
		reasons := slices.Sorted(maps.Keys(failures))
		i := slices.IndexFunc(reasons, func(reason string) bool {
			detail, stays := remaining[reason]
			return !stays || len(detail) < len(failures[reason])
		})
		isForbidden := i >= 0 && remaining != nil && setting.Settled() && !isRequired(setting)
		s.without[setting] = isForbidden
		if isForbidden {
			s.ReportKey(podSecurity, setting, "the %s level of namespace %s forbids this (%s), so %s",
				s.level.Level, syntax.Quote(s.namespace), reasons[i], s.outcome()).
				Suggest("Remove it", setting.Remove())
			failures = remaining
		}
	}
}

// requirement is a setting that the restricted level asks of each container.
type requirement struct {
	// reason is the server's name for its check.
	reason, shown string
	setting       syntax.Pair
}

var requirements = []requirement{
	{"allowPrivilegeEscalation != false", "allowPrivilegeEscalation: false", syntax.Pair{Key: "allowPrivilegeEscalation", Value: false}},
	{
		"unrestricted capabilities", "capabilities.drop: [ALL]",
		syntax.Pair{Key: "capabilities", Value: syntax.Pairs{{Key: "drop", Value: []any{"ALL"}}}},
	},
	{"runAsNonRoot != true", "runAsNonRoot: true", syntax.Pair{Key: "runAsNonRoot", Value: true}},
	{
		"seccompProfile", "seccompProfile.type: RuntimeDefault",
		syntax.Pair{Key: "seccompProfile", Value: syntax.Pairs{{Key: "type", Value: "RuntimeDefault"}}},
	},
}

// isRequired reports whether a container's setting is one to be changed, and not removed.
func isRequired(setting *syntax.Node) bool {
	return setting.Key == "allowPrivilegeEscalation" || setting.Key == "runAsNonRoot" && setting.True()
}

// reportOmissions reports what each container lacks. It is a warning, since a webhook may supply it, as OpenShift's does.
func (s standard) reportOmissions() {
	for _, container := range s.containers() {
		context, failures := container.Get("securityContext"), s.failures([]*syntax.Node{container})
		if !context.Settled() || !s.spec.Get("securityContext").Settled() {
			continue
		}
		var shown []string
		var lacking syntax.Pairs
		isPlain := true
		for _, d := range requirements {
			if _, fails := failures[d.reason]; fails {
				shown, lacking = append(shown, d.shown), append(lacking, d.setting)
				isPlain = isPlain && context.Entry(d.setting.Key) == nil
			}
		}
		if len(lacking) == 0 {
			continue
		}
		holder := context
		if context == nil {
			holder, lacking = container, syntax.Pairs{{Key: "securityContext", Value: lacking}}
		}
		finding := s.ReportKey(podSecurity, holder, "the %s level of namespace %s needs %s in this container's %s, so %s",
			s.level.Level, syntax.Quote(s.namespace),
			strings.Join(shown, ", "), s.Spell(container, "securityContext"), s.outcome()).As(rules.Warning)
		if isPlain {
			finding.Suggest("Add what the level needs", holder.Dialect().Insert(holder, lacking))
		}
	}
}
