package workload

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of an Indexed Job, which keep its status small enough to store.
const (
	maxIndexes         = 100_000
	maxIndexesWhenMany = 10_000
)

func checkJob(p *rules.Pass, root *syntax.Node) {
	expect.Required(p, root, "spec")
	spec := root.Get("spec")
	completions, known := spec.Get("completions").Int()
	// Only a Job itself defaults to one completion, and only if it sets no parallelism.
	if spec.Get("completions").Absent() && spec.Get("parallelism").Absent() {
		completions, known = 1, true
	}
	checkJobSpec(p, spec, completions, known)
	selector := spec.Get("selector")
	if manual := spec.Get("manualSelector"); manual.True() {
		expect.Required(p, spec, "selector")
		checkSelects(p, selector.Get("matchLabels"), selector.Get("matchExpressions"), spec.Get("template"))
	} else if manual.NotTrue() {
		checkGeneratedLabels(p, root)
	}
	if completions > 0 && spec.Get("completionMode").Equals("Indexed") {
		checkHostNames(p, root.Get("metadata"), completions)
	}
}

// checkHostNames requires that an Indexed Job's name leaves room for the index of each pod.
func checkHostNames(p *rules.Pass, meta *syntax.Node, completions int64) {
	at := meta.Get("name")
	name, _ := at.Str()
	if prefix, _ := meta.Get("generateName").Str(); prefix != "" && at.Empty() {
		at, name = meta.Get("generateName"), metadata.GeneratedName(prefix)
	}
	suffix := "-" + strconv.FormatInt(completions-1, 10)
	if wrong := expect.DNSLabelProblem(name + suffix); name != "" && wrong != "" {
		p.Report(expect.InvalidName, at, "an Indexed Job's name and %q make a host name, which %s", suffix, wrong)
	}
}

// checkGeneratedLabels requires that a Job leaves its selector, and the labels behind it, to the server.
func checkGeneratedLabels(p *rules.Pass, root *syntax.Node) {
	spec := root.Get("spec")
	// This text matches no label, just as no written label can match what the server generates.
	fresh := &syntax.Node{Kind: syntax.String, Text: " "}
	generated := func(key string) *syntax.Node {
		name := root.At("metadata", "name")
		switch strings.TrimPrefix(key, "batch.kubernetes.io/") {
		case "job-name":
			if !name.Empty() {
				return name
			}
			return fresh
		case "controller-uid":
			return fresh
		}
		return nil
	}
	selector := spec.Get("selector")
	if _, unmet := firstUnmet(selector.Get("matchLabels"), selector.Get("matchExpressions"), generated); unmet {
		p.ReportKey(generatedSelector, selector, "Kubernetes generates a Job's selector; remove this one, or set manualSelector: true").
			Suggest("Remove the selector", spec.Dialect().Remove(selector))
		return
	}
	for _, label := range spec.At("template", "metadata", "labels").Entries() {
		wanted, _ := generated(label.Key).Str()
		if value, known := label.StrOr(""); known && wanted != "" && value != wanted {
			p.ReportKey(generatedSelector, label, "Kubernetes sets label %s on a Job's pods, and refuses another value; remove it",
				label.Key).
				Suggest("Remove the label", label.Remove())
		}
	}
}

// checkJobSpec takes the completions apart from the spec, since their default depends on what holds it.
func checkJobSpec(p *rules.Pass, spec *syntax.Node, completions int64, known bool) {
	expect.Required(p, spec, "template")
	expect.NonNegative(p, spec, "parallelism", "completions", "activeDeadlineSeconds", "backoffLimit",
		"ttlSecondsAfterFinished", "backoffLimitPerIndex", "maxFailedIndexes")
	expect.NotBlank(p, spec, "completionMode", "podReplacementPolicy", "managedBy")
	expect.Name(p, spec.Get("managedBy"), func(name string) string {
		return expect.DomainPathProblem(name, "as in example.com/controller", expect.MaxLabel)
	})
	checkJobRestart(p, spec)
	checkFailurePolicy(p, spec)
	switch mode, _ := spec.Get("completionMode").StrOr("NonIndexed"); mode {
	case "NonIndexed":
		for _, field := range [...]string{"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"} {
			expect.Unset(p, invalidJobPolicy, spec.Get(field), "unless completionMode is Indexed")
		}
	case "Indexed":
		if !known && spec.Get("completions").Absent() && (p.Object.Kind != "Job" || spec.Get("parallelism").Present()) {
			p.Missing(spec, "completions", "an Indexed Job needs completions, the number of its indexes")
		}
		if !known || completions < 0 {
			completions = unknownCompletions
		}
		checkIndexed(p, spec, completions)
		checkSuccessPolicy(p, spec.Get("successPolicy"), completions)
	}
}

// unknownCompletions is above every index and count, so that no comparison with it fails.
const unknownCompletions = 1 << 40

func checkIndexed(p *rules.Pass, spec *syntax.Node, completions int64) {
	perIndex, failures := spec.Get("backoffLimitPerIndex"), spec.Get("maxFailedIndexes")
	limit := int64(maxIndexes)
	if completions > maxIndexes && completions != unknownCompletions && perIndex.Present() {
		limit = maxIndexesWhenMany
		if failures.Absent() {
			p.Missing(spec, "maxFailedIndexes", "a Job with backoffLimitPerIndex and over %d completions needs maxFailedIndexes",
				maxIndexes)
		}
	}
	expect.Between(p, spec.Get("parallelism"), 0, limit)
	expect.Between(p, failures, 0, min(limit, completions))
	if perIndex.Absent() {
		expect.Unset(p, invalidJobPolicy, failures, "without backoffLimitPerIndex")
	}
}

func checkJobRestart(p *rules.Pass, spec *syntax.Node) {
	podSpec := spec.At("template", "spec")
	policy := podSpec.Get("restartPolicy")
	switch {
	case !podSpec.Filled():
	case policy.Empty():
		finding := p.Missing(podSpec, "restartPolicy",
			"a Job's pods need restartPolicy: Never or OnFailure; the default, Always, would never let them finish")
		if policy == nil {
			finding.Suggest("Add restartPolicy: Never",
				podSpec.Dialect().Insert(podSpec, syntax.Pairs{{Key: "restartPolicy", Value: "Never"}}))
		}
	case policy.Equals("Always"):
		p.Report(pod.InvalidRestartPolicy, policy, "Always would never let a Job's pods finish; use Never or OnFailure").
			Suggest("Change to Never", policy.Set("Never"))
	case policy.Equals("OnFailure") && spec.Get("podFailurePolicy").Present():
		p.Report(pod.InvalidRestartPolicy, policy, "%s must be Never in a Job with a podFailurePolicy", p.Name(policy)).
			Suggest("Change to Never", policy.Set("Never")).See(spec.Get("podFailurePolicy"), "the policy")
	}
}
