package index

import (
	"cmp"
	"encoding/json"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unique"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// Summarize returns the summary of an object's tree, or nil if it needs none.
func Summarize(root *syntax.Node, group, kind string) *Object {
	if kind == "" || len(root.Entries()) == 0 {
		return nil
	}
	both := &struct {
		object  Object
		summary Summary
	}{}
	both.object.Summary = &both.summary
	b := builders.Get().(*builder)
	defer builders.Put(b)
	b.Summary, b.text, b.links = &both.summary, b.text[:0], b.links[:0]
	b.identity(root, Type{group, kind})
	b.contents(root)
	if template := PodTemplate(root, b.Type); template != nil {
		b.pod(template)
	}
	b.references(root)
	b.signature = maphash.Bytes(seed, b.text)
	b.detach(len(b.text))
	b.Summary = nil
	return &both.object
}

// builder spells out in text all that it learns but places, so that the text
// differs exactly when the meaning does.
type builder struct {
	*Summary
	text  []byte
	links []Reference
}

var builders = sync.Pool{New: func() any { return new(builder) }}

func (b *builder) keep(text string) string {
	b.text = append(append(b.text, text...), 0)
	return text
}

func (b *builder) mark(c byte) { b.text = append(b.text, c) }

func (b *builder) flag(set bool) bool {
	if set {
		b.mark(1)
	} else {
		b.mark(2)
	}
	return set
}

// str keeps a known string, or "".
func (b *builder) str(node *syntax.Node) string {
	text, _ := node.Str()
	return b.keep(text)
}

// number keeps a known number, or 0.
func (b *builder) number(node *syntax.Node) int32 {
	number, ok := node.Int()
	if !ok || number != int64(int32(number)) {
		b.keep("")
		return 0
	}
	b.keep(node.Text)
	return int32(number)
}

func (b *builder) at(node *syntax.Node) Place {
	if node == nil || node.Span.Source == nil {
		return Place{}
	}
	return b.place(node.Span.FirstLine(), node.Text)
}

func (b *builder) place(span syntax.Span, value string) Place {
	location := span.Location()
	if location.Path == "" {
		return Place{}
	}
	place := Place{start: int32(location.Start), end: int32(location.End), form: opaque}
	if location.Path != b.Path {
		place.file = unique.Make(location.Path)
	}
	switch written := span.Text(); {
	case value == "" || len(written) != location.End-location.Start:
	case written == value:
		place.form = bare
	case len(written) == len(value)+2 && written[1:len(written)-1] == value && written[0] == written[len(written)-1]:
		place.form = quoted
	}
	return place
}

func (b *builder) identity(root *syntax.Node, typ Type) {
	metadata := root.Get("metadata")
	name := metadata.Entry("name")
	if b.Path = root.Span.Location().Path; b.Path == "" && name != nil {
		b.Path = name.Span.Location().Path
	}
	b.Type = Type{b.keep(typ.Group), b.keep(typ.Kind)}
	b.Name, b.Namespace = b.str(name), b.str(metadata.Get("namespace"))
	if b.NameAt = b.at(name); b.NameAt.form == nowhere {
		b.NameAt = b.place(root.Span.FirstLine(), "")
	}
	b.Labels = b.labels(metadata.Get("labels"))
}

// contents summarises what only some kinds have.
func (b *builder) contents(root *syntax.Node) {
	spec, annotations := root.Get("spec"), root.At("metadata", "annotations")
	switch b.Type {
	case ConfigMap:
		b.dataKeys(root.Get("data"), root.Get("binaryData"))
	case Secret:
		b.dataKeys(root.Get("stringData"), root.Get("data"))
		// The token controller adds keys to a service account's Secret.
		if secretType := root.Get("type"); secretType.Equals("kubernetes.io/service-account-token") {
			b.KeysOpen = true
		}
	case Stack:
		b.stackKeys(spec)
	case Program:
		b.programKeys(root.At("program", "configuration"))
	case Service:
		b.Selector = b.labels(spec.Get("selector"))
		b.servicePorts(spec)
		if spec.Present() {
			b.SpecAt = b.place(spec.Heading(), "")
		}
	case NetworkPolicy:
		b.Selector = b.labels(spec.At("podSelector", "matchLabels"))
	case Budget:
		b.Selector = b.labels(spec.At("selector", "matchLabels"))
	case Volume, LimitRange, Quota:
		b.flatten(spec, "")
		b.flag(b.Spec.Open)
	case RuntimeClass:
		b.flatten(root.At("scheduling", "nodeSelector"), "")
	case Namespace:
		b.flatten(annotations.Get(NodeSelectorAnnotation), "")
	case Policy, PolicyBinding:
		if encoded, err := json.Marshal(spec.Value()); err == nil && spec.Settled() {
			b.JSON = b.keep(string(encoded))
		}
	case MutatingWebhook:
		b.mutatedResources(root)
	case Application:
		b.valuesFiles(spec)
	case Gateway:
		b.namedItems(spec.Get("listeners"))
	case ServiceMonitor, PodMonitor:
		b.monitor(spec)
	case destinationRule:
		b.meshHost(spec)
	default:
		if maker, makes := secretMakers[b.Type]; makes {
			annotations = b.madeSecret(root, maker)
		}
	}
	b.sortKeys()
	b.flag(b.KeysOpen)
	b.Copied = b.flag(slices.ContainsFunc(annotations.Entries(), asksForCopies))
}

func asksForCopies(annotation *syntax.Node) bool {
	switch domain, _, _ := strings.Cut(annotation.Key, "/"); domain {
	case "reflector.v1.k8s.emberstack.com", "replicator.v1.mittwald.de", "kubed.appscode.com":
		return true
	}
	return false
}

// maxItems bounds the labels and ports that are kept, since rules compare each with each.
const maxItems = 256

func (b *builder) labels(mapping *syntax.Node) Labels {
	entries := mapping.Entries()
	labels := Labels{Open: !mapping.Complete() || len(entries) > maxItems}
	if entries = entries[:min(len(entries), maxItems)]; len(entries) > 0 {
		labels.Items = make([]Label, 0, len(entries))
	}
	for _, entry := range entries {
		value, known := entry.StrOr("")
		if !known {
			labels.Open = true
			continue
		}
		labels.Items = append(labels.Items, Label{b.keep(entry.Key), b.keep(value), b.place(entry.KeySpan, entry.Key), b.at(entry)})
	}
	b.flag(labels.Open)
	return labels
}

func (b *builder) flatten(node *syntax.Node, prefix string) {
	b.Spec.Open = b.Spec.Open || !node.Known() || node.Is(syntax.Open) || len(b.Spec.Items) == maxItems
	if !node.Present() || len(b.Spec.Items) == maxItems {
		return
	}
	if node.Scalar() && placeholder.In(node.Text) {
		b.Spec.Open = true
	} else if node.Scalar() {
		b.Spec.Items = append(b.Spec.Items, Label{Key: b.keep(strings.TrimPrefix(prefix, "/")), Value: b.keep(node.Text), ValueAt: b.at(node)})
	}
	for i, item := range node.Items {
		b.flatten(item, prefix+"/"+cmp.Or(item.Key, strconv.Itoa(i)))
	}
}

func (b *builder) servicePorts(spec *syntax.Node) {
	ports := spec.Get("ports")
	// An ExternalName Service passes any port on.
	b.Ports.Open = !ports.Complete() || ports.Empty() || !spec.Get("externalName").Empty()
	for _, item := range ports.Elements() {
		port, target := b.port(&b.Ports, item, "port"), item.Get("targetPort")
		port.TargetName, port.TargetNumber, port.TargetAt = b.str(target), b.number(target), b.at(target)
		if b.flag(target.Absent()) {
			port.TargetNumber = port.Number
		}
	}
	b.flag(b.Ports.Open)
}

func (b *builder) port(ports *Ports, item *syntax.Node, numberField string) *Port {
	name, number := item.Get("name"), item.Get(numberField)
	port := Port{Name: b.str(name), Number: b.number(number), NameAt: b.at(name), NumberAt: b.at(number)}
	ports.Open = ports.Open || !name.Known() || port.Number == 0 || len(ports.Items) == maxItems
	if len(ports.Items) == maxItems {
		return &Port{}
	}
	ports.Items = append(ports.Items, port)
	return &ports.Items[len(ports.Items)-1]
}

func (b *builder) pod(template *syntax.Node) {
	b.Pod = &Pod{Labels: b.labels(template.At("metadata", "labels"))}
	ports := &b.Pod.Ports
	for _, list := range [...]string{"containers", "initContainers"} {
		containers := template.At("spec", list)
		ports.Open = ports.Open || !containers.Complete()
		for _, container := range containers.Elements() {
			ports.Open = ports.Open || !container.Get("ports").Complete()
			for _, item := range container.Get("ports").Elements() {
				b.port(ports, item, "containerPort")
			}
		}
	}
	b.flag(ports.Open)
}

func (b *builder) references(root *syntax.Node) {
	isBinding := b.Type == RoleBinding || b.Type == ClusterRoleBinding
	Links(root, b.Type, func(link Link) {
		reference, known := link.Reference(b.Namespace)
		// Rules need to know that a binding has an unknown subject.
		if !known && !isBinding {
			return
		}
		reference.Target = Type{b.keep(link.Target.Group), b.keep(link.Target.Kind)}
		reference.Name, reference.Namespace, reference.Part = b.keep(reference.Name), b.keep(reference.Namespace), b.keep(reference.Part)
		reference.NameAt, reference.PartAt = b.at(link.Name), b.at(link.Part)
		if link.Spelling != Plain {
			_, offset, _ := link.Spelling.split(link.Name.Text)
			reference.NameAt = reference.NameAt.within(offset, len(reference.Name))
		}
		b.mark(byte(reference.Use))
		b.flag(reference.Optional)
		b.flag(reference.Repeat)
		b.links = append(b.links, reference)
	})
	b.References = append(b.References, b.links...)
	clear(b.links)
}

// PodTemplate returns the mapping that holds the metadata and spec of a
// workload's pods, or nil. A custom kind is a workload if it has the usual shape.
func PodTemplate(root *syntax.Node, typ Type) *syntax.Node {
	switch typ {
	case Type{"", "Pod"}:
		return root
	case Type{"batch", "CronJob"}:
		return root.At("spec", "jobTemplate", "spec").Entry("template")
	}
	template := root.Get("spec").Entry("template")
	if typ.Group == "apps" || template.Get("spec").Entry("containers") != nil {
		return template
	}
	return nil
}

// NodeSelectorAnnotation, on a Namespace, holds the selector that the PodNodeSelector plugin adds to its pods.
const NodeSelectorAnnotation = "scheduler.alpha.kubernetes.io/node-selector"
