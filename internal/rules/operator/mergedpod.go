package operator

import (
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkMergedPod builds the StatefulSet that the controller would, and has the
// API server's rules check it. The user's nodes keep their spans in it, and
// the controller's have none, so findings land only on what the user wrote.
func (w *workspace) checkMergedPod() {
	labels := fields("pulumi.com/component", "workspace")
	template := build(fields("metadata", fields("labels", labels), "spec", w.builtInPod()))
	pulumi := template.At("spec", "containers").Items[0]
	templateType := w.pass.Catalog.Kind("v1", "PodTemplate").Type().Child("template")
	podType := templateType.Child("spec")
	containerType := podType.Child("containers").Elem
	w.mergeEntry(pulumi, containerType, "env", build(w.stackEnv()))
	for _, field := range [...]string{"image", "imagePullPolicy", "resources", "env", "envFrom"} {
		w.mergeEntry(pulumi, containerType, field, w.spec.Get(field))
	}
	w.mergeEntry(template.Get("spec"), podType, "serviceAccountName",
		lastSet(w.stack.Get("serviceAccountName"), w.spec.Get("serviceAccountName")))
	if written := w.spec.Get("podTemplate"); written.Present() {
		w.mergeEntry(template, templateType, "metadata", written.Get("metadata"))
		w.mergeEntry(template, templateType, "spec", written.Get("spec"))
	}
	hardened := lendSpans(template)
	root := build(fields(
		"apiVersion", "apps/v1", "kind", "StatefulSet", "metadata", fields("name", "workspace"),
		"spec", fields("serviceName", "workspace", "selector", fields("matchLabels", labels), "template", template),
	))
	before := len(w.pass.Findings())
	w.pass.Check(&rules.Object{Root: root, APIVersion: "apps/v1", Kind: "StatefulSet", Origin: w.pass.Object.Origin, Group: rules.Operator})
	w.adopt(w.pass.Findings()[before:], hardened)
}

// lendSpans places the operator's allowPrivilegeEscalation at the securityContext
// that the user merged into it, so that a clash with it can be reported. It returns those places.
func lendSpans(template *syntax.Node) []syntax.Location {
	var places []syntax.Location
	for _, list := range containerLists {
		for _, container := range template.At("spec", list).Elements() {
			context := container.Get("securityContext")
			setting := context.Entry("allowPrivilegeEscalation")
			if setting != nil && setting.Span.Source == nil && context.KeySpan.Source != nil {
				setting.Span, setting.Style = context.KeySpan, syntax.Implied
				places = append(places, setting.Span.Location())
			}
		}
	}
	return places
}

// adopt restates findings on the merged pod in terms of the user's object.
func (w *workspace) adopt(findings []*rules.Finding, hardened []syntax.Location) {
	if len(findings) == 0 {
		return
	}
	root := w.pass.Object.Root
	written := map[syntax.Location]*syntax.Node{}
	root.Visit(func(node *syntax.Node) {
		written[node.Heading().Location()], written[node.Mention().Location()] = node, node
	})
	for _, finding := range findings {
		finding.Message = "in the workspace pod, " + finding.Message
		if slices.Contains(hardened, finding.Location) {
			finding.Message += "; the operator sets that unless securityProfile is baseline"
		}
		finding.Field = written[finding.Location].PathFrom(root)
		// Only an edit of the reported text itself is sure to suit the user's tree as well.
		finding.Fixes = slices.DeleteFunc(finding.Fixes, func(fix rules.Fix) bool {
			return len(fix.Edits) != 1 || fix.Edits[0].Location != finding.Location
		})
	}
}

func (w *workspace) builtInPod() syntax.Pairs {
	profile, _ := w.spec.Get("securityProfile").StrOr("restricted")
	container := func(name string, mounts []any, more ...any) syntax.Pairs {
		mounts = append([]any{fields("name", shareVolume, "mountPath", "/share")}, mounts...)
		if profile == "restricted" {
			more = append(more, "securityContext", fields("allowPrivilegeEscalation", false,
				"capabilities", fields("drop", []any{"ALL"}, "add", []any{"NET_BIND_SERVICE"})))
		}
		return append(fields("name", name, "image", "pulumi/pulumi", "volumeMounts", mounts), fields(more...)...)
	}
	volumes, mounts := []any{fields("name", shareVolume, "emptyDir", fields())}, []any{}
	implicit, complete := w.implicitVolumes()
	for _, volume := range implicit {
		volumes = append(volumes, append(fields("name", volume.name), volume.source))
		mounts = append(mounts, fields("name", volume.name, "mountPath", volume.mountPath))
	}
	if !complete {
		volumes = append(volumes, &syntax.Node{})
	}
	initContainers := []any{container(bootstrapContainer, nil)}
	if w.hasSource() {
		initContainers = append(initContainers, container(fetchContainer, nil))
	}
	security := fields("seccompProfile", fields("type", "RuntimeDefault"))
	if profile == "restricted" {
		security = append(security, fields("runAsNonRoot", true, "runAsUser", 1000, "runAsGroup", 1000)...)
	}
	return fields("securityContext", security, "terminationGracePeriodSeconds", 600, "initContainers", initContainers, "volumes", volumes,
		"containers", []any{container(pulumiContainer, mounts, "ports", []any{fields("name", "grpc", "containerPort", 50051)},
			"resources", fields("requests", fields("cpu", "100m", "memory", "64Mi")))})
}

// stackEnv returns the variables that a Stack's own fields set, as a container's env.
func (w *workspace) stackEnv() []any {
	var env []any
	for _, v := range w.env.variables {
		if v.layer != stackFields || v.unclear || w.rejected[v.entry] {
			continue
		}
		name := &syntax.Node{Kind: syntax.String, Text: v.name}
		if v.entry.Key == v.name {
			name.Span = v.entry.KeySpan
		}
		if !v.indirect {
			env = append(env, fields("name", name, "value", v.value.Clone()))
			continue
		}
		selector := fields("name", copyOf(v.from.Name), "key", keyOf(v.from))
		env = append(env, fields("name", name, "valueFrom", fields("secretKeyRef", selector)))
	}
	return env
}

func keyOf(link index.Link) any {
	if link.FixedKey != "" {
		return link.FixedKey
	}
	return copyOf(link.Part)
}

// copyOf clones a required value; if that is missing, the CRD has said so.
func copyOf(node *syntax.Node) *syntax.Node {
	if !node.Present() {
		return &syntax.Node{}
	}
	return node.Clone()
}
