package pod

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func backstepProblem(path string) string {
	for step := range strings.SplitSeq(path, "/") {
		if step == ".." {
			return `cannot step up with ".."`
		}
	}
	return ""
}

func relativeProblem(path string) string {
	if strings.HasPrefix(path, "/") {
		return `must be relative; remove the leading "/"`
	}
	return backstepProblem(path)
}

// fileProblem validates the path of a file in a volume, where the kubelet keeps names that start with "..".
func fileProblem(path string) string {
	if strings.HasPrefix(path, "..") {
		return `cannot start with ".."`
	}
	return relativeProblem(path)
}

// checkRelative reports a path's problem, with a fix if that is only its leading slash.
func checkRelative(p *rules.Pass, path *syntax.Node, problem expect.Problem) {
	if finding := expect.Valid(p, invalidPath, path, problem); finding != nil {
		if relative := strings.TrimLeft(path.Text, "/"); relative != "" && problem(relative) == "" {
			finding.Suggest(`Remove the leading "/"`, path.Set(relative))
		}
	}
}
