package script

import "slices"

// Context is what the conditions around a piece of code say. The nil context says nothing.
type Context struct {
	outer *Context
	test  *Value
	holds bool
	// blurred are known values that a condition inspects in a way that could not
	// be followed. It may be there to keep them out, so they read as unknown.
	blurred []*Value
}

// maxConditions bounds how many enclosing conditions are consulted, and
// maxOperands how many values one of them blurs.
const (
	maxConditions = 32
	maxOperands   = 8
)

// plain returns the condition behind any negations, and whether they cancel out.
func plain(test *Value) (*Value, bool) {
	test = test.Identity()
	if test.negates != nil {
		return test.negates, false
	}
	return test, true
}

func (c *Context) assume(test *Value, holds bool) *Context {
	if test == nil {
		return c
	}
	blurred := test.operands
	test, same := plain(test)
	return &Context{outer: c, test: test, holds: holds == same, blurred: blurred}
}

// says returns whether the context settles a condition, and how.
func (c *Context) says(test *Value) (holds, settled bool) {
	if test == nil {
		return false, false
	}
	test, same := plain(test)
	for i := 0; c != nil && i < maxConditions; c, i = c.outer, i+1 {
		if c.test == test {
			return c.holds == same, true
		}
	}
	return false, false
}

// Excludes reports whether code in the two contexts can never both run.
func (c *Context) Excludes(other *Context) bool {
	for i := 0; c != nil && i < maxConditions; c, i = c.outer, i+1 {
		if holds, settled := other.says(c.test); settled && holds != c.holds {
			return true
		}
	}
	return false
}

// isBlurred reports whether some condition rests on known values in a way that could not be followed.
func (c *Context) isBlurred() bool {
	for i := 0; c != nil && i < maxConditions; c, i = c.outer, i+1 {
		if slices.ContainsFunc(c.blurred, func(v *Value) bool { return v.Kind != Unknown }) {
			return true
		}
	}
	return false
}

// narrow returns the alternative of a choice that the context selects, or v itself.
func (c *Context) narrow(v *Value) *Value {
	for v.Kind == Choice {
		holds, settled := c.says(v.test)
		switch {
		case !settled:
			return v
		case holds:
			v = v.Alternatives[0]
		default:
			v = v.Alternatives[1]
		}
	}
	return v
}

// see returns a value as it reads in the context.
func (c *Context) see(v *Value) *Value {
	v = c.narrow(v)
	for i := 0; c != nil && i < maxConditions; c, i = c.outer, i+1 {
		if !slices.Contains(c.blurred, v) {
			continue
		}
		if v.Kind == Unknown {
			return &Value{From: v}
		}
		return opaque(v)
	}
	return v
}
