//! The values of a justfile's expressions.

use std::path::Path;

use automode_core::Reading;

use super::parse::{self, Expression};
use super::{Just, MAX_TEXT};
use crate::command::Word;
use crate::context::Context;
use crate::disk::platform;
use crate::overlay::Entry;
use crate::tasks::files;
use crate::tasks::holes::{self, ANYTHING, Origin, has_hole};

const MAX_DEPTH: usize = 128;

/// A recipe's parameters, with their values.
pub(super) type Bound = [(String, String)];

impl Just {
    /// Fills in the `{{ … }}` of a recipe's line.
    pub(super) fn interpolate(&mut self, cx: &mut Context<'_>, text: &str, bound: &Bound) -> String {
        let parts = text.split("{{{{").map(|part| {
            holes::fill(part, |inside| {
                let Some(expression) = parse::expression(inside) else {
                    cx.unknown(format!("the expression `{inside}` of a justfile"), self.span);
                    return ANYTHING.to_owned();
                };
                self.evaluate(cx, &expression, bound)
            })
        });
        parts.collect::<Vec<_>>().join("{{")
    }

    pub(super) fn variable(&mut self, cx: &mut Context<'_>, name: &str) -> String {
        if let Some(value) = self.values.get(name) {
            return value.clone();
        }
        // Taking the assignment out ends a definition that refers to itself.
        let value = self.assignments.remove(name).map(|expression| self.evaluate(cx, &expression, &[]));
        let value = value.unwrap_or_else(|| ANYTHING.to_owned());
        self.values.insert(name.to_owned(), value.clone());
        value
    }

    pub(super) fn evaluate(&mut self, cx: &mut Context<'_>, expression: &Expression, bound: &Bound) -> String {
        if self.depth >= MAX_DEPTH {
            cx.past_limit(format!("the justfile nests more than {MAX_DEPTH} deep"), self.span);
            return ANYTHING.to_owned();
        }
        self.depth += 1;
        let value = match expression {
            Expression::Text(text) => text.clone(),
            Expression::Backtick(command) => self.capture(cx, command),
            Expression::Variable(name) => match bound.iter().find(|(parameter, _)| parameter == name) {
                Some((_, value)) => value.clone(),
                None => self.variable(cx, name),
            },
            Expression::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("if", [condition, then, otherwise]) => match self.evaluate(cx, condition, bound).as_str() {
                    "true" => self.evaluate(cx, then, bound),
                    "false" => self.evaluate(cx, otherwise, bound),
                    _ => {
                        let (then, otherwise) = (self.evaluate(cx, then, bound), self.evaluate(cx, otherwise, bound));
                        if then == otherwise { then } else { ANYTHING.to_owned() }
                    }
                },
                _ => {
                    let values: Vec<_> = arguments.iter().map(|argument| self.evaluate(cx, argument, bound)).collect();
                    let values: Vec<_> = values.iter().map(String::as_str).collect();
                    self.call(cx, name, &values).unwrap_or_else(|| ANYTHING.to_owned())
                }
            },
        };
        self.depth -= 1;
        if value.len() > MAX_TEXT { ANYTHING.to_owned() } else { value }
    }

    fn capture(&mut self, cx: &mut Context<'_>, command: &str) -> String {
        let origin = Origin { file: &self.path, task: "backticks", directory: Some(&self.directory), span: self.span };
        self.holes.capture(cx, origin, command)
    }

    /// `None` if the result is not known. Apart from `shell`, no function changes anything.
    fn call(&mut self, cx: &mut Context<'_>, name: &str, values: &[&str]) -> Option<String> {
        let shown = |path: &Path| path.display().to_string();
        Some(match (name.trim_end_matches("_native").replace("directory", "dir").as_str(), values) {
            ("+", _) => values.concat(),
            ("/", _) => values.join("/"),
            ("[", _) => values.join(" "),
            ("quote", [text]) => holes::quote(text),
            ("read", [path]) => {
                let path = self.directory.join(path);
                cx.read(&Word { value: self.holes.value(&shown(&path)), span: self.span }, Reading::Content);
                return None;
            }
            ("shell", [command]) => self.capture(cx, command),
            ("shell", _) => {
                let words: Vec<_> = values.iter().map(|value| holes::quote(value)).collect();
                self.capture(cx, &format!("sh -c {} {}", words.first()?, words.join(" ")))
            }
            ("env" | "env_var" | "env_var_or_default", [name, default @ ..]) if !has_hole(name) => {
                self.holes.variable(cx, name).or_else(|| default.first().map(|text| (*text).to_owned()))?
            }
            _ if values.iter().any(|value| has_hole(value)) => return None,
            ("==", [left, right]) => (left == right).to_string(),
            ("!=", [left, right]) => (left != right).to_string(),
            ("||", [left, right]) => if left.is_empty() { right } else { left }.to_string(),
            ("&&", [left, right]) => if left.is_empty() { left } else { right }.to_string(),
            ("justfile" | "source_file", []) => shown(&self.path),
            ("justfile_dir" | "source_dir", []) => shown(files::parent(&self.path)),
            ("invocation_dir", []) => shown(cx.scope.cwd()?),
            ("home_dir", []) => shown(cx.workspace.home()),
            ("just_executable", []) => "just".to_owned(),
            ("os", []) => platform::OS.to_owned(),
            ("os_family", []) => platform::FAMILY.to_owned(),
            ("arch", []) => platform::ARCH.to_owned(),
            ("num_cpus" | "uuid", []) => self.holes.text(crate::command::Value::Shaped("\0".to_owned())),
            ("path_exists", [path]) => match cx.entry(&self.directory.join(path)) {
                Entry::Uncertain => return None,
                entry => (entry != Entry::Missing).to_string(),
            },
            ("absolute_path", [path]) => shown(&self.directory.join(path)),
            ("join", _) => shown(&values.iter().collect::<std::path::PathBuf>()),
            ("parent_dir", [path]) => shown(Path::new(path).parent()?),
            ("file_name", [path]) => shown(Path::new(path).file_name()?.as_ref()),
            ("file_stem", [path]) => shown(Path::new(path).file_stem()?.as_ref()),
            ("lowercase", [text]) => text.to_lowercase(),
            ("uppercase", [text]) => text.to_uppercase(),
            ("trim", [text]) => text.trim().to_owned(),
            ("replace", [text, from, to]) if text.len().saturating_mul(to.len()) < MAX_TEXT => text.replace(from, to),
            _ => return None,
        })
    }
}
