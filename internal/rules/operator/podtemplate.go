package operator

import (
	"maps"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkPodTemplate finds the mistakes that come of merging a podTemplate into the operator's pod.
func (w *workspace) checkPodTemplate() {
	if template := w.spec.Get("podTemplate"); !w.isStack && w.release >= v21 && template.Present() && w.pod.Absent() {
		w.pass.ReportKey(podTemplateNoSpec, template,
			"the operator crashes on a Workspace's podTemplate that has no spec, and creates no pod; add spec: {containers: []}").
			Fix("Add an empty spec", graft(template, fields("spec", fields("containers", []any{}))))
	}
	volumes, complete := w.volumeNames()
	for _, list := range containerLists {
		for _, container := range w.pod.Get(list).Elements() {
			w.checkContainer(container, list)
			for _, mount := range container.Get("volumeMounts").Elements() {
				if name, _ := mount.Get("name").Str(); complete && name != "" && !volumes[name] {
					w.reportDangling(mount, volumes)
				}
			}
		}
	}
	share := named(w.pod.Get("volumes"), shareVolume)
	for _, source := range share.Entries() {
		if source.Key != "name" && source.Key != "emptyDir" && source.Present() && source.Kind == syntax.Mapping {
			w.reject(podVolumeConflict, share,
				"\"share\" is the operator's emptyDir, and the merge adds %s to it, so Kubernetes refuses the workspace pod; "+
					"give this volume another name", w.pass.Name(source))
			break
		}
	}
}

func (w *workspace) checkContainer(container *syntax.Node, list string) {
	const refused = "so Kubernetes refuses the workspace pod"
	name := container.Get("name")
	text, known := name.Str()
	home := ""
	switch {
	case !known, text == fetchContainer && !w.hasSource() && !w.hasNoSource():
		w.rejected[container] = true // it may or may not be merged into a built-in one
		return
	case text == pulumiContainer:
		home = "containers"
	case text == bootstrapContainer, text == fetchContainer && w.hasSource():
		home = "initContainers"
	}
	switch {
	case home != "" && home != list:
		w.reject(podContainerWrongList, container,
			"the operator has %s under %s, and here it is a second container of that name, %s; move it there", name.Show(), home, refused)
	case home != "" || !isUnset(container.Get("image")):
	case text == fetchContainer:
		w.reject(podContainerUnknown, container,
			"the operator adds \"fetch\" only when there is a source; this is a new container without an image, %s", refused)
	default:
		builtIns := []string{pulumiContainer}
		advice := "the operator's container is \"pulumi\""
		if list == "initContainers" {
			builtIns = []string{bootstrapContainer, fetchContainer}
			advice = `the operator's init containers are "bootstrap" and "fetch"`
		}
		nearest := rules.Nearest(text, builtIns)
		w.reject(podContainerUnknown, container, "%s is a new container without an image, %s; %s",
			name.Show(), refused, didYouMean(nearest, advice)).SuggestValue(name, nearest)
	}
}

func (w *workspace) reportDangling(mount *syntax.Node, volumes map[string]bool) {
	name, nearest := mount.Get("name"), ""
	if len(volumes) <= maxCompared {
		nearest = rules.Nearest(name.Text, slices.Sorted(maps.Keys(volumes)))
	}
	w.reject(podMountDangling, mount, "the workspace pod has no volume %s, so Kubernetes refuses it; %s",
		name.Show(), didYouMean(nearest, "declare it under the podTemplate's volumes")).SuggestValue(name, nearest)
}

// volumeNames returns the names of the merged pod's volumes, and whether those are all.
func (w *workspace) volumeNames() (map[string]bool, bool) {
	implicit, complete := w.implicitVolumes()
	names := map[string]bool{shareVolume: true}
	for _, volume := range implicit {
		names[volume.name] = true
	}
	declared := w.pod.Get("volumes")
	for _, volume := range declared.Elements() {
		name, known := volume.Get("name").Str()
		names[name], complete = true, complete && known
	}
	return names, complete && declared.Complete()
}

// implicitVolume is a Secret or ConfigMap that the controller mounts to read configuration from.
type implicitVolume struct {
	name, mountPath string
	source          syntax.Pair
}

func (w *workspace) implicitVolumes() (volumes []implicitVolume, complete bool) {
	secrets, configMaps := w.stack.Get("secretsRef"), w.stack.Get("configRef")
	complete = secrets.Complete() && configMaps.Complete()
	seen := map[string]bool{}
	add := func(object *syntax.Node, prefix, folder, field, nameField string) {
		name, known := object.Str()
		complete = complete && object.Known()
		if known && !seen[prefix+name] {
			seen[prefix+name] = true
			source := syntax.Pair{Key: field, Value: fields(nameField, name)}
			volumes = append(volumes, implicitVolume{prefix + name, folder + name, source})
		}
	}
	for _, ref := range secrets.Entries() {
		if !ref.Get("type").Equals("Literal") {
			add(ref.At("secret", "name"), "secret-", "/var/run/secrets/stacks.pulumi.com/secrets/", "secret", "secretName")
		}
	}
	for _, ref := range configMaps.Entries() {
		add(ref.Get("name"), "configmap-", "/var/run/configmaps/stacks.pulumi.com/configmaps/", "configMap", "name")
	}
	return volumes, complete
}
