package schema

import (
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

// addBound records a keyword that limits a value, and ignores any other.
func addBound(t *Type, keyword string, value packed) {
	switch keyword {
	case "pattern":
		t.constrain().Pattern = value.str()
	case "minLength":
		t.constrain().MinLength = value.count()
	case "maxLength":
		t.constrain().MaxLength = value.count()
	case "minimum":
		t.constrain().Minimum = value.number()
	case "maximum":
		t.constrain().Maximum = value.number()
	case "exclusiveMinimum":
		t.constrain().ExclusiveMinimum = value.isTrue()
	case "exclusiveMaximum":
		t.constrain().ExclusiveMaximum = value.isTrue()
	case "multipleOf":
		t.constrain().MultipleOf = value.number()
	case "minItems":
		t.constrain().MinItems = value.count()
	case "maxItems":
		t.constrain().MaxItems = value.count()
	case "minProperties":
		t.constrain().MinProperties = value.count()
	case "maxProperties":
		t.constrain().MaxProperties = value.count()
	}
}

func addEnumAndLogic(t *Type, s, enum packed) {
	logic := map[string]any{}
	if values := enum.elements(); len(values) > 0 && enum.settled() {
		if t.Enum = spellEnum(t.Shape, values); t.Enum == nil {
			logic["enum"] = enum.value()
		}
	}
	// The branches look at the value after its defaults, so all of those must be known.
	if s.settled() {
		for keyword, value := range s.entries() {
			switch keyword {
			case "allOf", "anyOf", "oneOf":
				if branches := value.elements(); len(branches) > 0 && (t.Shape != IntOrString || !slices.ContainsFunc(branches, restatesType)) {
					logic[keyword] = value.value()
				}
			case "not":
				if value.kind() == syntax.Mapping {
					logic[keyword] = value.value()
				}
			}
		}
	}
	if len(logic) > 0 {
		t.constrain().Logic = toJSON(logic)
	}
}

// restatesType reports whether a branch only names a type. A CRD may have such
// branches solely to spell out int-or-string, which the shape already says.
func restatesType(branch packed) bool {
	for keyword := range branch.entries() {
		if keyword != "type" {
			return false
		}
	}
	return branch.get("type") != ""
}

// spellEnum returns the values as syntax.Node.Text spells them, or nil if text cannot tell them apart.
func spellEnum(shape Shape, values []packed) []string {
	var texts []string
	for _, value := range values {
		switch number := value.number(); {
		case value.kind() == syntax.Null:
		case value.kind() == syntax.String && (shape == String || shape == IntOrString),
			value.kind() == syntax.Bool && shape == Boolean:
			texts = append(texts, value.body())
		case number != nil && (shape == Integer || shape == IntOrString || shape == Number):
			if value.kind() == syntax.Int {
				texts = append(texts, value.body())
			} else {
				texts = append(texts, strconv.FormatFloat(*number, 'f', -1, 64))
			}
		default:
			return nil
		}
	}
	return texts
}

func addValidations(t *Type, s packed) {
	for _, rule := range s.get("x-kubernetes-validations").elements() {
		if text := rule.get("rule").str(); text != "" {
			t.constrain().Validations = append(t.constrain().Validations, Validation{
				Rule: text, Message: rule.get("message").str(), MessageExpression: rule.get("messageExpression").str(),
				FieldPath: rule.get("fieldPath").str(), OptionalOldSelf: rule.get("optionalOldSelf").isTrue(),
			})
		}
	}
}
