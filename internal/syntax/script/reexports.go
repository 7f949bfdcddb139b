package script

// maxReexports bounds a chain of modules that pass on all of each other's names.
const maxReexports = 6

// Reexports tells which of the many modules that a file takes whole has a name, so that the others need not run.
type Reexports struct {
	byName map[string]*Expr
	// unlisted are those whose names cannot all be told without running them.
	unlisted []*Expr
}

// FindReexports indexes a file's wholes. Resolve returns nil for a module that is not in sight.
func FindReexports(file *File, resolve func(from *File, module string) *Package) *Reexports {
	r := &Reexports{byName: map[string]*Expr{}}
	seen := map[string]bool{file.Source.Path: true}
	var gather func(from *File, module, whole *Expr, depth int) bool
	gather = func(from *File, module, whole *Expr, depth int) (isListed bool) {
		found := resolve(from, module.Text)
		if found == nil || depth == maxReexports {
			return false
		}
		if seen[found.Path] {
			return true
		}
		seen[found.Path] = true
		inner, count := found.Files[0], 0
		isListed = true
		inner.eachExport(func(name string) {
			r.byName[name] = whole
			count++
		}, func(next *Expr) {
			isListed = gather(inner, next, whole, depth+1) && isListed
			count++
		})
		// One with no exports in sight may assign them as it runs.
		return isListed && count > 0
	}
	for _, whole := range file.wholes {
		if !gather(file, whole.X, whole.X, 0) {
			r.unlisted = append(r.unlisted, whole.X)
		}
	}
	return r
}

// eachExport visits the names that a file exports, and the modules that it takes whole.
func (f *File) eachExport(name func(string), whole func(*Expr)) {
	f.walk(func(e *Expr) bool {
		switch {
		case e.Op == OpImportAll:
			whole(e.X)
		case e.Op == OpExport:
			name(e.Text)
		case e.Op == OpAssign && f.Language.Exports == ExportTopLevel:
			e.X.eachBound(name)
		}
		return e.Op >= OpBlock
	})
}

// eachBound visits the names that a pattern assigns.
func (e *Expr) eachBound(visit func(name string)) {
	e.walk(func(part *Expr) bool {
		if part.Op == OpName {
			visit(part.Text)
		}
		return part.Op != OpMember
	})
}
