package program

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// cause says why a value is secret.
type cause struct {
	// tainted is the resource whose metadata is secret, if that is the only reason.
	tainted *Resource
	// why and remedy are then words for a message, and at is the place to blame.
	why, remedy string
	at          *syntax.Node
}

var plainSecret = &cause{}

type secrecyKey struct {
	resource *Resource
	path     string
}

// secretOutputs are those that other providers declare secret, by type.
var secretOutputs = [][]string{
	{"random:RandomPassword", "result", "bcryptHash"},
	{"random:RandomBytes", "base64", "hex"},
	{"tls:PrivateKey", "privateKeyPem", "privateKeyOpenssh", "privateKeyPemPkcs8"},
	{"aws:AccessKey", "secret", "sesSmtpPasswordV4"},
	{"gcp:Key", "privateKey"},
}

// maskSecrets keeps the literals that a program declares secret out of messages and excerpts.
func maskSecrets(pass *rules.Pass) {
	r, isResource := pass.Object.Context.(*Resource)
	if !isResource {
		return
	}
	r.Inputs.Visit(func(n *syntax.Node) {
		if f := r.Program.flowOf(n); f != nil && f.secret {
			if n.Mark(syntax.Secret); n.Known() {
				pass.Mask(n)
			}
		}
	})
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
	// TypeScript and Python track a whole top-level output, and YAML each leaf.
	if r.Program.Language != YAML {
		path = path[:1]
	}
	p, key := r.Program, secrecyKey{r, strings.Join(path, "\x00")}
	c, known := p.secrecy[key]
	if !known && p.depth < syntax.MaxDepth {
		p.secrecy[key] = nil
		p.depth++
		c = r.findSecrecy(path)
		p.depth--
		p.secrecy[key] = c
	}
	return c
}

func (r *Resource) findSecrecy(path []string) *cause {
	var listed *syntax.Node
	eachItem(r.Options, func(item *syntax.Node) {
		if name, _ := item.Str(); r.Program.outputName(name) == path[0] {
			listed = item
		}
	}, "additionalSecretOutputs")
	isMetadata := path[0] == "metadata" && r.Object != nil
	switch {
	case listed != nil && isMetadata:
		return &cause{r, "additionalSecretOutputs lists metadata", "take it off that list", listed}
	case listed != nil, r.is("", "Secret") && (path[0] == "data" || path[0] == "stringData"):
		return plainSecret
	case isMetadata && r.Program.Language != YAML:
		return r.metadataTaint()
	case isMetadata && r.is("", "Secret"):
		return nil
	}
	pkg, _, _ := strings.Cut(r.Token, ":")
	for _, row := range secretOutputs {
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

// metadataTaint is for TypeScript and Python, where one secret leaf taints all of metadata.
func (r *Resource) metadataTaint() *cause {
	p, isSecret := r.Program, r.is("", "Secret")
	own := p.firstSecret(r.Inputs.Entry("metadata"))
	if own == nil && !isSecret && p.firstSecret(r.Inputs) == nil {
		return nil
	}
	version := r.version("kubernetes")
	if version.low < release(4, 0) && (r.providerSetting("enableServerSideApply").maybeOn() || r.providerSetting("enableDryRun").maybeOn()) {
		return nil
	}
	switch {
	case own != nil && !isSecret:
		return &cause{r, "its metadata holds a secret", "move that secret out of metadata", own}
	case version.within(0, release(4, 0)):
		return &cause{r, "provider v3 copies its secrets into an annotation", "upgrade to v4", nil}
	}
	return nil
}

// podSpecPath returns the keys that lead to a workload's pod spec, or nil.
func (r *Resource) podSpecPath() []string {
	switch {
	case r.is("", "Pod"):
		return []string{"spec"}
	case r.is("", "PodTemplate"):
		return []string{"template", "spec"}
	case r.is("batch", "CronJob"):
		return []string{"spec", "jobTemplate", "spec", "template", "spec"}
	case r.is("apps", "Deployment"), r.is("apps", "StatefulSet"), r.is("apps", "DaemonSet"), r.is("apps", "ReplicaSet"),
		r.is("batch", "Job"), r.is("", "ReplicationController"):
		return []string{"spec", "template", "spec"}
	}
	return nil
}

func (r *Resource) checkSecrets(pass *rules.Pass) {
	p := r.Program
	if r.is("", "Secret") {
		p.secretsIn(r.Inputs.Entry("metadata"), func(n *syntax.Node, c *cause) bool {
			if c.tainted == nil && r.version("kubernetes").within(release(4, 0), endless) {
				r.reportSecret(pass, secretInSecretMetadata, n,
					"Pulumi encrypts only the data of a Secret, so this secret in its metadata is written to the state file in clear; move it to %s", pass.Spell(r.Inputs, "stringData"))
			}
			return true
		})
	}
	path := r.podSpecPath()
	for depth := 1; depth <= len(path); depth++ {
		masked := false
		each(r.Inputs, func(above *syntax.Node) {
			if c := p.causeOf(above); c != nil {
				masked = true
				r.reportMasking(pass, above, c, pass.Name(above))
			}
		}, path[:depth]...)
		if masked {
			return
		}
	}
	if path == nil {
		return
	}
	each(r.Inputs, func(pod *syntax.Node) {
		for _, key := range []string{"containers", "initContainers"} {
			list := pod.Entry(key)
			p.secretsIn(list, func(n *syntax.Node, c *cause) bool {
				r.reportMasking(pass, n, c, pass.Name(list))
				return true
			})
		}
	}, path...)
}

func (r *Resource) reportMasking(pass *rules.Pass, n *syntax.Node, c *cause, masked string) {
	effect := fmt.Sprintf("diffs of %s show only [secret]", masked)
	if c.tainted == nil {
		r.reportSecret(pass, secretHidesDiff, n,
			"this secret makes %s, even for a new image, and sits in the %s in clear; keep it in a Secret, and read it with %s", effect, r.kind(), r.Program.spell("secretKeyRef"))
		return
	}
	finding := r.reportSecret(pass, secretNameTaint, n,
		"the name of %s is secret because %s, so %s; %s, or unsecret the name", c.tainted.describe(), c.why, effect, c.remedy)
	if c.at != nil {
		finding.SeeAt(placeOf(c.at).Location(), "this makes the metadata secret")
	}
	// Only a name that is no secret by itself may be revealed.
	if r.Program.referent(n, namePath) != nil && r.Program.firstSecret(c.tainted.Inputs.At("metadata", "name")) == nil {
		finding.Suggest("Unsecret the name", r.Program.unsecret(n))
	}
}

var namePath = []string{"metadata", "name"}

// reportSecret reports where a secret enters a value, or on the argument that carries it there.
func (r *Resource) reportSecret(pass *rules.Pass, rule *rules.Rule, n *syntax.Node, format string, args ...any) *rules.Finding {
	at, carrier := placeOf(n), r.Program.flowOf(n).carrier.FirstLine()
	if carrier.Source == nil || r.Program.Language == YAML && !n.Span.Holds(carrier) {
		return pass.ReportSpan(rule, n, at, format, args...)
	}
	finding := pass.ReportSpan(rule, n, carrier, format, args...)
	if !n.Span.Holds(carrier) {
		finding.SeeAt(at.Location(), "it is used here")
	}
	return finding
}

// placeOf returns the expression that stands in a node's place, rather than the literal that it leads to.
func placeOf(n *syntax.Node) syntax.Span {
	at := n.Span
	if origin := script.OriginOf(n); origin != nil && n.Slot() == n && origin.Written().Source != nil {
		return origin.Written().FirstLine()
	} else if n.Extra != nil && n.Extra.Written.Source != nil {
		at = n.Extra.Written
	}
	if key := n.Slot().KeySpan; key.Source != nil && at != at.FirstLine() {
		return key
	}
	return at.FirstLine()
}

// unsecret returns the edits that clear the secrecy of a value.
func (p *Program) unsecret(n *syntax.Node) []syntax.Edit {
	if p.Language == YAML {
		at := placeOf(n)
		if written := expansionOf(n).entry; written.Kind == syntax.String && at == written.Span && !strings.ContainsAny(written.Text, `"\`) {
			return []syntax.Edit{at.Replace(`{"fn::unsecret": "` + written.Text + `"}`)}
		}
		return nil
	}
	library := script.NameOf(n, func(v *script.Value) bool { return slices.Equal(v.Path, []string{"@pulumi"}) })
	switch {
	case library == "" || p.flowOf(n).carrier.Source != nil:
		return nil
	case p.Language == Python:
		library += ".Output"
	}
	return script.Surround(n, library+".unsecret(", ")")
}

// describe names a resource for a message.
func (r *Resource) describe() string {
	if name, ok := r.Name.Str(); ok {
		return lastPart(r.Token) + " " + syntax.Quote(name)
	}
	return "the " + lastPart(r.Token)
}

func (r *Resource) checkApply(pass *rules.Pass) {
	if r.apply.Source != nil && isKubernetes(r.Token) && !r.Inline {
		pass.ReportSpan(resourceInApply, nil, r.TypeSpan,
			"a resource made inside apply is missing from the preview while the value is unknown, and loses its dependency and secrecy; make it outside, and pass the output as an input").
			SeeAt(r.apply.Location(), "the callback starts here")
	}
}
