package references

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Mismatch is the evidence against a reference.
type Mismatch struct {
	Message string
	// Related is the object that was probably meant.
	Related rules.Related
	// Suggestion is the text to write instead, or "".
	Suggestion string
}

func checkReferences(r *rules.Reporter, x *index.Index, o *index.Object) {
	if o.Type == index.Stack || o.Type == index.Workspace || o.Type == index.Update {
		return // the operator's rules know which of their references count
	}
	// Aliases may bring one mistake to several places; it is reported where it is written.
	var reported map[[2]index.Place]bool
	for i := range o.References {
		reference := &o.References[i]
		written, before := [2]index.Place{reference.NameAt, reference.PartAt}, len(r.Findings())
		if reference.Optional || reference.Name == "" || !mayBeInFiles(reference) || reported[written] {
			continue
		}
		switch found := x.Resolve(reference, o.Path); {
		case found.None():
			mismatch := MissingName(x, reference, o.Path)
			if mismatch != nil && !isSibling(o, reference, mismatch) && !isWorkspaceAccount(x, o, reference) {
				report(r, NotFound, o, reference.NameAt, mismatch)
			}
		case reference.Use == index.ByKey:
			report(r, KeyMissing, o, reference.PartAt, MissingKey(found, reference))
		case reference.Use != index.Whole:
			report(r, servicePortUnknown, o, reference.PartAt, missingPort(found, reference))
		}
		if len(r.Findings()) > before {
			if reported == nil {
				reported = map[[2]index.Place]bool{}
			}
			reported[written] = true
		}
	}
}

// CheckPart compares the key or port that a link asks for with the object, which may be nil, that it certainly leads to.
func CheckPart(p *rules.Pass, link index.Link, target *index.Object) {
	reference, _ := link.Reference("")
	if target == nil || reference.Use == index.Whole {
		return
	}
	found := index.Candidates{Objects: []*index.Object{target}}
	rule, check := servicePortUnknown, missingPort
	if reference.Use == index.ByKey {
		rule, check = KeyMissing, MissingKey
	}
	if mismatch := check(found, &reference); mismatch != nil {
		finding := p.Report(rule, link.Part, "%s", mismatch.Message).SeeAt(mismatch.Related.Location, "%s", mismatch.Related.Message)
		finding.SuggestValue(link.Part, mismatch.Suggestion)
	}
}

// mayBeInFiles leaves out what every cluster has, and the kinds that its administrator provides.
func mayBeInFiles(reference *index.Reference) bool {
	switch name := reference.Name; reference.Target {
	case index.ServiceAccount:
		return name != "default"
	case index.ConfigMap:
		return name != "kube-root-ca.crt"
	case index.Role, index.ClusterRole:
		return name != "admin" && name != "cluster-admin" && name != "extension-apiserver-authentication-reader" &&
			!strings.HasPrefix(name, "system:")
	case index.User, index.UserGroup:
		return false
	}
	kind := reference.Target.Kind
	return !strings.HasSuffix(kind, "Class") && kind != "PersistentVolume"
}

// isSibling reports whether the object names the suggested target as well, and so knows of both.
func isSibling(o *index.Object, reference *index.Reference, mismatch *Mismatch) bool {
	compared := o.References[:min(len(o.References), maxCompared)]
	return reference.Use != index.ByKey && slices.ContainsFunc(compared, func(other index.Reference) bool {
		return other.Name == mismatch.Suggestion && other.Target == reference.Target && other.Use == index.Whole
	})
}

// isWorkspaceAccount reports whether a reference is a subject that service-account-rbac
// reports on the Stack, where it can say what the consequence is.
func isWorkspaceAccount(x *index.Index, o *index.Object, reference *index.Reference) bool {
	if reference.Target != index.ServiceAccount || o.References[0].Name != "system:auth-delegator" {
		return false
	}
	users := append(x.OfType(index.Stack, "", o.Path, maxCompared), x.OfType(index.Workspace, "", o.Path, maxCompared)...)
	return slices.ContainsFunc(users, func(user *index.Object) bool {
		return slices.ContainsFunc(user.References, func(account index.Reference) bool {
			return account.Target == index.ServiceAccount && account.Name == reference.Name
		})
	})
}

func report(r *rules.Reporter, rule *rules.Rule, o *index.Object, at index.Place, mismatch *Mismatch) {
	if location := o.Locate(at); mismatch != nil && location.Path != "" {
		r.ReportAt(rule, location, "%s", mismatch.Message).
			SeeAt(mismatch.Related.Location, "%s", mismatch.Related.Message).
			Suggest("Change to "+mismatch.Suggestion, o.Replace(at, mismatch.Suggestion))
	}
}

// MissingName looks for the object that was meant by a reference that finds
// none: one with the same name in another namespace, or a name one typo away.
func MissingName(x *index.Index, reference *index.Reference, from string) *Mismatch {
	if reference.Repeat {
		return nil
	}
	target, name, namespace := reference.Target, reference.Name, reference.Namespace
	if counterpart, has := index.Counterparts[target]; has {
		if others := x.Find(counterpart, namespace, name, from).Objects; len(others) > 0 && x.Unnamed(target, namespace, from).None() {
			message := fmt.Sprintf("this asks for the %s %s, but in these files that name is of the kind %s",
				target.Kind, syntax.Quote(name), counterpart.Kind)
			return &Mismatch{Message: message, Related: definedAt(first(others))}
		}
	}
	evidence := x.Similar(target, namespace, name, from).Objects
	if namespace != "" {
		// A build may give an object another namespace.
		elsewhere := slices.DeleteFunc(x.Find(target, "", name, from).Objects, func(o *index.Object) bool { return o.Built })
		if len(elsewhere) > 0 && (len(evidence) == 0 || asNear(from, elsewhere[0], evidence[0])) {
			evidence = elsewhere
		}
	}
	if len(evidence) == 0 {
		return nil
	}
	other := first(evidence)
	if unnamed := x.Unnamed(target, namespace, from).Objects; len(unnamed) > 0 && asNear(from, unnamed[0], other) {
		return nil
	}
	meant := other.NameAs(target)
	mismatch := &Mismatch{Related: definedAt(other)}
	if meant == name {
		mismatch.Message = fmt.Sprintf("%s %s is looked up in namespace %s, but these files have it only in %s",
			target.Kind, syntax.Quote(name), syntax.Quote(namespace), syntax.Quote(other.Namespace))
		return mismatch
	}
	mismatch.Message = fmt.Sprintf("these files have no %s %s; did you mean %s?", target.Kind, syntax.Quote(name), syntax.Quote(meant))
	mismatch.Suggestion = meant
	return mismatch
}

// keyNouns has the types whose keys go by another word.
var keyNouns = map[index.Type]string{index.Gateway: "listener", index.MeshHost: "subset"}

// MissingKey compares a reference to a key with the objects that it found.
func MissingKey(found index.Candidates, reference *index.Reference) *Mismatch {
	if !found.All(func(o *index.Object) bool { return o.Lacks(reference.Part) }) {
		return nil
	}
	other := first(found.Objects)
	noun := cmp.Or(keyNouns[reference.Target], "key")
	names := make([]string, min(len(other.Keys), maxCompared))
	for i := range names {
		names[i] = other.Keys[i].Name
	}
	mismatch := &Mismatch{Related: definedAt(other), Suggestion: rules.Nearest(reference.Part, names)}
	mismatch.Message = fmt.Sprintf("%s has no %s %s; %s",
		describe(other), noun, syntax.Quote(reference.Part), advise(mismatch.Suggestion, quoted(names)))
	if key := other.Key(mismatch.Suggestion); key != nil && other.Locate(key.At).Path != "" {
		mismatch.Related = rules.Related{Location: other.Locate(key.At), Message: "the nearest " + noun + " is here"}
	} else if len(other.Keys) == 1 {
		mismatch.Suggestion = names[0]
	}
	return mismatch
}

func missingPort(found index.Candidates, reference *index.Reference) *Mismatch {
	if !found.All(func(o *index.Object) bool { return !o.Ports.Open && o.Ports.For(reference) == nil }) {
		return nil
	}
	service := first(found.Objects)
	mismatch := &Mismatch{
		Related: rules.Related{Location: service.Locate(service.Ports.Items[0].NumberAt), Message: "the Service's ports are here"},
	}
	if reference.Use == index.ByPortName {
		mismatch.Suggestion = rules.Nearest(reference.Part, portNames(service.Ports))
		mismatch.Message = fmt.Sprintf("%s has no port named %s; %s", describe(service), syntax.Quote(reference.Part),
			advise(mismatch.Suggestion, portList(service.Ports)))
		return mismatch
	}
	advice := advise("", portList(service.Ports))
	for _, port := range service.Ports.Items {
		if strconv.Itoa(int(port.TargetNumber)) == reference.Part {
			advice = fmt.Sprintf("that is the targetPort of its port %d", port.Number)
		}
	}
	mismatch.Message = fmt.Sprintf("%s has no port %s; %s", describe(service), reference.Part, advice)
	return mismatch
}
