package cluster

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// templatePath returns where a built-in workload keeps its pod template, or nil.
func templatePath(apiVersion, kind string) []string {
	switch apiVersion + " " + kind {
	case "apps/v1 Deployment", "apps/v1 ReplicaSet", "apps/v1 StatefulSet", "apps/v1 DaemonSet", "batch/v1 Job", "v1 ReplicationController":
		return []string{"spec", "template"}
	case "batch/v1 CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}
	}
	return nil
}

// podOf builds a Pod as the workload's controller would, or returns nil. Admitted
// is the workload as the server would store it, if it has said.
func (q *question) podOf(admitted any) *draft {
	path := templatePath(q.APIVersion, q.Kind)
	template := q.object.get(path...)
	if path == nil || template.get("spec") == nil || template.get("spec").kind != syntax.Mapping {
		return nil
	}
	body := dig(admitted, path...)
	if body == nil {
		body = template.body()
	}
	pod := template.updated(body, schema.Bundled(schema.Newest).Kind("v1", "Pod").Type())
	pod.set("apiVersion", "v1")
	pod.set("kind", "Pod")
	metadata, spec := pod.ensure("metadata", syntax.Mapping), pod.get("spec")
	if metadata.kind != syntax.Mapping || spec == nil {
		return nil
	}
	metadata.items = slices.DeleteFunc(metadata.items, func(entry *draft) bool {
		return entry.key != "labels" && entry.key != "annotations" && entry.key != "finalizers"
	})
	metadata.set("generateName", q.madeUpName()+"-")
	metadata.set("namespace", q.namespace)
	labels := metadata.ensure("labels", syntax.Mapping)

	ownerVersion, ownerKind, ownerName := q.APIVersion, q.Kind, q.name
	switch q.Kind {
	case "Deployment":
		ownerKind, ownerName = "ReplicaSet", q.madeUpName()
		labels.set("pod-template-hash", standInMark)
	case "CronJob":
		ownerKind, ownerName = "Job", q.madeUpName()
		labels.set("batch.kubernetes.io/job-name", ownerName)
	case "DaemonSet":
		labels.set("controller-revision-hash", standInMark)
		tolerateNodeTrouble(spec)
	case "StatefulSet":
		labels.set("controller-revision-hash", standInMark)
		labels.set("statefulset.kubernetes.io/pod-name", q.madeUpName())
		labels.set("apps.kubernetes.io/pod-index", "0")
		q.mountClaims(spec)
	}
	// Policies often tell a controller's Pods from bare ones by this.
	metadata.set("ownerReferences", []any{map[string]any{
		"apiVersion": ownerVersion, "kind": ownerKind, "name": ownerName, "controller": true, "uid": "00000000-0000-0000-0000-000000000000",
	}})
	return pod
}

// madeUpName returns a name like the object's own that nothing in the cluster has.
func (q *question) madeUpName() string {
	return strings.TrimRight(q.name[:min(len(q.name), 40)], ".-") + "-" + standInMark
}

// mountClaims gives the Pod a volume for each of a StatefulSet's claim templates, in place of any of that name.
func (q *question) mountClaims(spec *draft) {
	volumes := spec.ensure("volumes", syntax.List)
	claims := q.object.get("spec", "volumeClaimTemplates")
	volumes.open = volumes.open || claims != nil && (claims.guessed || claims.open)
	for _, claim := range claims.children() {
		name := text(claim.body(), "metadata", "name")
		volumes.items = slices.DeleteFunc(volumes.items, func(volume *draft) bool { return text(volume.body(), "name") == name })
		source := map[string]any{"claimName": name + "-" + q.name + "-0"}
		volume := madeUp(map[string]any{"name": name, "persistentVolumeClaim": source}, volumes.childType(""))
		volume.open = !claim.knows("metadata", "name")
		volumes.add(volume)
	}
}

// tolerateNodeTrouble adds the tolerations that every Pod of a DaemonSet gets.
func tolerateNodeTrouble(spec *draft) {
	tolerations := spec.ensure("tolerations", syntax.List)
	for _, taint := range []string{
		"not-ready:NoExecute", "unreachable:NoExecute", "disk-pressure:NoSchedule", "memory-pressure:NoSchedule",
		"pid-pressure:NoSchedule", "unschedulable:NoSchedule",
	} {
		key, effect, _ := strings.Cut(taint, ":")
		toleration := map[string]any{"key": "node.kubernetes.io/" + key, "operator": "Exists", "effect": effect}
		tolerations.add(madeUp(toleration, tolerations.childType("")))
	}
}
