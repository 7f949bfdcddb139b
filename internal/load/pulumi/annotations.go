package pulumi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const annotationPrefix = "pulumi.com/"

// annotationNames are the names, after pulumi.com/, of the annotations that the provider reads.
var annotationNames = []string{
	"autonamed", "deletionPropagationPolicy", "patchFieldManager", "patchForce", "replaceUnready", "skipAwait", "timeoutSeconds", "waitFor",
}

func (r *Resource) checkAnnotations(pass *rules.Pass) {
	each(r.Inputs, func(annotations *syntax.Node) {
		for _, entry := range annotations.Entries() {
			name, prefixed := strings.CutPrefix(entry.Key, annotationPrefix)
			if prefixed && slices.Contains(annotationNames, name) {
				each(entry, func(value *syntax.Node) { r.checkAnnotation(pass, annotations, name, value) })
			} else if meant := meantAnnotation(entry.Key); meant != "" {
				finding := pass.ReportKey(pulumiAnnotation, entry, "Pulumi ignores %s; did you mean %q?", syntax.Quote(entry.Key), meant)
				if annotations.Entry(meant) == nil {
					finding.Suggest("Change to "+meant, annotations.Dialect().Rename(entry, meant))
				}
			}
		}
	}, "metadata", "annotations")
}

// meantAnnotation returns the known key that is within two edits of a key, whatever its letter case.
func meantAnnotation(key string) string {
	const edits = 2
	lower := strings.ToLower(key)
	if rest, found := strings.CutPrefix(lower, "pulumi.io/"); found {
		lower = annotationPrefix + rest
	}
	for _, name := range annotationNames {
		if known := annotationPrefix + name; rules.Distance(lower, strings.ToLower(known), edits) <= edits {
			return known
		}
	}
	return ""
}

func (r *Resource) checkAnnotation(pass *rules.Pass, annotations *syntax.Node, name string, value *syntax.Node) {
	text, known := value.Str()
	if !known {
		return
	}
	report := func(format string, args ...any) *rules.Finding {
		return pass.ReportSpan(pulumiAnnotation, value, value.Mention(), format, args...)
	}
	switch name {
	case "skipAwait", "patchForce", "replaceUnready":
		switch lower := strings.ToLower(text); {
		case text == "true" && name == "replaceUnready" && !r.is("batch", "Job"):
			pass.ReportKey(pulumiAnnotation, value, "Pulumi applies %s%s only to a Job", annotationPrefix, name)
		case text == "true" || text == "false":
		case lower == "true" || lower == "yes" || lower == "1" || lower == "on":
			report(`Pulumi ignores %s unless it is exactly "true", but it is %s`, name, value.Show()).Suggest(`Change to "true"`, value.Set("true"))
		default:
			report(`Pulumi ignores %s unless it is exactly "true", but it is %s`, name, value.Show())
		}
	case "timeoutSeconds":
		if _, err := strconv.Atoi(text); err != nil {
			finding := report("Pulumi ignores timeoutSeconds unless it is a whole number, but it is %s", value.Show())
			if duration, err := time.ParseDuration(text); err == nil {
				seconds := strconv.Itoa(int(duration.Seconds()))
				finding.Suggest("Change to "+seconds, value.Set(seconds))
			}
		}
	case "deletionPropagationPolicy":
		if policies := []string{"foreground", "background", "orphan"}; !slices.Contains(policies, strings.ToLower(text)) {
			finding := report("Pulumi ignores the deletion policy %s; use foreground, background or orphan", value.Show())
			if meant := rules.Nearest(text, policies); meant != "" {
				finding.Suggest("Change to "+meant, value.Set(meant))
			}
		}
	case "waitFor":
		if text != "" && !isWaitList(text) {
			finding := report("Pulumi cannot wait for %s; write jsonpath={.path}, jsonpath={.path}=value, condition=Type, condition=Type=Status, or a JSON array of those", value.Show())
			// With skipAwait the expression is never read.
			if skip := annotations.Entry(annotationPrefix + "skipAwait"); skip.Known() && !skip.Equals("true") {
				finding.As(rules.Error)
			}
		}
	}
}

func isWaitList(text string) bool {
	var list []string
	if json.Unmarshal([]byte(text), &list) != nil {
		list = []string{text}
	}
	return len(list) > 0 && !slices.ContainsFunc(list, func(item string) bool { return !isWait(item) })
}

func isWait(text string) bool {
	if condition, found := strings.CutPrefix(text, "condition="); found {
		return condition != "" && condition[0] != '='
	}
	path, found := strings.CutPrefix(text, "jsonpath=")
	path = strings.TrimLeft(path, `'"`)
	return found && strings.HasPrefix(path, "{") && strings.Count(path, "{") <= strings.Count(path, "}") && !strings.HasSuffix(path, "}=")
}
