package operator

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

const mountHostsTitle = "Mount a known_hosts file in init container fetch"

// mountHosts returns the edits that write the volume, the mount and the variable
// on fetch. It mounts the object that a previous attempt reads, if that may hold the keys.
func (w *workspace) mountHosts(attempt *variable) []syntax.Edit {
	const volumeName, folder = "known-hosts", "/etc/ssh-known-hosts"
	if named(w.pod.Get("volumes"), volumeName) != nil {
		return w.wireHosts(attempt, fields("name", volumeName), folder, "known_hosts")
	}
	volume, key := fields("name", volumeName, "configMap", fields("name", "git-known-hosts")), "known_hosts"
	if attempt != nil && attempt.indirect {
		reference, known := attempt.from.Reference(w.namespace)
		if traits := w.contentOf(attempt).traits; known && reference.Part != "" && (traits.Has(index.HostKey) || !traits.Has(index.Seen)) {
			volume[1], key = syntax.Pair{Key: "configMap", Value: fields("name", reference.Name)}, reference.Part
			if reference.Target == index.Secret {
				volume[1] = syntax.Pair{Key: "secret", Value: fields("secretName", reference.Name)}
			}
		}
	}
	return w.wireHosts(attempt, volume, folder, key)
}

func (w *workspace) wireHosts(attempt *variable, volume syntax.Pairs, folder, key string) []syntax.Edit {
	fetch := fields("name", fetchContainer,
		"env", []any{fields("name", knownHostsVariable, "value", folder+"/"+key)},
		"volumeMounts", []any{fields("name", volume[0].Value, "mountPath", folder, "readOnly", true)})
	// The CRD requires containers, and an empty list keeps the operator's own.
	spec := fields("podTemplate", fields("spec", fields("containers", []any{}, "initContainers", []any{fetch}, "volumes", []any{volume})))
	if w.isStack {
		spec = fields("workspaceTemplate", fields("spec", spec))
	}
	var removed []syntax.Edit
	if attempt != nil && attempt.indirect && attempt.entry.Container().Container() == w.fetch {
		if removed = attempt.entry.Get("valueFrom").Remove(); removed == nil {
			return nil
		}
	}
	return graft(w.pass.Object.Root.Get("spec"), spec, removed...)
}
