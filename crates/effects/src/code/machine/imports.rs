//! Finding and following the project's own modules.

use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Span, is_listed};

use super::calls::Call;
use super::objects::Key;
use super::value::{ANY, Shape, Value};
use super::{Frame, Machine, Program};
use crate::code::Language;
use crate::code::library::{self, Api, Library};
use crate::code::syntax::{self, EXPORTS};
use crate::disk::Unreadable;
use crate::overlay::Entry;

const MAX_MODULES: usize = 64;

/// Modules that Python has loaded before it looks in any directory.
const PRELOADED: &str = "sys os builtins io time abc codecs stat posixpath itertools";
const SCRIPT_ENDINGS: &[&str] = &["", ".js", ".ts", ".tsx", ".mjs", ".cjs", ".jsx", ".json", "/index.js", "/index.ts"];

pub(super) struct Source {
    pub(super) name: String,
    pub(super) text: Rc<str>,
    /// Its file, or the directory of a Python package that has none.
    path: PathBuf,
    /// Where its relative imports and submodules are.
    directory: Option<PathBuf>,
    scope: usize,
}

impl Machine<'_, '_> {
    pub(super) fn enter_main(&mut self, program: &Program<'_>) {
        let directory = program.path.and_then(Path::parent).or(self.cx.scope.cwd()).map(Path::to_owned);
        if self.language == Language::Python && !self.stance.is_lenient() {
            self.search_path.extend(program.root.map(Path::to_owned).or(directory.clone()));
            match self.cx.variable("PYTHONPATH") {
                Some(crate::command::Value::Known(paths)) => {
                    let places = paths.split(':').filter_map(|path| self.cx.place(path, true));
                    self.search_path.extend(places.map(|place| place.real));
                }
                Some(_) => self.unknown("the value of PYTHONPATH", Span::default()),
                None => {}
            }
            if directory.is_none() {
                self.unknown("the directory that Python imports from", Span::default());
            }
        }
        let path = program.path.map(Path::to_owned).unwrap_or_default();
        self.open_source(Source { name: String::new(), text: "".into(), path, directory, scope: 0 });
    }

    /// Gives a module its own variables, and gives its index.
    fn open_source(&mut self, mut source: Source) -> usize {
        let (index, span) = (self.sources.len(), Span::default());
        source.scope = self.memory.open_scope(None, []);
        let text = |path: Option<&Path>| {
            path.and_then(Path::to_str).filter(|path| !path.is_empty()).map_or(ANY, Value::literal)
        };
        let (file, directory) = (text(Some(&source.path)), text(source.directory.as_deref()));
        let variables = match self.language {
            Language::Python => vec![
                ("__file__", file),
                ("__name__", Value::literal(if index == 0 { "__main__" } else { &source.name })),
            ],
            Language::JavaScript => {
                let [exports, meta] = [(); 2].map(|()| self.memory.allocate(Shape::Record));
                let fields = [
                    ("url", &file),
                    ("filename", &file),
                    ("dirname", &directory),
                    ("dir", &directory),
                    ("main", &Value::Bool(index == 0)),
                ];
                fields.into_iter().for_each(|(name, value)| self.put(meta, Key::Field(name), value.clone(), span));
                let (exports, meta) = (Value::Object(exports), Value::Object(meta));
                vec![
                    ("__filename", file),
                    ("__dirname", directory),
                    (EXPORTS, exports),
                    ("import.meta", meta),
                    ("module", Value::Module(index)),
                ]
            }
        };
        for (name, value) in variables {
            self.memory.declare(source.scope, name, value);
        }
        self.sources.push(source);
        index
    }

    /// Runs the module in the file at `path` unless it has run. `None` if there is no such file.
    fn load_module(&mut self, path: &Path, span: Span) -> Option<Value> {
        if let Some(index) = self.sources.iter().position(|source| source.path == path) {
            return Some(Value::Module(index));
        }
        let name = self.cx.workspace.show(path);
        let text = match self.cx.read_file(path) {
            Ok(text) => text,
            Err(Unreadable::Missing | Unreadable::Special) => return None,
            Err(problem) => {
                self.unknown(format!("{name}, which {problem}"), span);
                return Some(ANY);
            }
        };
        if self.sources.len() > MAX_MODULES {
            self.unknown(format!("{name}, as no more than {MAX_MODULES} imported files are read"), span);
            return Some(ANY);
        }
        let (mut tree, language) = (None, self.language);
        self.at(span, |cx, span| {
            cx.in_script(path, None, &text, span, |cx| {
                tree = syntax::parse(language, &name, &text).inspect_err(|problem| problem.report(cx, &name)).ok()
            });
        });
        let directory = path.parent().map(Path::to_owned);
        let source = self.open_source(Source { name, text: text.into(), path: path.to_owned(), directory, scope: 0 });
        let importer =
            mem::replace(&mut self.frame, Frame { scope: self.sources[source].scope, source, result: Value::Unset });
        tree.inspect(|tree| drop(self.eval(tree)));
        (self.frame, self.has_left) = (importer, false);
        Some(Value::Module(source))
    }

    pub(super) fn import(&mut self, name: &str, span: Span) -> Value {
        let found = match self.language {
            Language::Python => self.import_python(name, span),
            Language::JavaScript => self.import_javascript(name, span),
        };
        found.unwrap_or_else(|| {
            self.unknown(format!("the module `{name}`"), span);
            ANY
        })
    }

    fn import_python(&mut self, name: &str, span: Span) -> Option<Value> {
        let library = Library::find(self.language, name).map(Value::Library);
        let relative = name.trim_start_matches('.');
        let mut parts = relative.split('.').filter(|part| !part.is_empty());
        if self.stance.is_lenient() {
            return library;
        }
        let mut module = if relative.len() < name.len() {
            let directory = self.sources[self.frame.source]
                .directory
                .as_ref()?
                .ancestors()
                .nth(name.len() - relative.len() - 1)?
                .to_owned();
            self.package(&directory, true, span)?
        } else {
            let top = parts.next()?;
            let mut roots = if is_listed(PRELOADED, top) { Vec::new() } else { self.search_path.clone() };
            if library.is_none() {
                // A project is usually installed in its own environment, from its root or from `src`.
                roots.extend([self.cx.workspace.project().to_owned(), self.cx.workspace.project().join("src")]);
            }
            match roots
                .iter()
                .find_map(|root| self.python_module(&root.join(top), library.is_none() && relative != top, span))
            {
                Some(module) => module,
                None => return library,
            }
        };
        for part in parts {
            module = self.submodule(&module, part, span)?;
        }
        Some(module)
    }

    fn python_module(&mut self, path: &Path, may_be_bare: bool, span: Span) -> Option<Value> {
        let found = self.package(path, false, span).or_else(|| self.load_module(&path.with_extension("py"), span));
        found.or_else(|| self.package(path, may_be_bare, span))
    }

    /// The package in `directory`, which needs no `__init__.py` if it `may_be_bare`.
    fn package(&mut self, directory: &Path, may_be_bare: bool, span: Span) -> Option<Value> {
        if self.cx.entry(directory) == Entry::Missing {
            return None;
        }
        self.load_module(&directory.join("__init__.py"), span).or_else(|| {
            let (name, path) = (self.cx.workspace.show(directory), directory.to_owned());
            let known = self.sources.iter().position(|source| source.path == path);
            let source = Source { name, text: "".into(), directory: Some(path.clone()), path, scope: 0 };
            may_be_bare.then(|| Value::Module(known.unwrap_or_else(|| self.open_source(source))))
        })
    }

    fn submodule(&mut self, package: &Value, name: &str, span: Span) -> Option<Value> {
        let Value::Module(index) = package else { return Some(ANY) };
        let Source { directory, scope, .. } = &self.sources[*index];
        let (path, scope) = (directory.as_ref()?.join(name), *scope);
        let module = self.python_module(&path, true, span)?;
        if !self.memory.scopes[scope].names.contains_key(name) {
            self.memory.declare(scope, name, module.clone());
        }
        Some(module)
    }

    pub(super) fn import_from(&mut self, module: &str, name: &str, span: Span) -> Value {
        let found = self.import(module, span);
        let names: Vec<String> = match (&found, name) {
            (Value::Module(index), "*") => {
                self.memory.scopes[self.sources[*index].scope].names.keys().cloned().collect()
            }
            (Value::Library(library), "*") if library.is_harmless() && library.member("") == Api::Pure => Vec::new(),
            (_, "*") => {
                self.unknown(format!("the names that `{module}` exports"), span);
                Vec::new()
            }
            _ => return self.attribute(&found, name, span),
        };
        for name in names.iter().filter(|name| !name.starts_with(['_', '<'])) {
            let value = self.attribute(&found, name, span);
            self.store(self.frame.scope, name, value, span);
        }
        Value::Null
    }

    pub(super) fn module_attribute(&mut self, index: usize, name: &str, span: Span) -> Value {
        let scope = self.sources[index].scope;
        if self.memory.scopes[scope].names.contains_key(name) {
            let outer = mem::replace(&mut self.frame.scope, scope);
            let value = self.load(name, span);
            self.frame.scope = outer;
            return value;
        }
        let found =
            if self.language == Language::Python { self.submodule(&Value::Module(index), name, span) } else { None };
        found.unwrap_or_else(|| {
            self.unknown(format!("the attribute `{name}` of a module"), span);
            ANY
        })
    }

    pub(super) fn add_search_path(&mut self, call: &Call) -> Value {
        match call.args.last().and_then(|directory| self.real_path(directory)) {
            Some(directory) if call.args.len() == 1 => self.search_path.push(directory),
            Some(directory) => self.search_path.insert(0, directory),
            None => self.unknown("the directory that the code adds to `sys.path`", call.span),
        }
        Value::Null
    }

    fn import_javascript(&mut self, name: &str, span: Span) -> Option<Value> {
        if name == "dotenv/config" {
            return Some(self.load_variables(&Call::of(Vec::new(), Value::Unset, span)));
        }
        if !name.starts_with(['.', '/']) {
            let name = name.strip_prefix("node:").unwrap_or(name);
            return Library::find(self.language, name).filter(|_| name != library::GLOBALS).map(Value::Library);
        }
        let directory = self.sources[self.frame.source].directory.as_ref().filter(|_| !self.stance.is_lenient())?;
        let base = self.cx.place(directory.join(name).to_str()?, true)?.real.into_os_string().into_string().ok()?;
        // TypeScript names its own files by what they compile to.
        let typed = base.strip_suffix(".js").into_iter().flat_map(|stem| [format!("{stem}.ts"), format!("{stem}.tsx")]);
        let candidates = SCRIPT_ENDINGS.iter().map(|ending| format!("{base}{ending}")).chain(typed);
        for path in candidates.collect::<Vec<_>>() {
            // A directory's manifest may name another entry point.
            if path.starts_with(&format!("{base}/"))
                && self.cx.entry(&Path::new(&base).join("package.json")) != Entry::Missing
            {
                return None;
            }
            if path.ends_with(".json") && (path == base || self.cx.entry(path.as_ref()) != Entry::Missing) {
                return Some(self.read(&Value::literal(&path), span).derived());
            }
            match self.load_module(path.as_ref(), span) {
                Some(Value::Module(index)) => return Some(self.module_attribute(index, EXPORTS, span)),
                Some(other) => return Some(other),
                None => {}
            }
        }
        None
    }
}
