package report

import (
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// jsonAdvice says which cluster was asked, and how far that got.
type jsonAdvice struct {
	Context string `json:"context"`
	Judged  int    `json:"judged"`
	// Complete is false if some requests to the cluster failed.
	Complete bool     `json:"complete"`
	Notes    []string `json:"notes"`
}

func adviceOf(run *engine.Run) *jsonAdvice {
	if run.Advice == nil {
		return nil
	}
	return &jsonAdvice{run.Advice.Cluster, run.Advice.Judged(), len(run.Advice.Failures) == 0, append([]string{}, run.Advice.Notes...)}
}

// AdviceLines says which cluster was asked, and what it could not be asked. It is empty for an offline run.
func AdviceLines(advice *engine.Advice) (lines []string) {
	switch {
	case advice == nil:
		return nil
	case advice.Cluster == "":
		return []string{"The cluster could not be asked, so this is only the offline check."}
	case len(advice.Failures) > 0:
		lines = append(lines, "The check against "+Printable(advice.Cluster)+" is incomplete.")
	default:
		lines = append(lines, "The cluster of "+Printable(advice.Cluster)+" judged "+rules.Plural(advice.Judged(), "object")+".")
	}
	for _, note := range advice.Notes {
		lines = append(lines, "  note: "+Printable(note))
	}
	return lines
}
