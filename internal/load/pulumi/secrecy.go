package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// cause says why a value is secret.
type cause struct {
	// tainted is the resource whose metadata is secret, if that is the only reason.
	tainted *Resource
	// why and remedy are then words for a message, and at is where to report it.
	why, remedy string
	at          *syntax.Node
}

var plainSecret = &cause{}

type secrecyKey struct {
	resource *Resource
	path     string
}

// declaredSecrets are those that other providers declare secret, by type.
var declaredSecrets = [][]string{
	{"random:RandomPassword", "result", "bcryptHash"},
	{"random:RandomBytes", "base64", "hex"},
	{"tls:PrivateKey", "privateKeyPem", "privateKeyOpenssh", "privateKeyPemPkcs8"},
	{"aws:AccessKey", "secret", "sesSmtpPasswordV4"},
	{"gcp:Key", "privateKey"},
}

// causeOf returns why a node itself is secret, or nil.
func (p *Program) causeOf(n *syntax.Node) *cause {
	f := p.flowOf(n)
	if f == nil {
		return nil
	}
	if f.secret {
		return plainSecret
	}
	var found *cause
	for _, read := range f.reads {
		if read.revealed || len(read.path) == 0 {
			continue
		}
		if c := read.resource.secrecyOf(read.path); c != nil && (found == nil || c.tainted == nil) {
			found = c
		}
	}
	return found
}

// secretsIn visits the outermost secret values at and below a node, as long as visit returns true.
func (p *Program) secretsIn(n *syntax.Node, visit func(*syntax.Node, *cause) bool) bool {
	if n == nil {
		return true
	}
	if c := p.causeOf(n); c != nil {
		return visit(n, c)
	}
	if origin := script.OriginOf(n); origin != nil && origin.Value.Tag == (revealTag{}) {
		return true
	}
	return !slices.ContainsFunc(n.Items, func(item *syntax.Node) bool { return !p.secretsIn(item, visit) })
}

func (p *Program) firstSecret(n *syntax.Node) (found *syntax.Node) {
	p.secretsIn(n, func(secret *syntax.Node, _ *cause) bool {
		found = secret
		return false
	})
	return found
}

// secrecyOf returns why one of the resource's outputs is secret, or nil.
func (r *Resource) secrecyOf(path []string) *cause {
	// The SDKs track a whole top-level output, and YAML each leaf.
	if r.Program.Language != syntax.YAML {
		path = path[:1]
	}
	p, key := r.Program, secrecyKey{r, strings.Join(path, "\x00")}
	c, known := p.secrecy[key]
	if !known && p.secrecyDepth < syntax.MaxDepth {
		p.secrecy[key] = nil
		p.secrecyDepth++
		c = r.findSecrecy(path)
		p.secrecyDepth--
		p.secrecy[key] = c
	}
	return c
}

func (r *Resource) findSecrecy(path []string) *cause {
	var listed *syntax.Node
	eachItem(r.Options, func(item *syntax.Node) {
		if name, _ := item.Str(); r.Program.apiName(name) == path[0] {
			listed = item
		}
	}, "additionalSecretOutputs")
	isMetadata := path[0] == "metadata" && r.Object != nil
	switch {
	case listed != nil && isMetadata:
		return &cause{r, "additionalSecretOutputs lists metadata", "take it off that list", listed}
	case listed != nil, r.is("", "Secret") && (path[0] == "data" || path[0] == "stringData"):
		return plainSecret
	case isMetadata && r.Program.Language != syntax.YAML:
		return r.metadataTaint()
	case isMetadata && r.is("", "Secret"):
		return nil
	}
	pkg, _, _ := strings.Cut(r.Token, ":")
	for _, row := range declaredSecrets {
		if strings.EqualFold(row[0], pkg+":"+lastPart(r.Token)) && slices.Contains(row[1:], path[0]) {
			return plainSecret
		}
	}
	// An output is secret if the input of that name is.
	input := r.Inputs
	for _, key := range path {
		if input = input.Entry(key); input != nil && r.Program.causeOf(input) != nil {
			return plainSecret
		}
	}
	if r.Program.firstSecret(input) != nil {
		return plainSecret
	}
	return nil
}

// metadataTaint is for the SDKs, where one secret leaf taints all of metadata.
func (r *Resource) metadataTaint() *cause {
	p, isSecret := r.Program, r.is("", "Secret")
	own := p.firstSecret(r.Inputs.Entry("metadata"))
	if own == nil && !isSecret && p.firstSecret(r.Inputs) == nil {
		return nil
	}
	version := r.version("kubernetes")
	if version.low < versionOf(4, 0) && (r.providerSetting("enableServerSideApply").maybeOn() || r.providerSetting("enableDryRun").maybeOn()) {
		return nil
	}
	switch {
	case own != nil && !isSecret:
		return &cause{r, "its metadata holds a secret", "move that secret out of metadata", own}
	case version.within(0, versionOf(4, 0)):
		return &cause{r, "provider v3 copies its secrets into an annotation", "upgrade to v4", nil}
	}
	return nil
}
