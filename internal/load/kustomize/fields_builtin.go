package kustomize

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// fieldsOf returns a spec for each of some kinds and each of some paths, both separated by spaces.
// A kind may come with its group, or with "v1" for the core one, before a slash. "*" is any kind.
func fieldsOf(kinds, paths string) (specs []fieldSpec) {
	for kind := range strings.FieldsSeq(kinds) {
		filter := typeFilter{kind: strings.TrimPrefix(kind, "*")}
		if scope, name, scoped := strings.Cut(kind, "/"); scope == "v1" {
			filter = typeFilter{version: scope, kind: name}
		} else if scoped {
			filter = typeFilter{group: scope, kind: name}
		}
		for path := range strings.FieldsSeq(paths) {
			specs = append(specs, fieldSpec{typeFilter: filter, path: splitSpecPath(path)})
		}
	}
	return specs
}

// madeFieldsOf is fieldsOf for fields that are made if they are absent.
func madeFieldsOf(kinds, paths string) []fieldSpec {
	specs := fieldsOf(kinds, paths)
	for i := range specs {
		specs[i].create = true
	}
	return specs
}

// inPods is fieldsOf for paths within the pod specs of some kinds.
func inPods(kinds, paths string) (specs []fieldSpec) {
	for _, spec := range fieldsOf(kinds, paths) {
		pod := map[string]string{"Pod": "spec", "PodTemplate": "template/spec", "CronJob": "spec/jobTemplate/spec/template/spec"}[spec.kind]
		spec.path = append(splitSpecPath(cmp.Or(pod, "spec/template/spec")), spec.path...)
		specs = append(specs, spec)
	}
	return specs
}

// inContainers returns paths within both lists of containers.
func inContainers(paths string) string {
	var all []string
	for path := range strings.FieldsSeq(paths) {
		all = append(all, "containers/"+path, "initContainers/"+path)
	}
	return strings.Join(all, " ") + " "
}

// builtinFields are the fields that kustomize's transformers write with no configuration.
type builtinFields struct {
	name, namespace, labels, templateLabels, claimLabels, commonLabels, annotations, images, replicas, variables []fieldSpec
	references                                                                                                   []reference
}

// reference is the fields that name objects of one kind.
type reference struct {
	to     typeFilter
	fields []fieldSpec
}

// They are put together on first use, since most runs meet no kustomization.
var builtin = sync.OnceValue(func() *builtinFields {
	const workloads = "Deployment ReplicaSet DaemonSet StatefulSet Job CronJob"
	templates := func(statefulSet, field string) []fieldSpec {
		return slices.Concat(
			madeFieldsOf("*", "metadata/"+field),
			madeFieldsOf("v1/ReplicationController Deployment ReplicaSet DaemonSet batch/Job "+statefulSet, "spec/template/metadata/"+field),
			madeFieldsOf("batch/CronJob", "spec/jobTemplate/metadata/"+field+" spec/jobTemplate/spec/template/metadata/"+field))
	}
	f := &builtinFields{
		name: fieldsOf("*", "metadata/name"),
		namespace: slices.Concat(
			madeFieldsOf("v1/Namespace", "metadata/name"),
			madeFieldsOf("apiregistration.k8s.io/APIService", "spec/service/namespace"),
			fieldsOf("apiextensions.k8s.io/CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/namespace")),
		labels:         madeFieldsOf("*", "metadata/labels"),
		templateLabels: templates("apps/StatefulSet", "labels"),
		claimLabels:    madeFieldsOf("apps/StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels"),
		annotations:    templates("StatefulSet", "annotations"),
		images:         fieldsOf("*", "spec/volumes/image/reference spec/template/spec/volumes/image/reference"),
		replicas:       madeFieldsOf("Deployment ReplicationController ReplicaSet StatefulSet", "spec/replicas"),
		variables: slices.Concat(
			inPods("Pod "+workloads, inContainers("args command env/value volumeMounts/mountPath")),
			inPods("Pod Deployment ReplicaSet DaemonSet Job", "volumes/nfs/server"),
			fieldsOf("Deployment", "spec/template/metadata/annotations"),
			fieldsOf("Ingress", "spec/rules/host spec/tls/hosts spec/tls/secretName"),
			fieldsOf("Service", "spec/ports/port spec/ports/targetPort"),
			fieldsOf("PersistentVolume", "spec/nfs/server"),
			fieldsOf("*", "metadata/labels metadata/annotations")),
		references: builtinReferences(workloads),
	}
	podSelectors := "topologySpreadConstraints/labelSelector/matchLabels"
	for _, affinity := range [...]string{" affinity/podAffinity/", " affinity/podAntiAffinity/"} {
		podSelectors += affinity + "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels"
		podSelectors += affinity + "requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels"
	}
	f.commonLabels = slices.Concat(f.templateLabels, f.claimLabels,
		madeFieldsOf("v1/Service v1/ReplicationController", "spec/selector"),
		madeFieldsOf("Deployment ReplicaSet DaemonSet apps/StatefulSet", "spec/selector/matchLabels"),
		inPods("apps/Deployment apps/StatefulSet", podSelectors),
		fieldsOf("batch/Job policy/PodDisruptionBudget", "spec/selector/matchLabels"),
		fieldsOf("batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
		fieldsOf("networking.k8s.io/NetworkPolicy", "spec/podSelector/matchLabels spec/ingress/from/podSelector/matchLabels spec/egress/to/podSelector/matchLabels"))
	return f
})

func builtinReferences(workloads string) []reference {
	const (
		rbac      = "rbac.authorization.k8s.io"
		admission = "admissionregistration.k8s.io"
		bindings  = rbac + "/RoleBinding " + rbac + "/ClusterRoleBinding"
		nginx     = `metadata/annotations/nginx.ingress.kubernetes.io\/`
		// Kustomize leaves out ReplicaSets here, and ReplicationControllers from those that mount things.
		scheduled = "Pod Deployment StatefulSet DaemonSet ReplicationController Job CronJob"
	)
	mounting := "v1/Pod PodTemplate " + workloads
	core := func(kind string) typeFilter { return typeFilter{version: "v1", kind: kind} }
	references := []reference{
		{core("ConfigMap"), slices.Concat(
			inPods(mounting, inContainers("env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name")+"volumes/configMap/name volumes/projected/sources/configMap/name"),
			fieldsOf("Node", "spec/configSource/configMap"),
			fieldsOf("Role ClusterRole", "rules/resourceNames"),
			fieldsOf("Ingress", nginx+"fastcgi-params-configmap"))},
		{core("Secret"), slices.Concat(
			inPods(mounting, inContainers("env/valueFrom/secretKeyRef/name envFrom/secretRef/name")+"volumes/secret/secretName volumes/projected/sources/secret/name imagePullSecrets/name"),
			inPods("serving.knative.dev/Service", "containers/env/valueFrom/secretKeyRef/name"),
			fieldsOf("Ingress", `spec/tls/secretName metadata/annotations/ingress.kubernetes.io\/auth-secret `+nginx+"auth-secret "+nginx+"auth-tls-secret"),
			fieldsOf("ServiceAccount", "imagePullSecrets/name"),
			fieldsOf("StorageClass", "parameters/secretName parameters/adminSecretName parameters/userSecretName parameters/secretRef"),
			fieldsOf("Role ClusterRole", "rules/resourceNames"),
			fieldsOf("PersistentVolume", "spec/azureFile/secretName"))},
		{core("Service"), slices.Concat(
			fieldsOf("apps/StatefulSet", "spec/serviceName"),
			fieldsOf("Ingress", "spec/rules/http/paths/backend/serviceName spec/backend/serviceName spec/rules/http/paths/backend/service/name spec/defaultBackend/service/name"),
			fieldsOf("apiregistration.k8s.io/APIService", "spec/service/name"),
			fieldsOf(admission+"/ValidatingWebhookConfiguration "+admission+"/MutatingWebhookConfiguration", "webhooks/clientConfig/service"))},
		{typeFilter{group: rbac, kind: "Role"}, fieldsOf(rbac+"/RoleBinding", "roleRef/name")},
		{typeFilter{group: rbac, kind: "ClusterRole"}, fieldsOf(bindings, "roleRef/name")},
		{core("ServiceAccount"), slices.Concat(fieldsOf(bindings, "subjects"), inPods(scheduled, "serviceAccountName"))},
		{core("PersistentVolumeClaim"), inPods(scheduled, "volumes/persistentVolumeClaim/claimName")},
		{core("PersistentVolume"), slices.Concat(fieldsOf("PersistentVolumeClaim", "spec/volumeName"), fieldsOf("ClusterRole", "rules/resourceNames"))},
		{typeFilter{"storage.k8s.io", "v1", "StorageClass"}, slices.Concat(
			fieldsOf("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
			fieldsOf("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"))},
		{typeFilter{"scheduling.k8s.io", "v1", "PriorityClass"}, inPods(scheduled, "priorityClassName")},
		{typeFilter{group: admission, kind: "ValidatingAdmissionPolicy"}, fieldsOf(admission+"/ValidatingAdmissionPolicyBinding", "spec/policyName")},
	}
	for _, kind := range [...]string{"Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"} {
		references = append(references, reference{typeFilter{kind: kind}, fieldsOf("HorizontalPodAutoscaler", "spec/scaleTargetRef/name")})
	}
	return references
}
