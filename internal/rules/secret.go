package rules

import "pulumi-k8s-lsp/internal/syntax"

// maskSecret masks everything in a Secret that is not known to be harmless, so that
// values under a misspelt or misplaced key stay hidden too.
func (p *Pass) maskSecret() {
	if !p.Object.mayBeSecret() {
		return
	}
	for _, entry := range p.Object.Root.Entries() {
		switch entry.Key {
		case "apiVersion", "kind", "Kind", "type", "immutable":
			p.maskUnlessScalar(entry)
		case "metadata":
			p.maskMetadata(entry)
		default:
			p.Mask(entry)
		}
	}
}

// mayBeSecret reports whether the object is a Secret, or could be one whose kind is misspelt or lost.
func (o *Object) mayBeSecret() bool {
	if o.Kind == "" {
		return o.Root.Entry("data") != nil || o.Root.Entry("stringData") != nil
	}
	return o.Kind == "Secret" || Distance(o.Kind, "Secret", 1) <= 1
}

func (p *Pass) maskMetadata(metadata *syntax.Node) {
	for _, entry := range metadata.Entries() {
		switch entry.Key {
		case "name", "generateName", "namespace":
			p.maskUnlessScalar(entry)
		case "labels", "annotations":
			for _, value := range entry.Entries() {
				p.maskUnlessScalar(value)
			}
			p.Mask(entry.Entry("kubectl.kubernetes.io/last-applied-configuration"))
		default:
			p.Mask(entry)
		}
	}
}

func (p *Pass) maskUnlessScalar(node *syntax.Node) {
	if node.Kind.IsCollection() {
		p.Mask(node)
	}
}
