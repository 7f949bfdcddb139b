package references

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
)

func checkDuplicate(r *rules.Reporter, x *index.Index, o *index.Object) {
	here := o.Locate(o.NameAt)
	if o.Name == "" || o.Conditional || here.Path == "" {
		return
	}
	if twins := x.Twins(o); len(twins) > 1 {
		if earliest := first(twins); earliest.Locate(earliest.NameAt).Start < here.Start {
			r.ReportAt(duplicateObject, here,
				"%s is in this file twice; applying it makes one object, and this definition replaces the first", describe(o)).
				SeeAt(earliest.Locate(earliest.NameAt), "first defined here")
		}
	}
}
