package pulumi

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

func (r *Resource) checkSecrets(pass *rules.Pass) {
	p := r.Program
	if r.is("", "Secret") {
		p.secretsIn(r.Inputs.Entry("metadata"), func(n *syntax.Node, c *cause) bool {
			if c.tainted == nil && r.version("kubernetes").within(versionOf(4, 0), endless) {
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

// reportSecret reports where a secret enters a value, or on the argument that carries it there.
func (r *Resource) reportSecret(pass *rules.Pass, rule *rules.Rule, n *syntax.Node, format string, args ...any) *rules.Finding {
	at, carrier := placeOf(n), r.Program.flowOf(n).carrier.FirstLine()
	if carrier.Source == nil || r.Program.Language == syntax.YAML && !n.Span.Holds(carrier) {
		return pass.ReportSpan(rule, n, at, format, args...)
	}
	finding := pass.ReportSpan(rule, n, carrier, format, args...)
	if !n.Span.Holds(carrier) {
		finding.SeeAt(at.Location(), "it is used here")
	}
	return finding
}

// unsecret returns the edits that clear the secrecy of a value.
func (p *Program) unsecret(n *syntax.Node) []syntax.Edit {
	if p.Language == syntax.YAML {
		at := placeOf(n)
		if written := expansionOf(n).entry; written.Kind == syntax.String && at == written.Span && !strings.ContainsAny(written.Text, `"\`) {
			return []syntax.Edit{at.Replace(`{"fn::unsecret": "` + written.Text + `"}`)}
		}
		return nil
	}
	file := script.OriginOf(n).File()
	if file == nil || p.idioms().unsecret == "" || p.flowOf(n).carrier.Source != nil {
		return nil
	}
	library := file.ImportedAs(func(module string) bool { return slices.Equal(sdks[p.Language].library(module), []string{"@pulumi"}) })
	if library == "" {
		return nil
	}
	return script.Surround(n, library+p.idioms().unsecret+"(", ")")
}

func (r *Resource) checkApply(pass *rules.Pass) {
	if r.apply.Source != nil && isKubernetes(r.Token) && !r.Inline {
		pass.ReportSpan(resourceInApply, nil, r.TypeSpan,
			"a resource made inside apply is missing from the preview while the value is unknown, and loses its dependency and secrecy; make it outside, and pass the output as an input").
			SeeAt(r.apply.Location(), "the callback starts here")
	}
}

// maskSecrets keeps the literals that a program declares secret out of messages and excerpts.
func maskSecrets(pass *rules.Pass) {
	r, isResource := pass.Object.Deployer.(*Resource)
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
