// Prints what the TypeScript compiler says each call in a repository's non-test source refers to.
//
//     NODE_PATH=<folder with typescript 5> node typescript_calls.cjs REPOSITORY
//
// A site is a call, `new`, tagged template, or JSX element that names a component. Its targets are the
// declarations of the callee's symbol. Whatever only renames is followed: imports, `const a = b`,
// `const { a } = b`, `{ a }`, `{ a: b }`, `f.call()` and `f.apply()`. A site is not `resolved` if the
// callee has no symbol, or is a parameter or local variable that is not itself written as a function.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const NOT_SOURCE =
  /(^|\/)(\.[^/]+|node_modules|dist|([\w-]+-)?tests?(-d)?|__\w+__|bench(marks?)?|examples?|fixtures)\/|\.(test|spec|bench|d)\.\w+$/;
const root = fs.realpathSync(process.argv[2]);
const relative = (file) => path.relative(root, file).split(path.sep).join("/");
const isInside = (file) => !/^\.\.\/|(^|\/)node_modules\//.test(relative(file.fileName));
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

function compilerOptions() {
  const file = path.join(root, "tsconfig.json");
  const config = fs.existsSync(file) ? ts.readConfigFile(file, ts.sys.readFile).config : {};
  return {
    strict: true,
    ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
  };
}

const files = ts.sys
  .readDirectory(root, [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"])
  .filter((file) => !NOT_SOURCE.test(relative(file)))
  .sort();
const program = ts.createProgram(files, compilerOptions());
const checker = program.getTypeChecker();

function bare(node) {
  const wraps = [ts.isParenthesizedExpression, ts.isNonNullExpression, ts.isAssertionExpression, ts.isSatisfiesExpression];
  return node && wraps.some((test) => test(node)) ? bare(node.expression) : node;
}

function calleeOf(node) {
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (ts.isJsxOpeningLikeElement(node)) return /^[a-z][^.]*$/.test(node.tagName.getText()) ? undefined : node.tagName;
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;
  const callee = bare(node.expression);
  const forwards =
    ts.isPropertyAccessExpression(callee) &&
    ["call", "apply"].includes(callee.name.text) &&
    checker.getTypeAtLocation(callee.expression).getCallSignatures().length > 0;
  return forwards ? bare(callee.expression) : callee;
}

/** Returns the symbol that a declaration only gives another name to. */
function renamed(declaration) {
  if (ts.isShorthandPropertyAssignment(declaration)) return checker.getShorthandAssignmentValueSymbol(declaration);
  if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
    const name = (declaration.propertyName ?? declaration.name).getText();
    return checker.getTypeAtLocation(declaration.parent).getProperty(name);
  }
  const isConstant = ts.isVariableDeclaration(declaration) && ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
  const value = (isConstant || ts.isPropertyAssignment(declaration)) && bare(declaration.initializer);
  const isName = value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value));
  return isName ? checker.getSymbolAtLocation(value) : undefined;
}

function declarationsOf(symbol, seen = new Set()) {
  if (!symbol || seen.has(symbol)) return [];
  seen.add(symbol);
  if (symbol.flags & ts.SymbolFlags.Alias) return declarationsOf(checker.getAliasedSymbol(symbol), seen);
  return (symbol.declarations ?? [])
    .filter((each) => !ts.isInterfaceDeclaration(each) && !ts.isTypeAliasDeclaration(each) && !ts.isModuleDeclaration(each))
    .flatMap((each) => {
      const original = declarationsOf(renamed(each), seen);
      return original.length ? original : [each];
    });
}

function holdsUnknownFunction(declaration) {
  if (ts.isParameter(declaration)) return !ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return false;
  const value = bare(declaration.initializer);
  const isLocal = ts.findAncestor(declaration, (node) => ts.isFunctionLike(node) || ts.isBlock(node));
  return Boolean(isLocal) && !(value && (ts.isFunctionLike(value) || ts.isClassLike(value)));
}

function describe(callee) {
  const label = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  const declarations = declarationsOf(checker.getSymbolAtLocation(label));
  const known = declarations.filter((each) => !holdsUnknownFunction(each));
  return {
    path: relative(callee.getSourceFile().fileName),
    line: lineOf(label),
    name: /^[#\w$]+$/.test(label.getText()) ? label.getText() : "",
    targets: known
      .filter((each) => isInside(each.getSourceFile()))
      .map((each) => ({ path: relative(each.getSourceFile().fileName), line: lineOf(each.name ?? each) })),
    resolved: known.length > 0,
  };
}

const calls = [];
function visit(node) {
  const callee = calleeOf(node);
  if (callee) calls.push(describe(callee));
  ts.forEachChild(node, visit);
}
files.forEach((file) => visit(program.getSourceFile(file)));
console.log(JSON.stringify({ files: files.map(relative), calls }));
