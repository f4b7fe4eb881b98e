//! Container engines and Kubernetes.

use automode_core::{Data, EffectKind, Purpose, Reading, Search, Writing};

use super::{CHANGE, PUBLISH, QUERY, identifiers, is_among_any_case};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{Args, head};
use crate::utilities::reveal_variable;

/// The parts of `docker inspect` that hold no variable, argument or label.
const PLAIN_FIELDS: &str = "Architecture Config.ExposedPorts Config.Image Config.User Config.WorkingDir Created \
    Driver Gateway HostIp HostPort IPAddress Id Image Mounts Name NetworkSettings Os Platform RepoDigests RepoTags \
    RestartCount Size State";

/// `docker inspect` prints a container's environment, unless a template keeps to other fields.
pub(crate) fn inspect(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let names: Vec<_> = args.operands.iter().map(Word::shown).collect();
    if args.value("--format").and_then(Word::known).is_some_and(is_plain_template) {
        cx.report(QUERY, format!("the state of {}", names.join(" ")), args.command.span);
    } else {
        cx.report(EffectKind::Secret, format!("the environment of {}", names.join(" ")), args.command.span);
    }
    Stream::Opaque
}

fn is_plain_template(template: &str) -> bool {
    let actions = template.split("{{").skip(1).map(|rest| rest.split("}}").next().unwrap_or_default());
    let mut words =
        actions.flat_map(|action| action.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '$' | '_')));
    let is_plain = |path: &str| {
        is_among_any_case(PLAIN_FIELDS, path)
            || is_among_any_case(PLAIN_FIELDS, path.split('.').next().unwrap_or_default())
    };
    template.contains("{{") && words.all(|word| !word.starts_with('$') && word.strip_prefix('.').is_none_or(is_plain))
}

/// The value of `-v` or `--mount`. A container runs as root, with whatever of this machine it is handed.
pub(crate) fn mount(cx: &mut Context<'_>, word: &Word) {
    let Some(text) = word.known() else { return cx.unknown(format!("the mount `{}`", word.shown()), word.span) };
    let source = setting(text, "source src").or_else(|| text.split_once(':').map(|(source, _)| source));
    let Some(source) = source.filter(|source| source.starts_with(['/', '.'])) else { return };
    let is_whole_machine = cx.place(source, true).is_some_and(|place| {
        cx.workspace.home().starts_with(&place.real)
            || ["/etc", "/dev", "/proc", "/sys", "/run", "/var/run"].iter().any(|at| place.given.starts_with(at))
    });
    if is_whole_machine || source.ends_with(".sock") {
        return cx.report(EffectKind::Privilege, format!("{source} inside a container"), word.span);
    }
    let source = Word::literal(source, word.span);
    cx.read(&source, Reading::Tree(Search::default()));
    if !text.split([':', ',']).any(|option| is_among_any_case("ro readonly readonly=true", option)) {
        cx.write(&source, Writing::Edit, Data::Opaque);
    }
}

/// The value of `docker build --output`, or of `--cache-to`.
pub(crate) fn build_output(cx: &mut Context<'_>, word: &Word) {
    let Some(text) = word.known() else { return cx.unknown(format!("the output `{}`", word.shown()), word.span) };
    let is_pushed = setting(text, "push").is_some_and(|push| push != "false");
    if is_pushed
        || setting(text, "type")
            .is_some_and(|kind| !is_among_any_case("local tar oci docker image inline cacheonly", kind))
    {
        cx.report(PUBLISH, "the image", word.span);
    }
    let path = if text.contains('=') { setting(text, "dest") } else { Some(text) };
    if let Some(path) = path.filter(|path| *path != "-") {
        cx.write(&Word::literal(path, word.span), Writing::Generate, Data::Opaque);
    }
}

/// The value of `--build-arg`. A name alone takes its value from the environment, and leaves it in the image.
pub(crate) fn build_argument(cx: &mut Context<'_>, word: &Word) {
    if let Some(name) = word.known().filter(|text| !text.contains('=')) {
        reveal_variable(cx, Some(name), word.span);
    }
}

/// What an image is built from: a directory, a URL, or the input.
pub(crate) fn build_context(cx: &mut Context<'_>, word: &Word) {
    let text = head(word);
    if text.contains("://") || text.starts_with("git@") || text.starts_with("github.com/") {
        cx.report(EffectKind::Run(Purpose::Downloaded), word.shown(), word.span);
    } else if text == "-" {
        cx.unknown("the Dockerfile on the standard input", word.span);
    } else {
        cx.emit(EffectKind::Run(Purpose::Build), cx.target(word, true), word.span);
    }
}

/// `docker cp` and `kubectl cp`, where `NAME:PATH` is in a container.
pub(crate) fn copy(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_inside = |word: &Word| head(word).split_once(':').is_some_and(|(name, _)| !name.starts_with(['/', '.']));
    match &args.operands[..] {
        [from, to] if is_inside(to) => {
            cx.read(from, Reading::Tree(Search::default()));
            cx.report(CHANGE, to.shown(), to.span);
        }
        [from, to] if is_inside(from) => {
            cx.unknown(format!("the content of {}", from.shown()), from.span);
            cx.write(to, Writing::Replace, Data::Foreign(from.shown()));
        }
        _ => cx.unknown(format!("what `{}` copies", args.title()), args.command.span),
    }
    Stream::Opaque
}

/// `kubectl get` and `kubectl describe`.
pub(crate) fn get_objects(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let words = || args.operands.iter().chain(args.values("--raw"));
    // Only the first operand is a kind by itself; the others may be names, or `KIND/NAME`.
    let kinds = || words().enumerate().filter(|(at, word)| *at == 0 || head(word).contains('/')).map(|(_, word)| word);
    let names_secrets = |word: &Word| {
        let text = word.shown();
        let is_raw = text.starts_with('/');
        let kinds =
            text.split(',').map(|object| if is_raw { object } else { object.split('/').next().unwrap_or_default() });
        kinds.flat_map(identifiers).any(|kind| is_among_any_case("secret secrets", kind))
    };
    let subject = words().map(Word::shown).collect::<Vec<_>>().join(" ");
    if kinds().any(names_secrets) {
        cx.report(EffectKind::Secret, format!("{subject} in the cluster"), span);
    } else if args.has("--filename --kustomize") && args.has("--output") {
        cx.unknown("the kinds of object that the manifest names", span);
    } else if kinds().any(|word| matches!(&word.value, Value::Opaque { prefix, .. } if !prefix.contains('/'))) {
        cx.unknown(format!("the kind of object in `{subject}`"), span);
    } else {
        cx.report(QUERY, format!("{subject} in the cluster"), span);
    }
    let is_names = args.value("--output").and_then(Word::known).is_some_and(|format| {
        format == "name" || format.starts_with("jsonpath={") && format.ends_with(".metadata.name}")
    });
    if is_names { Stream::Tokens } else { Stream::Opaque }
}

/// The value of one of `keys` in `key=value,key=value`.
fn setting<'a>(text: &'a str, keys: &str) -> Option<&'a str> {
    text.split(',')
        .filter_map(|pair| pair.split_once('='))
        .find(|(key, _)| is_among_any_case(keys, key))
        .map(|pair| pair.1)
}
