//! The command lines of `python`, `node` and their kin.

use automode_core::{EffectKind, Purpose, Reading, Span, Target, is_listed};

use super::{Language, run_code, run_file, run_script, run_test_file, syntax};
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::{self, head, tail};
use crate::tasks::{self, run_program};

const NODE_SWITCHES: &str = "--no-warnings --no-deprecation --trace-warnings --trace-deprecation --trace-uncaught \
    --throw-deprecation --enable-source-maps --expose-gc --preserve-symlinks --use-strict --experimental-vm-modules \
    --experimental-strip-types --experimental-transform-types --experimental-json-modules --experimental-modules \
    --experimental-sqlite --experimental-detect-module --experimental-require-module --experimental-test-coverage \
    --experimental-test-module-mocks --test-only --test-force-exit --no-cache --esm --transpile-only -T --files --swc";
const NODE_SETTINGS: &str = "--input-type --max-old-space-size --max_old_space_size --stack-size --stack-trace-limit \
    --unhandled-rejections --disable-warning --conditions -C --experimental-specifier-resolution --test-name-pattern \
    --test-skip-pattern --test-concurrency --test-timeout --test-shard --test-isolation --tsconfig --project -P";
/// Preloaded modules that only teach Node to load TypeScript or to map stack traces.
const NODE_LOADERS: &str = "tsx tsx/cjs tsx/esm ts-node/register ts-node/register/transpile-only ts-node/esm \
    source-map-support/register esbuild-register @swc-node/register";

/// Analyses a call of `python`, `node`, `tsx` and their kin, options included.
pub(crate) fn interpreter(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let output = cx.in_child(|cx| if command.name.starts_with("py") { python(cx, command) } else { node(cx, command) });
    match (output, command.stdin) {
        (Some(output), _) => output,
        (None, Stream::Download(_)) => command.stdin.clone(),
        (None, _) => Stream::Opaque,
    }
}

/// Gives the output if another program was started.
fn python(cx: &mut Context<'_>, command: Command<'_>) -> Option<Stream> {
    let mut rest = command.args;
    while let Some((word, after)) =
        rest.split_first().filter(|(word, _)| head(word).starts_with('-') && head(word) != "-")
    {
        rest = after;
        let option = head(word);
        if option == "--" {
            break;
        }
        // Switches can be bundled, and the last may take a value.
        let letters =
            option[1..].trim_start_matches(['b', 'B', 'd', 'E', 'I', 'O', 'P', 'q', 'R', 's', 'S', 'u', 'v', '3']);
        match letters.chars().next() {
            None if word.known().is_some() => {}
            Some('V' | 'h') => return None,
            Some('-') if is_listed("--version --help", option) => return None,
            Some('i') => {
                cx.emit(EffectKind::Run(Purpose::Interactive), Target::Resource("Python".to_owned()), word.span)
            }
            Some(letter @ ('c' | 'm' | 'W' | 'X')) => {
                let mut value = tail(word, option.len() - letters.len() + 1);
                if let (Some(""), Some((next, after))) = (value.known(), rest.split_first()) {
                    (value, rest) = (next.clone(), after);
                }
                let is_plain = |setting: &str| !setting.contains(['.', '/']) && !setting.contains("presite");
                match (letter, value.known()) {
                    ('c', _) => return inline(cx, Language::Python, &value, rest),
                    ('m', Some(name)) => return module(cx, name, value.span, rest, command.stdin),
                    ('W' | 'X', Some(setting)) if is_plain(setting) => {}
                    _ => cx
                        .unknown(format!("the option `-{letter} {}` of `{}`", value.shown(), command.name), value.span),
                }
            }
            _ => cx.unknown(format!("the option `{}` of `{}`", word.shown(), command.name), word.span),
        }
    }
    let program = match rest.first().and_then(Word::known).and_then(|path| path.rsplit('/').next()) {
        Some("manage.py") => "django-admin",
        Some("setup.py") => "setup.py",
        _ => return script(cx, Language::Python, rest, command),
    };
    // Such a script serves the project that it lies in.
    let directory = rest[0].known().and_then(|path| cx.place(path, true)?.given.parent().map(ToOwned::to_owned));
    cx.scope.set_cwd(directory);
    Some(run_program(cx, &[program], &rest[1..], command.stdin, rest[0].span))
}

/// `python -m NAME`.
fn module(cx: &mut Context<'_>, name: &str, span: Span, args: &[Word], stdin: &Stream) -> Option<Stream> {
    let path = name.replace('.', "/");
    let listed = [format!("python-m-{name}"), name.to_owned()].into_iter().find(|name| programs::is_known(cx, name));
    let roots = if listed.is_some() { &["."][..] } else { &[".", "src"] };
    for root in roots.iter().filter_map(|root| cx.place(root, true)).map(|place| place.real).collect::<Vec<_>>() {
        let exists = |cx: &Context<'_>, file: &String| {
            cx.read_file(&root.join(file)).is_ok() || cx.entry(&root.join(file)) == Entry::File
        };
        let Some(main) =
            [format!("{path}/__main__.py"), format!("{path}.py")].into_iter().find(|file| exists(cx, file))
        else {
            continue;
        };
        // The packages that hold the module run first.
        let packages = main.match_indices('/').map(|(slash, _)| format!("{}/__init__.py", &main[..slash]));
        let word = |file: &str| Word::literal(root.join(file).to_string_lossy(), span);
        if let Some(package) = packages.rev().find(|file| exists(cx, file)) {
            let name = package.trim_end_matches("/__init__.py").replace('/', ".");
            run_code(cx, Language::Python, &format!("import {name}"), &[], span);
        }
        run_script(cx, Language::Python, &word(&main), Some(&root), args);
        return None;
    }
    match listed {
        Some(program) => Some(run_program(cx, &[&program], args, stdin, span)),
        None => {
            cx.unknown(format!("the Python module `{name}`"), span);
            None
        }
    }
}

fn node(cx: &mut Context<'_>, command: Command<'_>) -> Option<Stream> {
    let (mut rest, mut code, mut is_test, mut is_check) = (command.args, None, false, false);
    while let Some((word, after)) =
        rest.split_first().filter(|(word, _)| head(word).starts_with('-') && head(word) != "-")
    {
        rest = after;
        let (option, attached) = match head(word).split_once('=') {
            Some((option, _)) => (option, Some(tail(word, option.len() + 1))),
            None => (word.known().unwrap_or_default(), None),
        };
        let mut value = || {
            attached.clone().unwrap_or_else(|| {
                let next = rest.split_off_first().cloned();
                next.unwrap_or_else(|| Word::literal("", word.span))
            })
        };
        match option {
            "--" => break,
            "-v" | "--version" | "-h" | "--help" => return None,
            "-e" | "--eval" | "-p" | "--print" | "-pe" => {
                let text = value();
                let text = if text.known().is_some_and(|text| is_listed("-e --eval", text)) { value() } else { text };
                code = Some(if option.contains('p') { printing(text) } else { text });
            }
            "-c" | "--check" => is_check = true,
            "--test" => is_test = true,
            "--run" => {
                let task = [value()];
                return Some(run_program(cx, &["npm", "run"], &[&task, rest].concat(), command.stdin, word.span));
            }
            "--env-file" | "--env-file-if-exists" => tasks::dotenv::file(cx, &value()),
            "-r" | "--require" | "--import" | "--loader" | "--experimental-loader" => preload(cx, &value()),
            "--test-reporter" if value().known().is_some_and(|name| is_listed("spec tap dot junit lcov", name)) => {}
            "--watch" => cx.run_here(Purpose::Serve, word.span),
            _ if is_listed(NODE_SETTINGS, option) => drop(value()),
            _ if is_listed(NODE_SWITCHES, option) => {}
            _ => cx.unknown(format!("the option `{}` of `{}`", word.shown(), command.name), word.span),
        }
    }
    if let Some(code) = code {
        return inline(cx, Language::JavaScript, &code, rest);
    } else if is_test {
        cx.run_here(Purpose::Test, command.span);
        rest.iter().for_each(|file| run_test_file(cx, file));
    } else if is_check {
        // A syntax error is printed with its line.
        rest.iter().take(1).for_each(|file| cx.read(file, Reading::Content));
    } else {
        return script(cx, Language::JavaScript, rest, command);
    }
    None
}

/// The code of `node -p`, with the printing of its last statement spelt out.
fn printing(code: Word) -> Word {
    let Some(text) = code.known().map(|text| text.trim_end_matches([';', ' ', '\n'])) else { return code };
    let starts = [0, text.rfind([';', '\n']).map_or(0, |end| end + 1)];
    let mut spelt = starts.into_iter().map(|start| format!("{}console.log({}\n)", &text[..start], &text[start..]));
    let parsed = spelt.find(|text| syntax::parse(Language::JavaScript, "", text).is_ok());
    parsed.map_or_else(|| code.clone(), |text| Word::literal(text, code.span))
}

fn preload(cx: &mut Context<'_>, module: &Word) {
    match module.known() {
        Some(name) if is_listed(NODE_LOADERS, name) => {}
        Some(name) => {
            run_code(cx, Language::JavaScript, &format!("require({})", serde_json::Value::from(name)), &[], module.span)
        }
        None => cx.unknown(format!("the module `{}`", module.shown()), module.span),
    }
}

fn inline(cx: &mut Context<'_>, language: Language, code: &Word, args: &[Word]) -> Option<Stream> {
    match &code.value {
        // A hole leaves the value of a string unknown, and anywhere else does not parse.
        Value::Known(text) | Value::Shaped(text) => run_code(cx, language, text, args, code.span),
        _ => cx.unknown("code that the shell puts together", code.span),
    }
    None
}

/// Runs the file that `words` start with, or else the standard input.
fn script(cx: &mut Context<'_>, language: Language, words: &[Word], command: Command<'_>) -> Option<Stream> {
    let (span, args) = (command.span, words.get(1..).unwrap_or_default());
    match (words.first().filter(|file| !matches!(file.known(), Some("-" | "/dev/stdin"))), command.stdin) {
        (Some(file), _) => {
            // Node supplies a missing extension.
            let completed = file.known().filter(|_| language == Language::JavaScript).and_then(|path| {
                let is_file =
                    |path: &String| cx.place(path, true).is_some_and(|place| cx.entry(&place.real) == Entry::File);
                ["", ".js", ".ts"].map(|ending| format!("{path}{ending}")).into_iter().find(is_file)
            });
            run_file(
                cx,
                language,
                &completed.map_or_else(|| file.clone(), |path| Word::literal(path, file.span)),
                args,
            );
        }
        (None, Stream::Text(text)) => {
            // Node keeps the dash among its arguments.
            run_code(cx, language, text, if language == Language::Python { args } else { words }, span);
        }
        (None, Stream::File(path)) => {
            let root = cx.scope.cwd().map(ToOwned::to_owned);
            run_script(cx, language, &Word::literal(path.to_string_lossy(), span), root.as_deref(), args);
        }
        (None, Stream::Download(url)) => cx.emit(EffectKind::Run(Purpose::Downloaded), Target::Url(url.clone()), span),
        (None, Stream::Terminal) => {
            cx.emit(EffectKind::Run(Purpose::Interactive), Target::Resource(format!("`{}`", command.name)), span)
        }
        (None, _) => cx.unknown(format!("the code that `{}` is given", command.name), span),
    }
    None
}
