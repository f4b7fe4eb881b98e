//! The programs of Windows itself, whose switches start with a slash.

use automode_core::{Catastrophe, Data, EffectKind, Reading, Removal, Search, Span, Writing};

use super::cmd::is_switch;
use super::is_among;
use super::machine::Machine;
use super::objects::{Object, Objects};
use super::paths::{self, Access};
use crate::command::{Value, Word};

const WIPE: Option<EffectKind> = Some(EffectKind::Catastrophe(Catastrophe::DiskWipe));
const DESTROY: Option<EffectKind> = Some(EffectKind::Delete(Removal::Whole));
const PRIVILEGE: Option<EffectKind> = Some(EffectKind::Privilege);
const PERSISTENCE: Option<EffectKind> = Some(EffectKind::Persistence);

/// Programs, patterns of which one argument must match, the effect and its target. The first row that fits holds.
/// Where there is no effect, it is the first argument that must match.
const PROGRAMS: &[(&str, &str, Option<EffectKind>, &str)] = &[
    ("format", "*: *:\\ *:/", WIPE, "a drive"),
    ("diskpart", "", DESTROY, "disks or their partitions"),
    ("vssadmin wbadmin", "delete resize", DESTROY, "the system's backups"),
    ("cipher", "/w*", DESTROY, "what is left of deleted files"),
    ("wevtutil", "cl clear-log", DESTROY, "an event log"),
    (
        "tasklist systeminfo ipconfig getmac",
        "/s /flushdns /release* /renew* /registerdns /set*",
        Some(EffectKind::Unknown),
        "this use of a system program",
    ),
    ("tasklist systeminfo ipconfig getmac chcp", "", None, ""),
    ("whoami", "/*", None, ""),
    ("timeout", "/t", None, ""),
    ("tree", "/f /a", None, ""),
    ("sc", "query* qc", None, ""),
    ("sc", "create config failure", PERSISTENCE, "a Windows service"),
    ("sc net", "stop delete", DESTROY, "a Windows service"),
    ("schtasks", "/query", None, ""),
    ("net", "user localgroup share", PRIVILEGE, "accounts or shares"),
    ("netsh", "key=clear", Some(EffectKind::Secret), "saved network passwords"),
    ("netsh", "set add delete reset", PRIVILEGE, "the network's settings"),
    (
        "icacls cacls",
        "/grant* /deny /remove* /reset /setowner /inheritance* /g /p",
        PRIVILEGE,
        "the permissions of files",
    ),
    ("takeown runas gsudo bcdedit", "", PRIVILEGE, "an administrator's rights"),
    ("cmdkey vaultcmd", "", Some(EffectKind::Secret), "the saved credentials"),
];

const XCOPY_SWITCHES: &str = "/s /e /i /y /q /h /r /k /f /d /d:* /c /v";
const ROBOCOPY_SWITCHES: &str = "/s /e /mir /purge /mov /move /l /z /j /xo /xn /xc /xj /xd /xf /np /nfl /ndl \
    /njh /njs /nc /ns /v /fft /r:* /w:* /mt /mt:* /copy:* /dcopy:* /lev:*";

impl Machine<'_, '_> {
    /// `None` if this is not a call of one of Windows' own programs.
    pub(super) fn windows_program(&mut self, name: &str, arguments: &[Word], span: Span) -> Option<Objects> {
        let has =
            |patterns: &str| patterns.is_empty() || arguments.iter().any(|word| is_among(patterns, &word.shown()));
        // Some of the names are also those of Unix programs, whose options start with a dash.
        let starts = |patterns: &str| {
            !has("-*")
                && (patterns.is_empty() || arguments.first().is_some_and(|word| is_among(patterns, &word.shown())))
        };
        let fits = |patterns, kind: &Option<EffectKind>| if kind.is_some() { has(patterns) } else { starts(patterns) };
        let row = PROGRAMS.iter().find(|(names, patterns, kind, _)| is_among(names, name) && fits(patterns, kind));
        let (is_query, is_find) = (name == "reg" && starts("query"), name == "find" && starts("/i /c /v /n"));
        if row.is_none() && !is_query && !is_find && !is_among("xcopy robocopy findstr", name) {
            return None;
        }
        let (switches, operands): (Vec<_>, Vec<_>) =
            arguments.iter().partition(|word| word.known().is_some_and(is_switch));
        let operands: Vec<Objects> = operands.into_iter().map(|word| Object::Text(word.value.clone()).into()).collect();
        let (words, session) = ([&[Word::literal(name, span)], arguments].concat(), &mut *self.session);
        self.cx.invoke(&words, span, |cx| {
            let mut machine = Machine { cx, session };
            let allowed = match name {
                "xcopy" => XCOPY_SWITCHES,
                "robocopy" => ROBOCOPY_SWITCHES,
                "findstr" | "find" => "/i /n /s /r /l /v /x /b /e /m /o /p /c /c:*",
                _ => "*",
            };
            let strange = switches.into_iter().filter(|switch| !is_among(allowed, &switch.shown()));
            for word in strange.chain(arguments.iter().filter(|word| word.known().is_none() && word.may_hide_option()))
            {
                machine.cx.unknown(format!("the argument `{}` of `{name}`", word.shown()), word.span);
            }
            match (row, name, &operands[..]) {
                (Some((.., kind, what)), ..) => {
                    kind.iter().for_each(|kind| machine.cx.report(kind.clone(), *what, span))
                }
                (_, "reg", [_, key, ..]) if !has("/s \\\\*") => {
                    machine.access_drive("registry", &key.known().unwrap_or_default(), Access::Read, span)
                }
                (_, "findstr" | "find", _) => {
                    machine.find_text(operands.get(usize::from(!has("/c:*"))..).unwrap_or_default(), has("/s"), span)
                }
                (_, "robocopy", _) if has("/l") => {}
                (_, "xcopy" | "robocopy", [source, destination, ..]) => {
                    machine.copy_tree(source, destination, has("/mir /purge"), span);
                    if has("/mov /move") {
                        machine.remove(source, true, span);
                    }
                }
                _ => machine.cx.unknown(format!("this use of `{name}`"), span),
            }
        });
        Some(Objects::data())
    }

    fn find_text(&mut self, files: &[Objects], is_recursive: bool, span: Span) {
        for file in self.files(&Objects::sequence(files.iter().cloned()), is_recursive, Access::Read, span) {
            match file.known().filter(|_| is_recursive).map(paths::split) {
                Some((directory, name)) => {
                    let search = Search { include: vec![name.to_lowercase().replace("*.*", "*")], ..Search::default() };
                    self.cx.read(&Word::literal(directory, span), Reading::Tree(search));
                }
                None => self.cx.read(&file, Reading::Content),
            }
        }
    }

    /// Copies what is in one directory into another. A copy that `mirrors` also deletes whatever else is there.
    fn copy_tree(&mut self, source: &Objects, destination: &Objects, mirrors: bool, span: Span) {
        let sources = self.files(source, false, Access::Read, span);
        sources.iter().for_each(|source| crate::utilities::read_deep(self.cx, source, &Search::default()));
        if mirrors {
            self.remove(destination, true, span);
        }
        for destination in self.files(destination, true, Access::Change, span) {
            let source = if let [only] = &sources[..] { self.cx.target(only, true).place().cloned() } else { None };
            match (source.filter(|source| source.real.is_dir()), destination.known()) {
                (Some(source), _) => self.cx.write(&destination, Writing::Replace, Data::Copy(source)),
                (None, path) => {
                    let value = path.map_or(Value::ANY, |path| Value::PathsIn(path.into()));
                    self.cx.write(&Word { value, span }, Writing::Replace, Data::Opaque);
                }
            }
        }
    }
}
