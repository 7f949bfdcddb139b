package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// refTypes are the types of ResourceRef, and refBlocks the field that each reads.
var (
	refTypes  = []string{"Secret", "Literal", "Env", "FS"}
	refBlocks = []string{"secret", "literal", "env", "filesystem"}
)

func (w *workspace) checkResourceRefs() {
	index.ResourceRefs(w.stack, func(ref *syntax.Node, inGitAuth bool) {
		if block := w.checkRefType(ref, inGitAuth); block != nil {
			w.checkRefBlocks(ref, block)
		}
	})
	if w.release == v1 {
		return
	}
	for _, ref := range w.stack.Get("secretsRef").Entries() {
		if ref.Get("type").Equals("Secret") {
			w.checkVolumeName("secret-", ref.At("secret", "name"))
		}
	}
	for _, ref := range w.stack.Get("configRef").Entries() {
		w.checkVolumeName("configmap-", ref.Get("name"))
	}
}

// checkRefType returns the block that the controller reads, or nil if it reads none.
func (w *workspace) checkRefType(ref *syntax.Node, inGitAuth bool) *syntax.Node {
	typ := ref.Get("type")
	name, known := typ.Str()
	position := slices.Index(refTypes, name)
	switch {
	case !known:
	case position < 0:
		nearest := rules.Nearest(name, refTypes)
		finding := report(w.pass, refTypeUnknown, typ, "type %s is unknown to the operator, so the Stack never runs; %s",
			typ.Show(), didYouMean(nearest, "use Secret or Literal"))
		if nearest == "Secret" && strings.EqualFold(name, nearest) {
			finding.Fix("Change to Secret", typ.Set(nearest))
		} else {
			finding.SuggestValue(typ, nearest)
		}
	case inGitAuth && name != "Secret" && w.release >= v20:
		report(w.pass, refTypeUnsupported, typ, "gitAuth takes only type Secret since operator 2.0; %s stalls the Stack", name)
	case (name == "Env" || name == "FS") && w.release >= v21:
		report(w.pass, refTypeUnsupported, typ, "type %s is no longer supported, and stalls the Stack; use a Secret or a Literal", name)
	case ref.Get(refBlocks[position]).Absent():
		finding := w.pass.ReportKey(refSelectorMissing, ref, "type %s needs a %q block, without which the Stack never runs",
			name, refBlocks[position])
		for i, block := range refBlocks[:2] {
			if ref.Get(block).Present() {
				finding.SuggestValue(typ, refTypes[i])
			}
		}
	default:
		return ref.Get(refBlocks[position])
	}
	return nil
}

func (w *workspace) checkRefBlocks(ref, block *syntax.Node) {
	if !block.Present() {
		return
	}
	for _, other := range setAmong(ref, refBlocks...) {
		if other != block {
			w.pass.ReportKey(refSelectorUnused, other, "%s is ignored, because type is %s; remove it", other.Key, ref.Get("type").Text).
				Suggest("Remove "+other.Key, other.Remove())
		}
	}
	namespace := block.Get("namespace")
	if name, _ := namespace.Str(); name != "" && w.namespace != "" && name != w.namespace {
		finding := w.reject(refCrossNamespace, namespace,
			"a Stack reads Secrets only in its own namespace, so %s stalls it; copy the Secret to %s and remove this field",
			namespace.Show(), syntax.Quote(w.namespace)).Suggest("Remove namespace", namespace.Remove())
		if w.release == v1 {
			finding.As(rules.Warning) // it has a switch that allows this
		}
	}
}

// maxLabel is the longest that the name of a volume can be.
const maxLabel = 63

func (w *workspace) checkVolumeName(prefix string, name *syntax.Node) {
	text, _ := name.Str()
	switch {
	case strings.Contains(text, "."):
		report(w.pass, refVolumeName, name,
			"the operator mounts this as volume %s, and a volume's name cannot hold a dot, so Kubernetes refuses the workspace pod; "+
				"rename the object", syntax.Quote(prefix+text))
	case len(prefix+text) > maxLabel:
		report(w.pass, refVolumeName, name,
			"the operator names a volume after this, which is then too long, so Kubernetes refuses the workspace pod; "+
				"rename the object to at most %d characters",
			maxLabel-len(prefix))
	}
}
