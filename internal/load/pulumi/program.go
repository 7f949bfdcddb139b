// Package pulumi reads Pulumi programs in YAML, TypeScript, Python and Go, hands
// their Kubernetes resources to every other rule, and holds the rules that are
// about Pulumi itself. It runs nothing, and needs neither Pulumi nor a language's tools.
package pulumi

import (
	"embed"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// Set holds the readers of programs and their rules.
var Set = rules.Set{
	Rules: []*rules.Rule{
		unknownType, unsupportedType, unknownReference, yamlAlias,
		invalidAutoName, generateNameUnsupported, patchNeedsSSA, pulumiAnnotation,
		secretHidesDiff, secretNameTaint, secretInSecretMetadata, resourceInApply,
		gkeGlobalAccessDiff, providerReplaceRisk,
		invalidPropertyPath, unmatchedPropertyPath, perpetualDiff, replicasWithAutoscaler,
		outputAsText, logicalNameUsed, wrongOutput, duplicateURN, providerMissing, pathNotFound,
		chartNotAwaited, serviceAwaitDeadlock, configReplacesWorkload,
	},
	Pages:   pages,
	Prepare: []func(*rules.Pass){matchGeneratedKeys, maskSecrets},
	Checks:  []rules.Check{{Kind: "pulumi.com/Program", Run: checkProgramObject}},
}

var (
	unknownType             = rule("unknown-type", rules.Error)
	unsupportedType         = rule("unsupported-type", rules.Error)
	unknownReference        = rule("unknown-reference", rules.Error)
	yamlAlias               = rule("yaml-alias", rules.Error)
	invalidAutoName         = rule("invalid-auto-name", rules.Error)
	generateNameUnsupported = rule("generate-name-unsupported", rules.Error)
	patchNeedsSSA           = rule("patch-needs-ssa", rules.Error)
	pulumiAnnotation        = rule("pulumi-annotation", rules.Warning)
	secretHidesDiff         = rule("secret-hides-diff", rules.Warning)
	secretNameTaint         = rule("secret-name-taint", rules.Warning)
	secretInSecretMetadata  = rule("secret-in-secret-metadata", rules.Warning)
	resourceInApply         = rule("resource-in-apply", rules.Info)
	gkeGlobalAccessDiff     = rule("gke-global-access-diff", rules.Warning)
	providerReplaceRisk     = rule("provider-replace-risk", rules.Hint)
	invalidPropertyPath     = rule("invalid-property-path", rules.Error)
	unmatchedPropertyPath   = rule("unmatched-property-path", rules.Warning)
	perpetualDiff           = rule("perpetual-diff", rules.Warning)
	replicasWithAutoscaler  = rule("replicas-with-autoscaler", rules.Warning)
	outputAsText            = rule("output-as-text", rules.Error)
	logicalNameUsed         = rule("logical-name-used", rules.Warning)
	wrongOutput             = rule("wrong-output", rules.Warning)
	duplicateURN            = rule("duplicate-urn", rules.Error)
	providerMissing         = rule("provider-missing", rules.Warning)
	pathNotFound            = rule("path-not-found", rules.Warning)
	chartNotAwaited         = rule("chart-not-awaited", rules.Warning)
	serviceAwaitDeadlock    = rule("service-await-deadlock", rules.Warning)
	configReplacesWorkload  = rule("config-replaces-workload", rules.Info)
)

//go:embed pages
var pages embed.FS

func rule(id string, severity rules.Severity) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.Program, Severity: severity}
}

// Program is what was found in one file, or in a whole project.
type Program struct {
	Language syntax.Language
	// Resources has one for each time that a constructor is reached.
	Resources []*Resource
	// Document is a YAML program as it is written, and Scopes its names: first the
	// program's own, then each component's.
	Document *syntax.Node
	Scopes   []*Scope

	spelling
	catalog *schema.Catalog
	project *project
	// isPart marks one file of a project. What rests on seeing all resources is left to the project's target.
	isPart bool
	// folders are those that a relative path may start from. They are known only for a whole project.
	folders []string
	// group, if set, is that of every finding.
	group rules.Group
	// notes report what the reader met.
	notes []func(*rules.Pass)
	// flows and secrecy remember what has been worked out. A nil in them also ends a cycle.
	flows   map[*script.Value]*flow
	secrecy map[secrecyKey]*cause
	// secrecyDepth is that of the search for a secret's cause.
	secrecyDepth int
	// transforms is set if the program registers a function that may rewrite any resource.
	transforms bool
	// inlineText counts the bytes of inline manifests that were parsed.
	inlineText int
	// declared finds resources by kind and literal name.
	declared map[declaredName][]*Resource
	// logical finds those that Pulumi names, by kind and logical name. namedFreely has the kinds of those whose name is not known.
	logical     map[declaredName]*Resource
	namedFreely map[string]bool
	// defaultProvider is the one that a YAML program marks so.
	defaultProvider *Resource
	// pinned has the versions that a YAML program asks for, by package.
	pinned map[string]string
}

func newProgram(language syntax.Language, catalog *schema.Catalog, reader files.Reader, file string) *Program {
	var words spelling = yamlSpelling{}
	if language != syntax.YAML {
		words = sdks[language]
	}
	return &Program{
		Language: language, spelling: words, catalog: catalog, project: newProject(reader, file),
		flows: map[*script.Value]*flow{}, secrecy: map[secrecyKey]*cause{}, pinned: map[string]string{},
	}
}

// note queues a finding about a resource, or with nil about the file.
func (p *Program) note(about *Resource, report func(*rules.Pass)) {
	if about == nil {
		p.notes = append(p.notes, report)
	} else if !about.foreign {
		p.notes = append(p.notes, func(pass *rules.Pass) {
			p.focus(pass, about)
			report(pass)
		})
	}
}

// focus makes the pass's findings those of a resource.
func (p *Program) focus(pass *rules.Pass, r *Resource) {
	if pass.Object = r.Object; r.Object == nil {
		pass.Object = &rules.Object{Root: r.Inputs, Kind: lastPart(r.Token), TypeSpan: r.TypeSpan, Origin: rules.Resource, Group: p.group}
	}
}

// unit returns the program for the engine. Each constructor in the file counts once.
func (p *Program) unit(problems []syntax.Problem) *rules.Unit {
	unit := &rules.Unit{Problems: problems, Installs: p.installs()}
	for _, r := range p.Resources {
		switch {
		case r.Repeat:
		case r.Object != nil:
			unit.Objects = append(unit.Objects, r.Object)
		case strings.HasPrefix(r.Token, customResourceToken) && !r.Inputs.Get("kind").Empty() && !r.Inputs.Get("apiVersion").Empty():
			unit.Unchecked = append(unit.Unchecked, rules.TypeName{APIVersion: "@pulumi/kubernetes", Kind: lastPart(r.Token)})
		case isUnread(r.Token):
			unit.Unchecked = append(unit.Unchecked, unreadType(r.Token))
		case isKubernetes(r.Token):
			unit.Others++
		}
	}
	unit.Check = func(pass *rules.Pass) {
		for _, r := range p.Resources {
			if r.Repeat && !r.foreign && r.Object != nil {
				pass.Check(r.Object)
			}
		}
		p.check(pass)
	}
	return unit
}

// check runs the rules about Pulumi, once the objects have been checked.
func (p *Program) check(pass *rules.Pass) {
	outer := pass.Object
	defer func() { pass.Object = outer }()
	for _, report := range p.notes {
		pass.Object = outer
		report(pass)
	}
	p.dropFallbackVersions(pass)
	p.offerServedVersions(pass)
	p.checkURNs(pass)
	p.checkProviders(pass)
	for _, r := range p.Resources {
		p.focus(pass, r)
		r.checkAutoscaler(pass)
		if r.foreign {
			continue
		}
		r.checkPaths(pass)
		r.checkApply(pass)
		r.checkPrintings(pass)
		r.checkChartDependencies(pass)
		if r.Object == nil {
			r.checkInputs(pass)
			r.checkInstall(pass)
			r.checkProvider(pass)
			r.checkGKE(pass)
			continue
		}
		r.checkAnnotations(pass)
		r.checkSecrets(pass)
		r.checkNodeSelector(pass)
		r.checkReferences(pass)
		r.checkDependencies(pass)
		if !r.Inline {
			r.checkName(pass)
			r.checkEnvelope(pass)
			r.checkDiffs(pass)
		}
	}
	if p.group == "" {
		p.reword(pass)
	}
}
