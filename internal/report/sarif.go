package report

import (
	"bufio"
	"net/url"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// object is a JSON object. SARIF nests so many small ones that a type for each would hide its shape.
type object = map[string]any

type sarifWriter struct {
	*locator
	Options
}

// writeSARIF writes a SARIF 2.1.0 log.
func writeSARIF(out *bufio.Writer, run *engine.Run, options Options) error {
	w, ids := sarifWriter{newLocator(run), options}, fingerprints(run, options)
	var met []*rules.Rule
	described, notifications := []object{}, []object{}
	for _, finding := range run.Findings {
		if !slices.Contains(met, finding.Rule) {
			met = append(met, finding.Rule)
			described = append(described, sarifRule(finding.Rule))
		}
	}
	for _, failure := range run.Failures {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(failure.Error())})
	}
	for _, kind := range uncheckedKinds(run) {
		text := rules.Plural(kind.Objects, "object") + " of " + kind.APIVersion + " " + kind.Kind + " not checked for want of a schema"
		notifications = append(notifications, object{"level": "note", "message": sarifMessage(text)})
	}
	log := object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": toolName, "version": options.Version, "rules": described}},
		"invocations": []object{{"executionSuccessful": len(run.Failures) == 0, "toolExecutionNotifications": notifications}},
		"columnKind":  "unicodeCodePoints",
		"results":     []object{},
	}}}
	return writeJSONList(out, log, "results", len(run.Findings), func(i int) any {
		return w.result(run.Findings[i], slices.Index(met, run.Findings[i].Rule), ids[i])
	})
}

func sarifRule(rule *rules.Rule) object {
	summary, page := object{"text": engine.Registry().Summary(rule.ID)}, RulePage(rule, engine.Registry().Page(rule.ID))
	return object{
		"id": rule.ID, "shortDescription": summary, "fullDescription": summary,
		"help":                 object{"text": page, "markdown": page},
		"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
		"properties":           object{"tags": []rules.Group{rule.Group}},
	}
}

func sarifLevel(severity rules.Severity) string {
	return [...]string{rules.Error: "error", rules.Warning: "warning", rules.Info: "note", rules.Hint: "note"}[severity]
}

// sarifMessage keeps a user's text from being read as a placeholder, "{0}", or a link, "[text](target)".
func sarifMessage(text string) object {
	return object{"text": sarifEscapes.Replace(withoutControls(text))}
}

var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func (w sarifWriter) result(finding *rules.Finding, ruleIndex int, fingerprint string) object {
	result := object{
		"ruleId": finding.Rule.ID, "ruleIndex": ruleIndex, "level": sarifLevel(finding.Severity),
		"message":             sarifMessage(w.message(finding)),
		"locations":           []object{w.location(finding.Location)},
		"partialFingerprints": object{"pulumiK8sLsp/v1": fingerprint},
	}
	var related, fixes []object
	for i, other := range finding.Related {
		location := w.location(other.Location)
		location["id"], location["message"] = i+1, sarifMessage(other.Message)
		related = append(related, location)
		result["relatedLocations"] = related
	}
	for _, fix := range showableFixes(w.run, finding) {
		fixes = append(fixes, object{
			"description": sarifMessage(fix.Title), "artifactChanges": w.changes(fix.Edits), "properties": object{"safe": fix.Safe},
		})
		result["fixes"] = fixes
	}
	return result
}

// changes groups edits by file.
func (w sarifWriter) changes(edits []syntax.Edit) (changes []object) {
	var paths []string
	replacements := map[string][]object{}
	for _, edit := range edits {
		if replacements[edit.Path] == nil {
			paths = append(paths, edit.Path)
		}
		replacement := object{"deletedRegion": w.region(edit.Location), "insertedContent": object{"text": edit.Text}}
		replacements[edit.Path] = append(replacements[edit.Path], replacement)
	}
	for _, path := range paths {
		changes = append(changes, object{"artifactLocation": w.artifact(path), "replacements": replacements[path]})
	}
	return changes
}

func (w sarifWriter) location(at syntax.Location) object {
	return object{"physicalLocation": object{"artifactLocation": w.artifact(at.Path), "region": w.region(at)}}
}

func (w sarifWriter) region(at syntax.Location) object {
	p := w.place(at)
	return object{"startLine": p.Start.Line, "startColumn": p.Start.Column, "endLine": p.End.Line, "endColumn": p.End.Column}
}

func (w sarifWriter) artifact(path string) object {
	relative, inside := w.inRepository(path)
	if !inside {
		return object{"uri": (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
	}
	steps := strings.Split(relative, "/")
	for i, step := range steps {
		// With a colon, a name would pass for a scheme.
		steps[i] = strings.ReplaceAll(url.PathEscape(step), ":", "%3A")
	}
	return object{"uri": strings.Join(steps, "/"), "uriBaseId": "%SRCROOT%"}
}
