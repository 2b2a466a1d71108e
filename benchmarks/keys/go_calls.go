// Command go_calls prints what go/types says about every call in a repository, as an answer key.
//
//	go run benchmarks/keys/go_calls.go REPO
//
// It needs the standard library alone. Other dependencies are not loaded, so a call whose
// callee depends on them has "resolved": false.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

type call struct {
	place
	Name     string  `json:"name"`
	Targets  []place `json:"targets"`
	Resolved bool    `json:"resolved"`
}

// repository type-checks its own packages from source, and is their importer.
type repository struct {
	root     string
	fset     *token.FileSet
	standard types.Importer
	folders  map[string]string // by import path
	checked  map[string]*types.Package
	Files    []string `json:"files"`
	Calls    []call   `json:"calls"`
}

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run go_calls.go REPO")
	}
	root, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	build.Default.CgoEnabled = false // The key must not depend on a C compiler.
	fset := token.NewFileSet()
	repo := &repository{
		root: root, fset: fset, standard: importer.ForCompiler(fset, "source", nil),
		folders: map[string]string{}, checked: map[string]*types.Package{}, Calls: []call{},
	}
	if err := repo.findPackages(); err != nil {
		log.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(repo.folders)) {
		_, _ = repo.Import(name) // A folder without buildable files is simply not judged.
	}
	if len(repo.Files) == 0 {
		log.Fatalf("%s holds no Go module with files to build", root)
	}
	slices.Sort(repo.Files)
	if err := json.NewEncoder(os.Stdout).Encode(repo); err != nil {
		log.Fatal(err)
	}
}

// findPackages gives an import path to each folder that `go build ./...` would enter in any module.
func (r *repository) findPackages() error {
	names := map[string]string{}
	return filepath.WalkDir(r.root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		base := entry.Name()
		if folder != r.root && (base == "vendor" || base == "testdata" || base[0] == '.' || base[0] == '_') {
			return filepath.SkipDir
		}
		manifest, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
		if module := moduleLine.FindSubmatch(manifest); module != nil {
			names[folder] = string(module[1])
		} else if above, ok := names[filepath.Dir(folder)]; ok {
			names[folder] = path.Join(above, base)
		}
		if name, ok := names[folder]; ok && r.folders[name] == "" {
			r.folders[name] = folder
		}
		return nil
	})
}

// Import implements types.Importer, and records the calls of each package that it checks.
func (r *repository) Import(name string) (*types.Package, error) {
	folder, own := r.folders[name]
	if !own {
		if first, _, _ := strings.Cut(name, "/"); strings.Contains(first, ".") {
			return nil, fmt.Errorf("%s is outside the repository", name)
		}
		return r.standard.Import(name)
	}
	if known, seen := r.checked[name]; seen {
		if known == nil {
			return nil, fmt.Errorf("%s cannot be built", name)
		}
		return known, nil
	}
	r.checked[name] = nil
	listed, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, base := range listed.GoFiles {
		file, err := parser.ParseFile(r.fset, filepath.Join(folder, base), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: r, Error: func(error) {}} // Carry on past missing dependencies.
	r.checked[name], _ = config.Check(name, r.fset, files, info)
	for _, file := range files {
		at, _ := r.placeOf(file.Package)
		r.Files = append(r.Files, at.Path)
		for node := range ast.Preorder(file) {
			if site, ok := node.(*ast.CallExpr); ok {
				r.Calls = append(r.Calls, r.judge(site, info))
			}
		}
	}
	return r.checked[name], nil
}

func (r *repository) judge(site *ast.CallExpr, info *types.Info) call {
	name := calleeName(site.Fun)
	if name == nil {
		at, _ := r.placeOf(site.Lparen)
		return call{at, "", []place{}, true}
	}
	at, _ := r.placeOf(name.Pos())
	found := call{at, name.Name, []place{}, info.Uses[name] != nil}
	if function, ok := info.Uses[name].(*types.Func); ok {
		if declared, inside := r.placeOf(function.Origin().Pos()); inside {
			found.Targets = append(found.Targets, declared)
		}
	}
	return found
}

// calleeName returns the f of f(), x.f(), (f)() and f[T](), or nil.
func calleeName(callee ast.Expr) *ast.Ident {
	switch node := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.IndexExpr:
		return calleeName(node.X)
	case *ast.IndexListExpr:
		return calleeName(node.X)
	}
	return nil
}

// placeOf ignores //line directives, and says whether the position is in the repository.
func (r *repository) placeOf(pos token.Pos) (place, bool) {
	position := r.fset.PositionFor(pos, false)
	relative, err := filepath.Rel(r.root, position.Filename)
	return place{filepath.ToSlash(relative), position.Line}, err == nil && filepath.IsLocal(relative)
}
