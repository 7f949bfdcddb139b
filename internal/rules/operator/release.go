package operator

import "pulumi-k8s-lsp/internal/schema"

// release is a version of the operator: v21 is 2.1. Only those that changed
// behaviour are told apart, and a CRD stands for the newest that it may belong to.
type release uint8

const (
	// v1 runs Pulumi inside the operator's own pod, with its environment and files.
	v1 release = iota
	v20
	v21
	v22
	v23
)

// stackRelease dates a Stack's CRD by the fields that it has.
func stackRelease(kind *schema.Kind) release {
	switch spec := kind.Type().Child("spec"); {
	case spec == nil || len(spec.Fields) == 0 || spec.Field("configRef") != nil:
		return v23
	case spec.Field("retryMaxBackoffDurationSeconds") != nil:
		return v22
	case spec.Field("updateTemplate") != nil:
		return v21
	case spec.Field("workspaceTemplate") != nil:
		return v20
	}
	return v1
}

// workspaceRelease dates a Workspace's CRD, which is the same in 2.1 and 2.2.
func workspaceRelease(kind *schema.Kind) release {
	stack := elem(kind.Type().Child("spec").Child("stacks"))
	switch {
	case stack == nil || elem(stack.Child("config")).Child("valueFrom").Field("json") != nil:
		return v23
	case stack.Field("environment") != nil:
		return v21
	}
	return v20
}

func elem(list *schema.Type) *schema.Type {
	if list == nil {
		return nil
	}
	return list.Elem
}
