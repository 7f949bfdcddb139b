package operator

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// maskPlaintext runs before any check, so that no message repeats what plaintext-secret flags.
func maskPlaintext(p *rules.Pass) {
	if o := p.Object; o.Kind == "Stack" && strings.HasPrefix(o.APIVersion, "pulumi.com/") ||
		o.Kind == "Workspace" && strings.HasPrefix(o.APIVersion, "auto.pulumi.com/") {
		newWorkspace(p, o.Root).plaintext(func(_ string, _, value *syntax.Node) { p.Mask(value) })
	}
}

func (w *workspace) checkPlaintext() {
	w.plaintext(func(name string, entry, value *syntax.Node) {
		if !value.Scalar() {
			return
		}
		advice := "take it from a Secret"
		if entry == value {
			advice = "move it to secretsRef, with type Secret"
		}
		at := entry.Heading()
		if name := nameOf(entry); name != entry {
			at = name.Mention()
		}
		w.pass.ReportSpan(plaintextSecret, entry, at,
			"%s is written in plain text, so whoever can read this file or the %s can read it; %s",
			syntax.Quote(name), w.pass.Object.Kind, advice)
	})
}

// plaintext visits the literals that are meant to be secret.
func (w *workspace) plaintext(visit func(name string, entry, value *syntax.Node)) {
	for _, entry := range w.stack.Get("secrets").Entries() {
		visit(entry.Key, entry, entry)
	}
	for _, ref := range w.stack.Get("secretsRef").Entries() {
		if value := ref.Get("literal").Entry("value"); value != nil && ref.Get("type").Equals("Literal") {
			visit(ref.Key, ref, value)
		}
	}
	for _, v := range w.env.variables {
		if v.value.Filled() && soundsSecret(v.name) && !isExpansion(v.value.Text) {
			visit(v.name, v.entry, v.value)
		}
	}
}

func soundsSecret(name string) bool {
	name = strings.ToUpper(name)
	for _, ending := range [...]string{"TOKEN", "PASSWORD", "PASSPHRASE", "SECRET", "PRIVATE_KEY", "SECRET_ACCESS_KEY"} {
		if rest, found := strings.CutSuffix(name, ending); found && (rest == "" || strings.HasSuffix(rest, "_")) {
			return true
		}
	}
	return false
}

// isExpansion reports whether a value only repeats another variable, as $(NAME).
func isExpansion(value string) bool {
	return strings.HasPrefix(value, "$(") && strings.IndexByte(value, ')') == len(value)-1
}
