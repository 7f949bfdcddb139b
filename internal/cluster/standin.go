package cluster

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"slices"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// standInMark is in every text that we make up, so that we recognise it in the server's messages.
const standInMark = "stand-in"

// lookedUp are the fields whose values admission looks up or acts on. Leaving one out is closer to the truth than any guess.
var lookedUp = []string{
	"serviceAccountName", "serviceAccount", "priorityClassName", "runtimeClassName", "schedulerName", "nodeName",
	"storageClassName", "ingressClassName", "nodeSelector", "annotations", "clusterIP", "clusterIPs",
}

// standInsFor returns the values to try for an unknown, the likeliest first. They
// serve only to get the object past validation, and on to admission.
func standInsFor(d *draft) []any {
	t, field := d.typ, d.parent.typ.Field(d.key)
	required := field != nil && field.Required
	switch {
	case t == nil || field != nil && field.Gate != "" || slices.Contains(lookedUp, d.key) || slices.Contains(lookedUp, d.parent.key):
		return nil
	case t.Shape == schema.String && len(t.Enum) == 0:
		return textsFor(d)
	case t.Shape == schema.Quantity && d.key == "storage":
		return []any{"1Gi"}
	case t.Shape == schema.Integer && d.key == "number":
		return []any{int64(1)}
	case !required:
		return nil
	case t.Shape == schema.String:
		return []any{t.Enum[0]}
	case t.Shape == schema.Boolean:
		return []any{false}
	case t.Shape == schema.Object || t.Shape == schema.Map:
		return []any{map[string]any{}}
	case t.Shape == schema.List:
		return []any{[]any{}}
	}
	return []any{int64(1)}
}

func textsFor(d *draft) []any {
	switch {
	case d.typ.Format == "byte":
		return []any{base64.StdEncoding.EncodeToString([]byte(standInMark))}
	case d.key == "schedule":
		return []any{"0 0 * * *"}
	case d.parent.kind == syntax.Mapping && d.parent.typ.Shape == schema.Map:
		// A selector must match its labels, however each is computed.
		return []any{standInMark}
	}
	// One expression gives one name, so that a mount still finds its volume. A port's name has at most 15 characters.
	name := fmt.Sprintf("%s-%06x", standInMark, crc32.ChecksumIEEE([]byte(d.node.Span.Text()))>>8)
	return []any{name, "/" + name}
}

// guessAgain moves on to the next stand-in wherever the server refused one, and reports whether it did.
func guessAgain(d *draft, answer *reply) (changed bool) {
	tried := map[*draft]bool{}
	for _, cause := range answer.causes() {
		if at, exact := d.find(cause.Field); exact && !at.omitted() && at.guessed && !tried[at] {
			at.standIns, tried[at], changed = at.standIns[1:], true, true
		}
	}
	return changed
}
