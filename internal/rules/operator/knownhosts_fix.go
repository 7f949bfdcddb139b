package operator

import (
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const mountHostsTitle = "Mount a known_hosts file in init container fetch"

// What the fixes name their parts.
const (
	hostsVolume    = "known-hosts"
	hostsFolder    = "/etc/ssh-known-hosts"
	hostsConfigMap = "git-known-hosts"
	hostsKey       = "known_hosts"
)

// hostsFile is a known_hosts file as a fix supplies it.
type hostsFile struct {
	volume syntax.Pairs
	key    string
	// edits make its ConfigMap, if they need to.
	edits []syntax.Edit
	// replacesAttempt means that the file has whatever keys the former variable gave.
	replacesAttempt bool
}

func (f hostsFile) variable() syntax.Pairs {
	return fields("name", knownHostsVariable, "value", hostsFolder+"/"+f.key)
}

func hostsMount() syntax.Pairs {
	return fields("name", hostsVolume, "mountPath", hostsFolder, "readOnly", true)
}

// hostsFileFor mounts the object that a previous attempt reads, if that may hold the keys, and otherwise a
// ConfigMap. The attempt may be nil.
func (c *checker) hostsFileFor(attempt *variable, volumes *syntax.Node) hostsFile {
	file := hostsFile{volume: fields("name", hostsVolume), key: hostsKey}
	var given content
	if attempt != nil {
		given = c.contentOf(attempt)
		file.replacesAttempt = given.traits.Has(index.Seen) && !given.traits.Has(index.HostKey)
	}
	if named(volumes, hostsVolume) != nil {
		return file
	}
	if attempt != nil && attempt.indirect {
		reference, known := attempt.from.Reference(c.namespace)
		if known && reference.Part != "" && (given.traits.Has(index.HostKey) || !given.traits.Has(index.Seen)) {
			source := fields("configMap", fields("name", reference.Name))
			if reference.Target == index.Secret {
				source = fields("secret", fields("secretName", reference.Name))
			}
			return hostsFile{volume: append(file.volume, source...), key: reference.Part, replacesAttempt: true}
		}
	}
	file.volume = append(file.volume, fields("configMap", fields("name", hostsConfigMap))...)
	if c.find(index.ConfigMap, hostsConfigMap).None() {
		keys := ""
		if given.traits.Has(index.HostKey) && !attempt.indirect {
			keys = given.text
		}
		file.edits = c.appendHostsConfigMap(keys)
		file.replacesAttempt = file.replacesAttempt || keys != "" && file.edits != nil
	}
	return file
}

// appendHostsConfigMap returns the edit that adds one to the file, or nil unless that is a stream of YAML documents.
func (c *checker) appendHostsConfigMap(keys string) []syntax.Edit {
	object := c.pass.Object
	isUnwritable := func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) }
	if object == nil || object.Origin != rules.Manifest || object.Root.Style != syntax.Block ||
		c.pass.InTarget() || strings.ContainsFunc(keys, isUnwritable) {
		return nil
	}
	source := c.pass.Source
	metadata := fields("name", hostsConfigMap)
	if c.namespace != "" {
		metadata = append(metadata, fields("namespace", c.namespace)...)
	}
	text := "---\n" + yaml.DialectOf("").RenderBlock(fields("apiVersion", "v1", "kind", "ConfigMap", "metadata", metadata), 2) +
		"data:\n  " + hostsKey + ": "
	if keys == "" {
		text += `""` + "\n"
	} else {
		text += "|\n"
	}
	for line := range strings.FieldsFuncSeq(keys, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text += "    " + strings.TrimSpace(line) + "\n"
	}
	if !strings.HasSuffix(source.Text, "\n") {
		text = "\n" + text
	}
	if strings.Contains(source.Text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []syntax.Edit{source.Span(len(source.Text), len(source.Text)).Replace(text)}
}

// pointAt returns the edits that make a variable give the file's path, or nil if that would lose its keys.
func (f hostsFile) pointAt(v *variable) []syntax.Edit {
	path := hostsFolder + "/" + f.key
	switch {
	case !f.replacesAttempt:
		return nil
	case v.indirect:
		removed, inserted := v.entry.Get("valueFrom").Remove(), v.entry.Dialect().Insert(v.entry, fields("value", path))
		if removed == nil || inserted == nil {
			return nil
		}
		return append(removed, inserted...)
	case v.value.Style == syntax.Literal || v.value.Style == syntax.Folded:
		return []syntax.Edit{v.value.Span.Replace(path)}
	}
	return v.value.Set(path)
}

// mountHosts returns the edits that give fetch a known_hosts file in place of a previous attempt, which may be nil.
func (w *workspace) mountHosts(attempt *variable) []syntax.Edit {
	file := w.hostsFileFor(attempt, w.pod.Get("volumes"))
	fetch := fields("name", fetchContainer, "env", []any{file.variable()}, "volumeMounts", []any{hostsMount()})
	var others []syntax.Edit
	switch {
	case attempt == nil:
	case attempt.entry.Container().Container() == w.fetch:
		fetch, others = fields("name", fetchContainer, "volumeMounts", []any{hostsMount()}), file.pointAt(attempt)
		if others == nil {
			return nil
		}
	case file.replacesAttempt:
		others = removeVariable(attempt.entry)
	}
	// The CRD requires containers, and an empty list keeps the operator's own.
	pod := fields("containers", []any{}, "initContainers", []any{fetch}, "volumes", []any{file.volume})
	spec := fields("podTemplate", fields("spec", pod))
	if w.isStack {
		spec = fields("workspaceTemplate", fields("spec", spec))
	}
	return thenAppend(graft(w.pass.Object.Root.Get("spec"), spec, others...), file.edits)
}

// removeVariable takes its list or mapping too, if nothing else is in that but something is beside it.
func removeVariable(entry *syntax.Node) []syntax.Edit {
	if holder := entry.Container(); len(holder.Items) == 1 && holder.Complete() && len(holder.Container().Items) > 1 {
		return holder.Remove()
	}
	return entry.Remove()
}

// mountControllerHosts returns the edits that move the keys in the chart's values to a file.
func (c *checker) mountControllerHosts(root *syntax.Node, attempt *variable) []syntax.Edit {
	file := c.hostsFileFor(attempt, root.Get("extraVolumes"))
	pointed := file.pointAt(attempt)
	if pointed == nil {
		return nil
	}
	wanted := fields("extraVolumeMounts", []any{hostsMount()}, "extraVolumes", []any{file.volume})
	return thenAppend(graft(root, wanted, pointed...), file.edits)
}

// thenAppend adds a document after the other edits, the last of which may be at the end of the file too.
func thenAppend(edits, document []syntax.Edit) []syntax.Edit {
	if edits == nil {
		return nil
	}
	return joinAdjacent(append(edits, document...))
}
