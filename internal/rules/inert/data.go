package inert

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// credentialKey matches the name of a value that is compared or sent as it is, unlike a file that some program parses.
var credentialKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(pass(word|wd)?|token|user(name)?|secret|(api|access|secret)[_-]?key([_-]?id)?)$`)
})

func checkCredentials(p *rules.Pass, secret *syntax.Node) {
	check := func(entry *syntax.Node, value, advice string) {
		line, endsInBreak := strings.CutSuffix(value, "\n")
		if endsInBreak && line != "" && !strings.ContainsAny(line, "\n :") && credentialKey().MatchString(entry.Key) {
			p.ReportKey(credentialNewline, entry, "%s ends in a line break, which becomes part of it, so logins fail; %s",
				syntax.Quote(entry.Key), advice)
		}
	}
	for _, entry := range secret.Get("data").Entries() {
		text, _ := entry.Str()
		if value, err := base64.StdEncoding.DecodeString(text); err == nil {
			check(entry, string(value), "encode it with echo -n")
		}
	}
	for _, entry := range secret.Get("stringData").Entries() {
		text, _ := entry.Str()
		check(entry, text, "take that off, in YAML with |-")
	}
}

// maxAnnotations is the server's limit on all of an object's annotations, in one of which kubectl keeps a copy of it.
const maxAnnotations = 256 << 10

func checkSize(p *rules.Pass, root *syntax.Node) {
	size := 0
	for _, field := range [...]string{"data", "binaryData", "stringData"} {
		for _, entry := range root.Get(field).Entries() {
			// JSON escapes these.
			size += len(entry.Key) + len(entry.Text) + strings.Count(entry.Text, "\n") + strings.Count(entry.Text, `"`)
		}
	}
	if size <= maxAnnotations || p.Object.Origin != rules.Manifest {
		return
	}
	options, _ := root.At("metadata", "annotations", "argocd.argoproj.io/sync-options").Str()
	if !strings.Contains(options, "ServerSideApply=true") && !strings.Contains(options, "Replace=true") {
		p.ReportSpan(tooLargeToApply, root, p.Object.Heading(),
			`this %s holds %d KiB, so kubectl apply and Argo CD fail with "metadata.annotations: Too long"; `+
				`apply it server-side, or split it`,
			p.Object.Kind, size>>10)
	}
}
