package metadata

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxAnnotationBytes = 256 << 10

// LabelsAndAnnotations checks those two fields of an object's or a template's metadata.
func LabelsAndAnnotations(p *rules.Pass, meta *syntax.Node) {
	expect.Labels(p, meta.Get("labels"))
	annotations, size := meta.Get("annotations"), 0
	for _, annotation := range annotations.Entries() {
		expect.ValidKey(p, InvalidAnnotation, annotation, AnnotationKeyProblem)
		value, _ := annotation.Str()
		size += len(annotation.Key) + len(value)
	}
	if size > maxAnnotationBytes {
		p.ReportKey(InvalidAnnotation, annotations, "annotations take %d bytes; the limit is %d, so move large values to a ConfigMap",
			size, maxAnnotationBytes)
	}
}

// AnnotationKeyProblem validates an annotation's key, whose prefix may have capitals, unlike a label's.
func AnnotationKeyProblem(key string) string {
	return expect.QualifiedNameProblem(strings.ToLower(key))
}

// checkNamespaceLabels validates labels as does the PodSecurity admission plugin, which is on by default.
func checkNamespaceLabels(p *rules.Pass, namespace *syntax.Node) {
	p.Tolerate(namespace.At("metadata", "labels", "kubernetes.io/metadata.name"), "Kubernetes replaces it with the Namespace's name")
	const prefix = "pod-security.kubernetes.io/"
	for _, label := range namespace.At("metadata", "labels").Entries() {
		setting, hasPrefix := strings.CutPrefix(label.Key, prefix)
		if !hasPrefix {
			continue
		}
		mode, isVersion := strings.CutSuffix(setting, "-version")
		value, known := label.StrOr("")
		levels := []string{"privileged", "baseline", "restricted"}
		switch {
		case !known, mode != "enforce" && mode != "audit" && mode != "warn":
		case isVersion && !isPolicyVersion(value):
			p.Report(expect.InvalidLabel, label, "%s must be \"latest\" or a release such as \"v%s\", but is %s",
				label.Key, p.Release, label.Show())
		case !isVersion && !slices.Contains(levels, value):
			p.NotOneOf(label, levels)
		}
	}
}

func isPolicyVersion(text string) bool {
	minor, ok := strings.CutPrefix(text, "v1.")
	number, err := strconv.Atoi(minor)
	return text == "latest" || ok && err == nil && number >= 0 && strconv.Itoa(number) == minor
}
