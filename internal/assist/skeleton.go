package assist

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

//go:embed skeletons.txtar
var skeletonArchive []byte

// skeletons holds, by apiVersion and kind, the snippets of kinds that need more than their schema says.
var skeletons = sync.OnceValue(func() map[string]string {
	bodies := map[string]string{}
	for _, file := range txtar.Parse(skeletonArchive).Files {
		bodies[file.Name] = string(file.Data)
	}
	return bodies
})

var tabStop = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\d+:([^}]*)\}|\\([\\$}])`) })

// isWrittenByPeople is false for the kinds that only programs can fill in: records, reviews and signed requests.
func isWrittenByPeople(kind *schema.Kind) bool {
	if kind.Custom {
		return kind.Group != "auto.pulumi.com" || kind.Kind != "Update"
	}
	return kind.Group != "certificates.k8s.io" && !strings.HasSuffix(kind.Kind, "Review") &&
		!slices.Contains([]string{"Binding", "ControllerRevision", "Event", "ResourceSlice"}, kind.Kind)
}

func (c *cursor) offerSkeleton(kind *schema.Kind) Completion {
	body, written := skeletons()[kind.APIVersion()+" "+kind.Kind]
	if !written {
		body = requiredBody(kind)
	}
	if !strings.HasPrefix(body, "metadata:") {
		body = "metadata:\n  name: ${1:example}\n" + body
	}
	var plain yaml.Dialect
	snippet := escapeSnippet("apiVersion: "+plain.Render(kind.APIVersion())+"\nkind: "+plain.Render(kind.Kind)+"\n") +
		strings.TrimSuffix(body, "\n")
	return Completion{
		Label: kind.Kind, Detail: "new " + kind.APIVersion() + " object", Kind: SkeletonCompletion, Replace: c.word,
		Snippet: snippet, Plain: tabStop().ReplaceAllString(snippet, "$1$2"),
		Doc: func() Prose { return describeKind(kind) },
	}
}

// requiredBody returns a snippet of what the schema requires, and of a custom resource's spec.
func requiredBody(kind *schema.Kind) string {
	root := kind.Type()
	if root == nil {
		return ""
	}
	pairs := slices.DeleteFunc(requiredBlanks(root), func(pair syntax.Pair) bool {
		return pair.Key == "apiVersion" || pair.Key == "kind" || pair.Key == "metadata"
	})
	if spec := root.Field("spec"); spec != nil && !spec.Required && kind.Custom {
		pairs = append(pairs, syntax.Pair{Key: "spec", Value: blank(spec.Type)})
	}
	if len(pairs) == 0 {
		return ""
	}
	var snippet strings.Builder
	stop := 1
	for line := range strings.Lines(escapeSnippet(yaml.Dialect{}.RenderBlock(pairs, 2))) {
		if before, isBlank := strings.CutSuffix(line, " \"\"\n"); isBlank {
			stop++
			line = before + " ${" + strconv.Itoa(stop) + ":example}\n"
		}
		snippet.WriteString(line)
	}
	return snippet.String()
}
