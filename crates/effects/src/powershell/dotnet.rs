//! .NET types: those that only hold or work out data, and the common ways to reach files and the environment.

use automode_core::{Data, EffectKind, Reading, Span, Writing};

use super::files::Carry;
use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::paths::{self, Access};
use crate::command::Value;

/// The part that all the stand-ins for a random name share.
pub(super) const GUID_MIDDLE: &str = "-0000-4000-8000-";
const NUMBERS: &str =
    "int int16 int32 int64 long short uint16 uint32 uint64 byte sbyte double float single decimal bigint";
/// Types that take a value as it is.
const CONTAINERS: &str = "object psobject pscustomobject ordered hashtable switch bool boolean scriptblock array";
const COLLECTIONS: &str = "collections.* list dictionary hashset queue stack arraylist";
/// Types of which every constructor and static member only works on memory.
const PURE_TYPES: &str = "string char math convert bitconverter datetime datetimeoffset timespan timezoneinfo \
    dayofweek guid version semver uri random enum tuple regex xml text.* globalization.* stringcomparer \
    stringcomparison stringsplitoptions consolecolor diagnostics.stopwatch io.memorystream io.fileattributes \
    io.searchoption net.securityprotocoltype net.ipaddress net.webutility web.httputility environment+specialfolder \
    environmentvariabletarget security.cryptography.sha* security.cryptography.md5 \
    security.principal.windowsbuiltinrole security.principal.windowsprincipal \
    runtime.interopservices.runtimeinformation runtime.interopservices.osplatform \
    management.automation.language.token management.automation.language.parseerror *exception";
/// The members of other types that change nothing and reveal no secret.
const PURE_MEMBERS: &[(&str, &str)] = &[
    ("io.path", "Get* Has* Is* Change* *Separator*"),
    (
        "environment",
        "NewLine OSVersion Version MachineName UserName UserDomainName ProcessorCount Is64Bit* \
         TickCount* CurrentDirectory Exit",
    ),
    ("console", "Write WriteLine *Encoding *Color Window* Is*Redirected"),
    ("net.dns", "GetHostName"),
    ("net.servicepointmanager", "SecurityProtocol"),
    ("security.principal.windowsidentity", "GetCurrent"),
    ("management.automation.language.parser", "ParseInput"),
    ("management.automation.psparser", "Tokenize"),
    ("threading.thread", "Sleep"),
    ("gc", "Collect WaitForPendingFinalizers GetTotalMemory"),
    ("array", "IndexOf Empty"),
];

/// A type's name in lower case, without `System.` and without type arguments. An array's keeps its `[]`.
pub(super) fn type_key(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let name = name.strip_prefix("system.").unwrap_or(&name);
    // Converting to a collection converts each element, which only plain types make harmless.
    let parts = name.split(['[', ']', ',', ' ']).skip(1).filter(|part| !part.is_empty());
    let is_plain =
        parts.map(|part| part.trim_start_matches("system.")).all(|part| is_pure(part) || is_among(CONTAINERS, part));
    match name.split_once('[') {
        Some((base, "]")) => format!("{base}[]"),
        Some((base, _)) if is_plain => base.to_owned(),
        Some((base, _)) => format!("a {base} of other types"),
        None => name.to_owned(),
    }
}

fn is_pure(name: &str) -> bool {
    [NUMBERS, COLLECTIONS, PURE_TYPES].iter().any(|types| is_among(types, name))
}

impl Machine<'_, '_> {
    pub(super) fn cast(&mut self, name: &str, value: Objects, span: Span) -> Objects {
        let as_text = |item: &Object| match item {
            Object::Content(_) => item.clone(),
            other => Object::Text(other.to_text()),
        };
        match name {
            "void" => Objects::NONE,
            "string" if value.shape == Shape::One => Objects::new(value.items.iter().map(as_text), Shape::One),
            "string" if !value.is_exact() => value.widened(),
            "string" => Objects::text("").followed_by(&value),
            "io.fileinfo" | "io.directoryinfo" if value.items.iter().all(Object::is_live) => value,
            "io.fileinfo" | "io.directoryinfo" => Object::Live.into(),
            _ if is_among(NUMBERS, name) => Object::Number(None).into(),
            _ if is_among("array string[] object[]", name) || is_among(COLLECTIONS, name) => value.into_array(),
            _ if is_among(CONTAINERS, name) => value,
            _ if is_pure(name.trim_end_matches("[]")) || is_among(CONTAINERS, name.trim_end_matches("[]")) => {
                Objects::made_from([&value])
            }
            _ => self.unknown(format!("the type `{name}`"), span),
        }
    }

    pub(super) fn construct(&mut self, name: &str, arguments: &Objects, span: Span) -> Objects {
        match name {
            "net.webclient" => Object::Live.into(),
            _ if is_pure(name.trim_end_matches("[]")) || is_among(CONTAINERS, name) => arguments.widened(),
            _ => self.unknown(format!("the type `{name}`"), span),
        }
    }

    /// Stands for a random name, which no file has yet.
    pub(super) fn fresh_name(&self, span: Span) -> Objects {
        Objects::text(format!("{:08x}{GUID_MIDDLE}{:012x}", span.start, self.cx.overlay.count()))
    }

    pub(super) fn store_static(&mut self, owner: &str, name: &str, span: Span) {
        if !is_among(
            "console:*Encoding console:*Color net.servicepointmanager:SecurityProtocol",
            &format!("{owner}:{name}"),
        ) {
            self.cx.unknown(format!("setting `[{owner}]::{name}`"), span);
        }
    }

    /// A static property or, with arguments, a static method.
    pub(super) fn static_member(
        &mut self,
        owner: &str,
        name: &str,
        arguments: Option<&[Objects]>,
        span: Span,
    ) -> Objects {
        if let Some(output) = arguments.and_then(|arguments| self.static_method(owner, name, arguments, span)) {
            return output;
        }
        let arguments = arguments.unwrap_or_default();
        arguments.iter().for_each(|argument| drop(self.run_blocks_in(argument, &Objects::data(), span)));
        let is_listed = PURE_MEMBERS.iter().any(|(known, members)| *known == owner && is_among(members, name));
        match (owner, name) {
            ("guid", "newguid") | ("io.path", "getrandomfilename") => self.fresh_name(span),
            ("datetime", "now" | "utcnow" | "today") => Object::token().into(),
            ("string", "empty") => Objects::text(""),
            (_, "new") => self.construct(owner, &Objects::made_from(arguments), span),
            _ if is_listed || is_pure(owner) => Objects::made_from(arguments),
            _ => self.unknown(format!("`[{owner}]::{name}`"), span),
        }
    }

    fn static_method(&mut self, owner: &str, name: &str, arguments: &[Objects], span: Span) -> Option<Objects> {
        let in_temp = |machine: &Self, name: Objects| {
            machine.temp_directory().followed_by(&Objects::text("/")).followed_by(&name)
        };
        Some(match (owner, name, arguments) {
            ("io.path", "gettemppath", []) => in_temp(self, Objects::text("")),
            ("io.path", "gettempfilename", []) => in_temp(self, self.fresh_name(span)),
            ("io.path", "combine", [first, rest @ ..]) => rest.iter().fold(first.clone(), combine),
            ("environment", "getenvironmentvariable", [name, ..]) => match name.known() {
                Some(name) => self.read_environment(&name, span),
                None => self.static_method(owner, "getenvironmentvariables", &[], span)?,
            },
            ("environment", "getenvironmentvariables", _) => {
                self.access_drive("env", "", Access::Read, span);
                Objects::data()
            }
            ("environment", "setenvironmentvariable", [name, value, scope @ ..]) => {
                let name = name.known()?;
                if scope.iter().any(|scope| !scope.known().is_some_and(|scope| scope.eq_ignore_ascii_case("Process"))) {
                    self.cx.report(EffectKind::Persistence, format!("the variable {name} of later sessions"), span);
                }
                self.export(&name, value, span);
                Objects::NONE
            }
            ("environment", "getfolderpath", [folder]) => {
                let folders = [("UserProfile", ""), ("Desktop", "/Desktop"), ("MyDocuments", "/Documents")];
                let found = folders
                    .iter()
                    .find(|(known, _)| folder.known().is_some_and(|folder| folder.eq_ignore_ascii_case(known)));
                found.map_or_else(Objects::data, |(_, path)| {
                    Objects::text(paths::spelled(self.cx.workspace.home()) + path)
                })
            }
            ("scriptblock" | "management.automation.scriptblock", "create", [code]) => {
                self.apart(|machine| machine.run_code("the text of a script block", code, span));
                self.unknown("a script block that is made from text", span)
            }
            (_, _, [path, rest @ ..]) => {
                let directories = self.session.state.directories.clone();
                self.move_to(vec![self.session.start.clone()]);
                let output = self.file_method(owner, name, path, rest, span);
                self.move_to(directories);
                output?
            }
            _ => return None,
        })
    }

    fn file_method(
        &mut self,
        owner: &str,
        name: &str,
        path: &Objects,
        rest: &[Objects],
        span: Span,
    ) -> Option<Objects> {
        match (owner, name, rest) {
            ("io.file", "readalltext" | "readalllines" | "readlines" | "readallbytes", _)
            | ("management.automation.language.parser", "parsefile", _) => {
                let files = self.files(path, true, Access::Read, span);
                return Some(Objects::made_from([&self.read(&files)]));
            }
            ("io.file" | "io.directory", ..)
                if is_among("Exists Get*Time* GetAttributes GetFiles GetDirectories Enumerate*", name) =>
            {
                self.files(path, true, Access::Look, span).iter().for_each(|file| self.cx.read(file, Reading::Names));
                return Some(Objects::data());
            }
            ("io.path", "getfullpath", []) => {
                return Some(
                    path.map(|item| self.place_of(item, Access::Look, span).map_or(Object::Null, Object::Text).into()),
                );
            }
            ("io.file", _, [content, ..]) if is_among("WriteAll* AppendAll*", name) => {
                let writing = if name.starts_with("append") { Writing::Append } else { Writing::Replace };
                let data = content.known().map_or_else(|| self.data(content), Data::Text);
                self.save(path, true, writing, &data, span);
            }
            ("io.file" | "io.directory", "delete", _) => self.remove(path, true, span),
            ("io.directory", "createdirectory", []) => self.make_directories(path, span),
            ("io.file" | "io.directory", "copy" | "move", [destination, ..]) => {
                let sources = self.files(path, true, Access::Change, span);
                self.transfer(
                    if name == "copy" { Carry::Copy } else { Carry::Move },
                    &sources,
                    destination,
                    true,
                    span,
                );
            }
            _ => return None,
        }
        Some(Objects::NONE)
    }
}

/// `Path.Combine`, in which a part that starts at a root replaces what came before.
fn combine(base: Objects, part: &Objects) -> Objects {
    match part.only().map(Object::to_text) {
        Some(Value::Known(text) | Value::Shaped(text)) if base.known().as_deref() != Some("") => {
            if text.starts_with(['/', '\\']) || text.contains(':') {
                part.clone()
            } else {
                base.followed_by(&Objects::text("/")).followed_by(part)
            }
        }
        _ => Objects::data(),
    }
}
