package index

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Link is a reference as it stands in a tree. Its nodes may be null or
// unknown, as they are while the user types.
type Link struct {
	Target Type
	Name   *syntax.Node
	// Namespace is nil or null when the target is in the object's own namespace.
	Namespace *syntax.Node
	// Part is the key or port, as Use says. FixedKey is a key that the field implies.
	Part     *syntax.Node
	FixedKey string
	Use      Use
	Spelling Spelling
	// Global means that the target has no namespace.
	Global bool
	// Optional and Repeat are as in Reference.
	Optional, Repeat bool
}

// Reference resolves the link of an object in a namespace, and reports whether
// the name is known. The result has no places, and shares the tree's strings.
func (l Link) Reference(namespace string) (Reference, bool) {
	reference := Reference{Target: l.Target, Optional: l.Optional, Repeat: l.Repeat}
	text, _ := l.Name.Str()
	name, _, given := l.Spelling.split(text)
	if reference.Name = name; !l.Global {
		reference.Namespace, _ = l.Namespace.StrOr(cmp.Or(given, namespace))
	}
	switch l.Use {
	case ByPortNumber:
		if number, ok := l.Part.Int(); ok {
			reference.Part = strconv.FormatInt(number, 10)
		}
	case ByKey, ByPortName:
		reference.Part, _ = l.Part.StrOr(l.FixedKey)
	}
	if reference.Part != "" {
		reference.Use = l.Use
	}
	return reference, reference.Name != ""
}

// Links calls visit for each place where an object names another.
func Links(root *syntax.Node, typ Type, visit func(Link)) {
	l, spec := linker(visit), root.Get("spec")
	if template := PodTemplate(root, typ); template != nil {
		l.pod(template.Get("spec"))
	}
	switch typ {
	case Type{"apps", "StatefulSet"}:
		l.named(Service, spec.Get("serviceName"))
	case ServiceAccount:
		l.each(Secret, root.Get("imagePullSecrets"))
		l.each(Secret, root.Get("secrets"))
	case Claim:
		l.global(Type{"storage.k8s.io", "StorageClass"}, spec.Get("storageClassName"))
		l.global(Type{"", "PersistentVolume"}, spec.Get("volumeName"))
	case RoleBinding, ClusterRoleBinding:
		l.binding(root)
	case Type{"networking.k8s.io", "Ingress"}:
		l.ingress(spec, issuesCertificates(root))
	case Stack:
		l.stack(spec)
	case Workspace:
		l.workspace(spec)
	case Update:
		l.named(Workspace, spec.Get("workspaceName"))
	}
	for _, declared := range declaredLinks[typ] {
		l.declared(root, declared)
	}
}

type linker func(Link)

// add passes the link on if its name is written.
func (l linker) add(link Link) {
	if link.Name != nil && link.Name.Parent != nil {
		l(link)
	}
}

func (l linker) named(target Type, name *syntax.Node) { l.add(Link{Target: target, Name: name}) }

func (l linker) global(target Type, name *syntax.Node) {
	l.add(Link{Target: target, Name: name, Global: true})
}

func (l linker) each(target Type, list *syntax.Node) {
	for _, item := range list.Elements() {
		l.named(target, item.Get("name"))
	}
}

// selected links a mapping of name, key and optional.
func (l linker) selected(target Type, selector *syntax.Node) {
	if selector.Present() {
		l.add(Link{
			Target: target, Name: selector.Get("name"), Part: selector.Get("key"), Use: ByKey,
			Optional: !selector.Get("optional").NotTrue(),
		})
	}
}

func (l linker) pod(spec *syntax.Node) {
	l.named(ServiceAccount, spec.Get("serviceAccountName"))
	l.named(ServiceAccount, spec.Get("serviceAccount"))
	l.global(Type{"scheduling.k8s.io", "PriorityClass"}, spec.Get("priorityClassName"))
	l.global(Type{"node.k8s.io", "RuntimeClass"}, spec.Get("runtimeClassName"))
	l.each(Secret, spec.Get("imagePullSecrets"))
	for _, volume := range spec.Get("volumes").Elements() {
		l.files(ConfigMap, volume.Get("configMap"), "name")
		l.files(Secret, volume.Get("secret"), "secretName")
		l.named(Claim, volume.At("persistentVolumeClaim", "claimName"))
		l.named(Secret, volume.At("csi", "nodePublishSecretRef", "name"))
		for _, source := range volume.At("projected", "sources").Elements() {
			l.files(ConfigMap, source.Get("configMap"), "name")
			l.files(Secret, source.Get("secret"), "name")
		}
	}
	var volumes map[string]*syntax.Node // built for the first subPath
	for _, list := range [...]string{"initContainers", "containers"} {
		for _, container := range spec.Get(list).Elements() {
			l.environment(container)
			for _, mount := range container.Get("volumeMounts").Elements() {
				if subPath := mount.Entry("subPath"); subPath != nil {
					if volumes == nil {
						volumes = itemsByName(spec.Get("volumes"))
					}
					if name, ok := mount.Get("name").Str(); ok {
						l.subPath(volumes[name], subPath)
					}
				}
			}
		}
	}
}

func itemsByName(list *syntax.Node) map[string]*syntax.Node {
	items := make(map[string]*syntax.Node, len(list.Elements()))
	for _, item := range list.Elements() {
		if name, ok := item.Get("name").Str(); ok {
			items[name] = item
		}
	}
	return items
}

func (l linker) environment(container *syntax.Node) {
	for _, variable := range container.Get("env").Elements() {
		if from := variable.Get("valueFrom"); from != nil {
			l.selected(ConfigMap, from.Get("configMapKeyRef"))
			l.selected(Secret, from.Get("secretKeyRef"))
		}
	}
	for _, from := range container.Get("envFrom").Elements() {
		l.files(ConfigMap, from.Get("configMapRef"), "name")
		l.files(Secret, from.Get("secretRef"), "name")
	}
}

// files links a source that takes a whole object, or the keys in its items.
func (l linker) files(target Type, source *syntax.Node, nameField string) {
	if !source.Present() {
		return
	}
	link := Link{Target: target, Name: source.Get(nameField), Optional: !source.Get("optional").NotTrue()}
	l.add(link)
	for _, item := range source.Get("items").Elements() {
		link.Part, link.Use, link.Repeat = item.Get("key"), ByKey, true
		l.add(link)
	}
}

// subPath links a mount of one file, which is a key unless the volume renames its keys.
func (l linker) subPath(volume, subPath *syntax.Node) {
	target, source, nameField := ConfigMap, volume.Get("configMap"), "name"
	if !source.Present() {
		target, source, nameField = Secret, volume.Get("secret"), "secretName"
	}
	if source.Present() && source.Get("items").Empty() && subPath.Text != "." && !strings.Contains(subPath.Text, "/") {
		l.add(Link{
			Target: target, Name: source.Get(nameField), Part: subPath, Use: ByKey,
			Optional: !source.Get("optional").NotTrue(), Repeat: true,
		})
	}
}

// binding links the role first, then each subject. One that is unknown is linked without a name.
func (l linker) binding(root *syntax.Node) {
	unknown := &syntax.Node{}
	switch role := root.Get("roleRef"); {
	case role.Entry("name") == nil || !role.Get("kind").Known():
		l(Link{Target: ClusterRole, Name: unknown, Global: true})
	case role.Get("kind").Equals(Role.Kind):
		l.named(Role, role.Get("name"))
	default:
		l.global(ClusterRole, role.Get("name"))
	}
	complete := root.Get("subjects").Complete()
	for _, subject := range root.Get("subjects").Elements() {
		switch kind, _ := subject.Get("kind").Str(); kind {
		case ServiceAccount.Kind:
			l.add(Link{Target: ServiceAccount, Name: subject.Get("name"), Namespace: subject.Get("namespace")})
		case User.Kind, UserGroup.Kind:
			l.global(Type{rbacGroup, kind}, subject.Get("name"))
		default:
			complete = false
		}
	}
	if !complete {
		l(Link{Target: ServiceAccount, Name: unknown, Global: true})
	}
}

// issuesCertificates reports whether the object may have its TLS Secrets made on demand.
func issuesCertificates(root *syntax.Node) bool {
	annotations := root.At("metadata", "annotations")
	return !annotations.Complete() || slices.ContainsFunc(annotations.Entries(), func(annotation *syntax.Node) bool {
		return strings.Contains(annotation.Key, "cert") || strings.Contains(annotation.Key, "acme")
	})
}

func (l linker) ingress(spec *syntax.Node, onDemand bool) {
	backend := func(service *syntax.Node) {
		link := Link{Target: Service, Name: service.Get("name"), Part: service.At("port", "number"), Use: ByPortNumber}
		if name := service.Get("port").Entry("name"); name != nil {
			link.Part, link.Use = name, ByPortName
		}
		l.add(link)
	}
	l.global(Type{"networking.k8s.io", "IngressClass"}, spec.Get("ingressClassName"))
	backend(spec.At("defaultBackend", "service"))
	for _, rule := range spec.Get("rules").Elements() {
		for _, path := range rule.At("http", "paths").Elements() {
			backend(path.At("backend", "service"))
		}
	}
	for _, tls := range spec.Get("tls").Elements() {
		l.add(Link{Target: Secret, Name: tls.Get("secretName"), Optional: onDemand})
	}
}
