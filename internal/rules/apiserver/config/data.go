package config

import (
	"cmp"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxDataSize = 1 << 20

func checkConfigMap(p *rules.Pass, object *syntax.Node) {
	text, binary := object.Get("data"), object.Get("binaryData")
	for _, pair := range checkData(p, object, text, binary) {
		p.ReportKey(expect.DuplicateEntry, pair.encoded, "key %s is in both %s and %s; keep one",
			syntax.Quote(pair.plain.Key), p.Name(text), p.Name(binary)).
			See(pair.plain, "also set here")
	}
}

// overlap is one key in both the plain and the base64 map.
type overlap struct{ plain, encoded *syntax.Node }

// checkData checks the keys and total size of a plain and a base64 map, and returns the keys in both.
func checkData(p *rules.Pass, object, plain, encoded *syntax.Node) (overlaps []overlap) {
	size := 0
	var byKey map[string]*syntax.Node
	if len(encoded.Entries()) > 0 && len(plain.Entries()) > 0 {
		byKey = make(map[string]*syntax.Node, len(plain.Entries()))
	}
	for _, entry := range plain.Entries() {
		expect.ValidKey(p, invalidDataKey, entry, expect.ConfigKeyProblem)
		text, _ := entry.Str()
		size += len(text)
		if byKey != nil && entry.Kind != syntax.Choice {
			byKey[entry.Key] = entry
		}
	}
	for _, entry := range encoded.Entries() {
		if other := byKey[entry.Key]; other != nil && entry.Kind != syntax.Choice {
			overlaps = append(overlaps, overlap{other, entry})
			continue
		}
		expect.ValidKey(p, invalidDataKey, entry, expect.ConfigKeyProblem)
		text, _ := entry.Str()
		size += (len(text) - strings.Count(text, "=") - strings.Count(text, "\n") - strings.Count(text, "\r")) * 3 / 4
	}
	if size > maxDataSize {
		p.ReportKey(rules.OutOfRange, cmp.Or(object.Entry("data"), object.Entry("stringData"), object.Entry("binaryData")),
			"this %s holds %d bytes; the limit is 1 MiB (%d bytes)", p.Object.Kind, size, maxDataSize)
	}
	return overlaps
}
