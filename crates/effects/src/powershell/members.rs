//! Properties, elements and methods of objects.

use std::rc::Rc;

use automode_core::{Data, Span, Writing};

use super::dotnet::GUID_MIDDLE;
use super::is_among;
use super::listing::Listing;
use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::paths::{self, Access};
use super::syntax::{Expression, Form, Suffix};
use crate::command::{Stream, Value};

/// Methods that only work out a value, whatever object has them.
const PURE_METHODS: &str = "ToString Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant \
    Split Substring Contains ContainsKey ContainsValue StartsWith EndsWith IndexOf IndexOfAny LastIndexOf PadLeft \
    PadRight ToCharArray Equals CompareTo GetType GetHashCode GetEnumerator MoveNext ToArray Normalize \
    ReplaceLineEndings AddDays AddHours AddMinutes AddSeconds AddMilliseconds AddMonths AddYears Subtract \
    ToUniversalTime ToLocalTime ToShortDateString ToUnixTime* IsMatch Match Matches NextMatch GetBytes GetString \
    GetByteCount GetPreamble ComputeHash SelectNodes SelectSingleNode GetAttribute GetElementsByTagName HasFlag \
    IsInRole Next NextDouble Dispose Refresh WaitForExit Item";
/// Methods that put something in a collection.
const ADDING_METHODS: &str = "Add AddRange Append AppendLine AppendFormat Push Enqueue";
/// Methods that change plain data in memory. A file, a process or a service has some of them too.
const DATA_METHODS: &str = "Replace Insert Remove RemoveAt Clear Pop Dequeue Peek Sort Reverse Clone Start Stop \
    Restart Reset SetAttribute AppendChild RemoveChild CreateElement";
/// Properties that hold plain data, whatever object has them.
const PLAIN_PROPERTIES: &str = "*Name *Path *Time *TimeUtc Length Count Extension Mode Attributes Id Line \
    LineNumber Value Key Keys Sum Average Maximum Minimum Status State Version Hash Content Source Message Exists \
    PSIsContainer Total* Target";
/// Properties that change a file when they are set.
const FILE_PROPERTIES: &str = "*Time *TimeUtc Attributes IsReadOnly UnixFileMode";

impl Machine<'_, '_> {
    pub(super) fn access(&mut self, base: &Expression, suffixes: &[Suffix], span: Span) -> Objects {
        match (&base.form, suffixes) {
            (_, [inner @ .., Suffix::Step]) if !inner.iter().any(|suffix| matches!(suffix, Suffix::Step)) => {
                let number = Objects::from(Object::Number(None));
                if inner.is_empty() {
                    self.store(base, number.clone())
                } else {
                    self.store_member(base, inner, &number, span)
                }
                return number;
            }
            (
                Form::Variable(variable),
                [Suffix::Member { name: Expression { form: Form::Text(name), .. }, arguments, .. }],
            ) if variable.starts_with("env:") && arguments.is_none() && name.eq_ignore_ascii_case("Length") => {
                return Object::Number(None).into();
            }
            _ => {}
        }
        suffixes.iter().fold(self.evaluate(base), |value, suffix| match suffix {
            Suffix::Step => self.unknown("this operator", span),
            Suffix::Index(index) => element(&value, &self.evaluate(index)),
            Suffix::Member { name, arguments, is_static } => {
                let name = self.evaluate(name).known().map(|name| name.to_lowercase());
                let only_tests = *is_static && name.as_deref().is_some_and(|name| name.starts_with("isnullor"));
                let evaluate = |argument| if only_tests { self.test(argument) } else { self.evaluate(argument) };
                let arguments: Option<Vec<_>> =
                    arguments.as_ref().map(|arguments| arguments.iter().map(evaluate).collect());
                match (name, arguments, value.only()) {
                    (Some(name), arguments, Some(Object::Type(owner))) if *is_static => {
                        self.static_member(owner, &name, arguments.as_deref(), span)
                    }
                    (Some(name), Some(arguments), _) if !is_static => self.method(&value, &name, &arguments, span),
                    (Some(name), None, Some(Object::Live)) if is_among("Environment EnvironmentVariables", &name) => {
                        self.access_drive("env", "", Access::Read, span);
                        Objects::data()
                    }
                    (Some(name), None, _) if !is_static => property(&value, &name),
                    (None, None, _) if !is_static => Objects::made_from([&value]),
                    _ => self.unknown("a method whose name or type is not known", span),
                }
            }
        })
    }

    pub(super) fn store_member(&mut self, base: &Expression, suffixes: &[Suffix], value: &Objects, span: Span) {
        let Some((last, inner)) = suffixes.split_last() else { return };
        let owner = self.access(base, inner, span);
        let (Suffix::Member { name, .. } | Suffix::Index(name)) = last else {
            return self.cx.unknown("this operator", span);
        };
        let name = self.evaluate(name).known().unwrap_or_default();
        let is_steering = matches!(&base.form, Form::Variable(name) if name.ends_with("psdefaultparametervalues"));
        match (last, owner.only()) {
            (Suffix::Member { is_static: true, .. }, Some(Object::Type(owner))) => {
                self.store_static(owner, &name, span)
            }
            (Suffix::Member { .. }, Some(Object::File(_) | Object::Files(_))) if is_among(FILE_PROPERTIES, &name) => {
                self.save(&owner, true, Writing::Attributes, &Data::Opaque, span);
            }
            (Suffix::Member { .. }, Some(Object::Table(_))) | (Suffix::Index(_), _) if !is_steering => {
                self.forget_changed(&owner, value)
            }
            (Suffix::Member { is_static: false, .. }, _)
                if !is_steering && !owner.items.iter().any(Object::is_live) =>
            {
                self.forget_changed(&owner, value);
            }
            _ => self.cx.unknown(format!("setting the property `{name}`"), span),
        }
    }

    /// `ForEach-Object NAME`, which reads a property or calls a method, whichever the object has.
    pub(super) fn property_or_method(
        &mut self,
        owner: &Objects,
        name: &str,
        arguments: &[Objects],
        span: Span,
    ) -> Objects {
        let name = name.to_lowercase();
        let is_method =
            [PURE_METHODS, DATA_METHODS, "Delete Kill Invoke* Stop*Job"].iter().any(|methods| is_among(methods, &name));
        let is_data = !owner.items.iter().any(Object::is_live) && !is_method;
        let is_property = is_data || (is_among(PLAIN_PROPERTIES, &name) && !is_among("set* change* re*", &name));
        if arguments.is_empty() && is_property {
            property(owner, &name)
        } else {
            self.method(owner, &name, arguments, span)
        }
    }

    fn method(&mut self, owner: &Objects, name: &str, arguments: &[Objects], span: Span) -> Objects {
        let is_live = owner.items.iter().any(Object::is_live);
        let is_files = owner.items.iter().all(|item| matches!(item, Object::File(_) | Object::Files(_)));
        let first = arguments.first().and_then(Objects::only);
        match (name, first) {
            ("foreach", Some(Object::Block(closure))) => {
                return self.each(owner, span, |machine, item| machine.apply(closure, item, span));
            }
            ("where", Some(Object::Block(closure))) if arguments.len() == 1 => {
                return self.select_where(owner, closure, span);
            }
            ("delete", _) if is_files => {
                self.remove(owner, true, span);
                return Objects::NONE;
            }
            ("downloadstring" | "downloaddata" | "downloadfile", _) if !arguments.is_empty() => {
                return self.fetch(&arguments[0], Vec::new(), arguments.get(1), span);
            }
            _ => {}
        }
        arguments.iter().for_each(|argument| drop(self.run_blocks_in(argument, &Objects::data(), span)));
        let is_text = owner.shape == Shape::One
            && owner.items.iter().all(|item| matches!(item, Object::Text(Value::Known(_) | Value::Shaped(_))));
        if is_among(ADDING_METHODS, name) || (is_among(DATA_METHODS, name) && !is_live) {
            if !is_text && name != "replace" {
                self.forget_changed(owner, &Objects::made_from(arguments));
            }
        } else if !is_among(PURE_METHODS, name) {
            return self.unknown(format!("the method `{name}`"), span);
        }
        let texts: Option<Vec<_>> = arguments.iter().map(Objects::known).collect();
        owner.map(|item| match (texts.as_deref().and_then(|texts| compute(item, name, texts)), name) {
            (Some(result), _) => result.into(),
            (None, "tostring" | "substring" | "split" | "trim") if is_live => Objects::data(),
            (None, _) => Objects::made_from([&item.clone().into()].into_iter().chain(arguments)),
        })
    }
}

/// Whether a format turns a date or a number into text that has no slash, space or dot.
pub(super) fn is_plain_format(format: &str) -> bool {
    format.len() > 1
        && format.starts_with(char::is_alphabetic)
        && format.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// What a method of strings returns.
fn compute(item: &Object, name: &str, arguments: &[String]) -> Option<Object> {
    const MAX_BYTES: usize = 4096;
    let text = match (item.to_text(), name, arguments) {
        (text @ (Value::Known(_) | Value::Shaped(_) | Value::PathsIn(_)), "tostring", []) => {
            return Some(Object::Text(text));
        }
        (Value::Shaped(_), "tostring", [format]) if is_plain_format(format) => {
            return Some(Object::token());
        }
        (Value::Known(text), ..) if matches!(item, Object::Text(_)) && text.len() <= MAX_BYTES => text,
        _ => return None,
    };
    let is_trimmed =
        |c: char| if arguments.is_empty() { c.is_whitespace() } else { arguments.iter().any(|set| set.contains(c)) };
    Some(Object::text(match (name, arguments) {
        ("tostring", [_]) if text.contains(GUID_MIDDLE) => text,
        ("trim", _) => text.trim_matches(is_trimmed).to_owned(),
        ("trimstart", _) => text.trim_start_matches(is_trimmed).to_owned(),
        ("trimend", _) => text.trim_end_matches(is_trimmed).to_owned(),
        ("tolower" | "tolowerinvariant", []) => text.to_lowercase(),
        ("toupper" | "toupperinvariant", []) => text.to_uppercase(),
        // A path is not kept as Windows spells it, so a part of one cannot be found in it.
        ("replace", [old, new])
            if !old.is_empty() && !old.contains(['\\', '/']) && text.len() * new.len() <= MAX_BYTES * 16 =>
        {
            text.replace(old, new)
        }
        _ => return None,
    }))
}

fn element(value: &Objects, index: &Objects) -> Objects {
    match (value.shape, value.only(), index.only()) {
        (Shape::One, Some(Object::Table(_)), _) if let Some(key) = index.known() => {
            property(value, &key.to_lowercase())
        }
        (Shape::List, _, Some(Object::Number(Some(at)))) if value.items.iter().all(Object::is_single) => {
            usize::try_from(*at).ok().and_then(|at| value.items.get(at)).cloned().unwrap_or(Object::Null).into()
        }
        (_, Some(Object::Files(_)), _) => some_of(value),
        _ => Objects::made_from([value]),
    }
}

/// Some of the objects of a value, in any order.
pub(super) fn some_of(value: &Objects) -> Objects {
    let part = |item: &Object| match item {
        Object::Files(listing) => Object::Files(Rc::new(Listing { is_partial: true, ..(**listing).clone() })),
        Object::Content(Stream::File(_)) => Object::DATA,
        other => other.clone(),
    };
    Objects::new(value.items.iter().map(part), Shape::Some)
}

pub(super) fn property(value: &Objects, name: &str) -> Objects {
    if matches!(name, "count" | "length") && !value.items.iter().any(|item| matches!(item, Object::Table(_))) {
        return Object::Number(None).into();
    }
    value.map(|item| match (item, name) {
        (Object::Null, _) => Object::Null.into(),
        (Object::Table(entries), _) if let Some((_, value)) = entries.iter().find(|(key, _)| key == name) => {
            value.clone()
        }
        (Object::File(path), "fullname" | "pspath") | (Object::Location(path), "path" | "providerpath") => {
            Objects::text(path)
        }
        (Object::File(path), "name" | "pschildname") => Objects::text(paths::split(path).1),
        (Object::File(path), "directoryname") => Objects::text(paths::split(path).0),
        (Object::File(path), "directory" | "parent") => Object::File(paths::split(path).0.to_owned()).into(),
        (Object::File(path), "basename" | "extension") => {
            let file = paths::split(path).1;
            let (base, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
            Objects::text(if name == "basename" { base } else { extension })
        }
        (Object::Files(listing), "fullname" | "pspath") => {
            Object::Files(Rc::new(Listing { is_text: true, ..(**listing).clone() })).into()
        }
        (Object::Text(Value::Known(path)), _) if path.ends_with("profile.ps1") && is_among("*user*host*", name) => {
            item.clone().into()
        }
        (Object::Text(Value::Known(text)), "guid") if text.contains(GUID_MIDDLE) => item.clone().into(),
        (Object::Text(Value::Shaped(_)), "year" | "month" | "day" | "ticks") => Object::token().into(),
        _ if item.is_live() && is_among(PLAIN_PROPERTIES, name) && name != "value" => Objects::data(),
        _ => Objects::made_from([&item.clone().into()]),
    })
}
