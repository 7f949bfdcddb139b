package assist

import (
	"cmp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxSelecting bounds the selectors that are followed to one workload.
const maxSelecting = 1000

// indexedAt finds a name under the cursor that may cross files.
func (d Document) indexedAt(offset int) *symbol {
	for _, object := range d.Known.Index.File(d.Path) {
		under := func(place index.Place) bool { return d.covers(object.Locate(place), offset) }
		if found := d.declaredIn(object, under); found != nil {
			return found
		}
		if found := d.namedIn(object, under); found != nil {
			return found
		}
	}
	return nil
}

// declaredIn finds what an object defines: its name, keys, ports and pod labels.
func (d Document) declaredIn(object *index.Object, under func(index.Place) bool) *symbol {
	owner := []*index.Object{object}
	if under(object.NameAt) && object.Name != "" {
		return d.objectSymbol(object.Name, owner)
	}
	for _, key := range object.Keys {
		if under(key.At) {
			return d.partSymbol(index.ByKey, key.Name, owner)
		}
	}
	for _, port := range object.Ports.Items {
		if under(port.NameAt) {
			return d.partSymbol(index.ByPortName, port.Name, owner)
		}
		if under(port.NumberAt) {
			return d.partSymbol(index.ByPortNumber, strconv.Itoa(int(port.Number)), owner)
		}
	}
	if object.Pod != nil {
		if label := labelUnder(object.Pod.Labels, under); label != nil {
			return d.labelSymbol(label.Key, owner)
		}
	}
	return nil
}

// namedIn finds what an object refers to.
func (d Document) namedIn(object *index.Object, under func(index.Place) bool) *symbol {
	known := d.Known.Index
	for i := range object.References {
		switch reference := &object.References[i]; {
		case under(reference.NameAt):
			return d.objectSymbol(reference.Name, known.Resolve(reference, d.Path).Objects)
		case under(reference.PartAt):
			return d.partSymbol(reference.Use, reference.Part, known.Resolve(reference, d.Path).Objects)
		}
	}
	selected := func() []*index.Object { return d.selectedBy(object) }
	if label := labelUnder(object.Selector, under); label != nil && object.Type != index.ServiceMonitor {
		return d.labelSymbol(label.Key, selected())
	}
	for _, port := range object.Ports.Items {
		if under(port.TargetAt) && object.Type == index.ServiceMonitor {
			return d.partSymbol(index.ByPortName, port.TargetName, selected())
		} else if under(port.TargetAt) {
			return d.targetPortSymbol(port, selected())
		}
	}
	return nil
}

// selectedBy returns the workloads, or for a ServiceMonitor the Services, that an object's selector picks.
func (d Document) selectedBy(object *index.Object) []*index.Object {
	if object.IsMonitor() {
		return d.Known.Index.Monitored(object, func(other *index.Object) bool { return object.SelectsIn(other.Namespace) }).Objects
	}
	return d.Known.Index.Selected(object.Selector, object.Namespace, d.Path).Objects
}

func labelUnder(labels index.Labels, under func(index.Place) bool) *index.Label {
	for i, label := range labels.Items {
		if under(label.KeyAt) || under(label.ValueAt) {
			return &labels.Items[i]
		}
	}
	return nil
}

func placed(object *index.Object, place index.Place) occurrence {
	return occurrence{object.Locate(place), func(name string) []syntax.Edit { return object.Replace(place, name) }}
}

func (d Document) objectSymbol(name string, objects []*index.Object) *symbol {
	found := &symbol{name: name, problem: firstProblem(validation.IsDNS1123Subdomain)}
	for _, object := range objects {
		found.definitions = append(found.definitions, placed(object, object.NameAt))
		if object.Name != name {
			found.fixed = "this name is made by " + object.Kind + " " + syntax.Quote(object.Name) + "; change it there"
		}
		found.problem = func(next string) string {
			namesakes := d.Known.Index.Find(object.Type, object.Namespace, next, object.Path).Objects
			collides := func(other *index.Object) bool { return d.areDeployedTogether(object, other) }
			if next != name && slices.ContainsFunc(namesakes, collides) {
				return "that name is taken"
			}
			return metadata.NameProblem(object.Group, object.Kind, next, d.Engine.Catalog.Release())
		}
		for _, mention := range d.Known.Index.Referrers(object) {
			if mention.Name == name {
				found.uses = append(found.uses, placed(mention.From, mention.NameAt))
			}
		}
	}
	found.obstacle = func() string { return cmp.Or(d.namesakeOf(objects), d.overlayNaming(objects, name)) }
	return found
}

// partSymbol is a key or a Service port of the objects.
func (d Document) partSymbol(use index.Use, name string, objects []*index.Object) *symbol {
	found := &symbol{name: name, problem: firstProblem(validation.IsConfigMapKey)}
	switch use {
	case index.ByPortName:
		found.problem = firstProblem(validation.IsDNS1123Label)
	case index.ByPortNumber:
		found.fixed = errNoName.Error()
	}
	for _, object := range objects {
		key, port := object.Key(name), object.Ports.For(&index.Reference{Use: use, Part: name})
		switch {
		case use == index.ByKey && key != nil:
			found.definitions = append(found.definitions, placed(object, key.At))
		case use == index.ByPortName && port != nil:
			found.definitions = append(found.definitions, placed(object, port.NameAt))
		case use == index.ByPortNumber && port != nil:
			found.definitions = append(found.definitions, placed(object, port.NumberAt))
		}
		validate := found.problem
		found.problem = func(next string) string {
			if next != name && (object.Key(next) != nil || object.Ports.Named(next) != nil) {
				return "that name is taken"
			}
			return validate(next)
		}
		for _, mention := range slices.Concat(d.Known.Index.Referrers(object), d.Known.Index.ReferrersAs(object, object.Makes)) {
			if mention.Use == use && mention.Part == name {
				found.uses = append(found.uses, placed(mention.From, mention.PartAt))
			}
		}
		if use == index.ByPortName {
			found.uses = append(found.uses, portsNamed(d.Known.Index.Monitoring(object, maxSelecting), name)...)
		}
		if object.Kind == "ExternalSecret" || object.Kind == "SealedSecret" {
			found.fixed = "this key is made by " + object.Kind + " " + syntax.Quote(object.Name) + ", whose templates may read it"
		}
	}
	found.obstacle = func() string {
		return cmp.Or(d.namesakeOf(objects), d.overlayNaming(objects, name), d.subPathNaming(objects, found))
	}
	return found
}

// labelSymbol is a label of the workloads' pods.
func (d Document) labelSymbol(key string, workloads []*index.Object) *symbol {
	found := &symbol{name: key, fixed: "a label cannot be renamed, since a workload's selector is immutable"}
	for _, workload := range workloads {
		if label := workload.Pod.Labels.Get(key); label != nil {
			found.definitions = append(found.definitions, placed(workload, label.KeyAt))
		}
		for _, selecting := range d.Known.Index.Selecting(workload, maxSelecting) {
			if label := selecting.Selector.Get(key); label != nil {
				found.uses = append(found.uses, placed(selecting, label.KeyAt))
			}
		}
	}
	return found
}

// targetPortSymbol is the container port that a Service's port leads to.
func (d Document) targetPortSymbol(port index.Port, workloads []*index.Object) *symbol {
	found := &symbol{name: port.TargetName, problem: firstProblem(validation.IsValidPortName)}
	for _, workload := range workloads {
		if numbered := workload.Pod.Ports.Numbered(port.TargetNumber); port.TargetName == "" && numbered != nil {
			found.definitions, found.fixed = append(found.definitions, placed(workload, numbered.NumberAt)), errNoName.Error()
		}
		if named := workload.Pod.Ports.Named(port.TargetName); port.TargetName != "" && named != nil {
			// The probes that name the port are in the workload's tree, not its summary.
			if inPod := d.podNameIn(workload.Locate(named.NameAt)); inPod != nil {
				found.definitions, found.uses = append(found.definitions, inPod.definitions...), append(found.uses, inPod.uses...)
			}
		}
	}
	return found
}

func (d Document) podNameIn(at syntax.Location) *symbol {
	if at.Path != d.Path {
		text, err := d.Known.Files.Read(at.Path)
		if err != nil || at.End > len(text) {
			return nil
		}
		d.Path, d.Text, d.Language = at.Path, text, ""
	}
	return d.parse(at.Start).podNameAt(at.Start)
}

// targetPorts returns where Services name a port of the workload's pods.
func (d Document) targetPorts(workload *index.Object, name string) []occurrence {
	return portsNamed(d.Known.Index.Selecting(workload, maxSelecting), name)
}

// portsNamed returns where some Services or monitors ask for a port.
func portsNamed(selecting []*index.Object, name string) (uses []occurrence) {
	for _, service := range selecting {
		for _, port := range service.Ports.Items {
			if port.TargetName == name {
				uses = append(uses, placed(service, port.TargetAt))
			}
		}
	}
	return uses
}

// summaryOf returns the summary of one of this file's objects, or nil.
func (d Document) summaryOf(root *syntax.Node) *index.Object {
	summaries, whole := d.Known.Index.File(d.Path), root.Span.Location()
	i := slices.IndexFunc(summaries, func(object *index.Object) bool { return d.covers(whole, object.Locate(object.NameAt).Start) })
	if i < 0 {
		return nil
	}
	return summaries[i]
}
