//! Cmdlets that run code, start programs or define things.

use automode_core::{Data, EffectKind, Purpose, Writing};

use crate::command::{Stream, Value, Word};
use crate::powershell::binding::{Argument, Bound};
use crate::powershell::machine::Machine;
use crate::powershell::objects::{Object, Objects};
use crate::powershell::paths::Access;
use crate::powershell::syntax::Call;
use crate::powershell::{dotnet, is_among, native};

/// Modules that only define commands when they are imported.
const PLAIN_MODULES: &str =
    "Microsoft.PowerShell.* Pester PSScriptAnalyzer PSReadLine PowerShellGet ThreadJob NetTCPIP ScheduledTasks";

pub(super) fn invoke_expression(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let code = call.get("Command").cloned().unwrap_or_else(|| call.objects());
    machine.run_code("the command that `Invoke-Expression` runs", &code, call.span)
}

pub(super) fn invoke_command(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let Some(Object::Block(closure)) = call.get("ScriptBlock").and_then(Objects::only) else {
        return machine.unknown_code(format!("what `{}` runs", call.name), call.span);
    };
    let argument = |item: &Object| Argument::Positional { value: item.clone().into(), is_bare: false, span: call.span };
    let arguments = match call.get("ArgumentList") {
        Some(list) if list.is_exact() => list.items.iter().map(argument).collect(),
        Some(_) => vec![Argument::Unknown(call.span)],
        None => Vec::new(),
    };
    let scope = if call.name == "Measure-Command" { Call::Dotted } else { Call::Own };
    let run = |machine: &mut Machine<'_, '_>| machine.call(closure, scope, &arguments, &call.objects(), call.span);
    if !call.has("ComputerName Session HostName") {
        return run(machine).widened();
    }
    machine.in_runspace(|machine| {
        let session = &mut *machine.session;
        machine.cx.on_remote("another computer", |cx| run(&mut Machine { cx, session }))
    })
}

pub(super) fn start_job(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    machine.in_runspace(|machine| invoke_command(machine, call));
    Objects::data()
}

pub(super) fn receive_job(_: &mut Machine<'_, '_>, _: &Bound) -> Objects {
    Object::Live.into()
}

pub(super) fn start_process(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let span = call.span;
    if call.has("Verb") {
        machine.cx.report(EffectKind::Privilege, "a program that is started with other rights", span);
    }
    for file in call.all("RedirectStandardOutput").chain(call.all("RedirectStandardError")) {
        machine.save(file, true, Writing::Replace, &Data::Opaque, span);
    }
    let line = call.get("ArgumentList").map_or(Some(Vec::new()), Objects::all_known).map(|words| words.join(" "));
    let (Some(name), Some(line)) = (call.text("FilePath"), line) else {
        return machine.unknown_code("what `Start-Process` starts", span);
    };
    machine.apart(|machine| {
        call.get("WorkingDirectory").into_iter().for_each(|directory| machine.enter(directory, span));
        let words: Vec<_> = native::split_line(&line).into_iter().map(|word| Word::literal(word, span)).collect();
        machine.in_each_directory(|machine| match native::program_name(&name).as_str() {
            "cmd" => machine.start_cmd(&line, span),
            _ => machine.launch(&name, &words, &Stream::Terminal, span),
        })
    });
    Object::Live.into()
}

pub(super) fn import_module(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    for name in call.get("Name").and_then(Objects::all_known).unwrap_or_else(|| vec!["…".to_owned()]) {
        if is_among("*.ps1 *.psm1", &name) {
            let file = machine.file(&name, call.span);
            // Its functions reach the caller, whose own variables stay as they are.
            let before = machine.session.state.scopes.last().cloned().unwrap_or_default();
            machine.run_script(&file, Call::Dotted, &[], &Objects::NONE);
            for (name, old) in before.iter().filter(|(name, _)| !name.contains(':')) {
                machine.put(name, machine.assigned(name).map_or_else(Objects::unset, |new| new.or(old)));
            }
        } else if !is_among(PLAIN_MODULES, &name) || name.contains(['/', '\\']) {
            machine.cx.unknown(format!("the module `{name}`"), call.span);
        }
    }
    Objects::NONE
}

pub(super) fn add_type(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let is_system =
        |name: &String| is_among("System.*", name) && !name.contains(['/', '\\']) && !is_among("*.dll", name);
    if !call.get("AssemblyName").and_then(Objects::all_known).is_some_and(|names| names.iter().all(is_system)) {
        machine.cx.unknown("the code that `Add-Type` loads", call.span);
    }
    Objects::NONE
}

pub(super) fn new_object(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let name = call.text("TypeName").map_or_else(|| "…".to_owned(), |name| dotnet::type_key(&name));
    machine.construct(&name, &call.result(), call.span)
}

pub(super) fn set_variable(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let Some(names) =
        call.get("Name").and_then(Objects::all_known).filter(|names| !names.concat().contains(['*', '?', '[', '=']))
    else {
        return machine.unknown("a variable whose name is not known", call.span);
    };
    let value = call.get("Value").or(call.input.as_ref()).cloned().unwrap_or_else(|| Object::Null.into());
    for name in names.iter().map(|name| name.to_lowercase()) {
        // `New-Variable` leaves one that is there, and `Remove-Variable` uncovers an outer one.
        let is_sure = call.name == "Set-Variable" && !call.has("Scope WhatIf");
        let value =
            if is_sure { value.clone() } else { value.or(&machine.variable(&format!("script:{name}"), call.span)) };
        if call.has("Force") && is_among("home pwd", &name) {
            machine.cx.unknown(format!("the variable `${name}`"), call.span);
        }
        machine.assign(&format!("{}:{name}", if call.has("Scope") { "script" } else { "local" }), value, call.span);
    }
    Objects::NONE
}

/// An alias outlasts the call and can make a later, harmless name do anything.
pub(super) fn set_alias(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    if let Some((name, value)) = call.text("Name").zip(call.get("Value")) {
        machine.define(&format!("alias:{}", name.to_lowercase()), value.clone(), call.has("Scope"));
    }
    machine.unknown("a new alias", call.span)
}

pub(super) fn set_execution_policy(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    if !call.text("Scope").is_some_and(|scope| scope.eq_ignore_ascii_case("Process")) {
        machine.cx.report(EffectKind::Privilege, "the execution policy", call.span);
    }
    Objects::NONE
}

fn run_paths(machine: &mut Machine<'_, '_>, call: &Bound, purpose: Purpose) -> Vec<Word> {
    let (paths, _, span) = call.paths();
    let files = machine.files(&paths.unwrap_or_else(|| Objects::text(".")), false, Access::Change, span);
    files.iter().for_each(|file| machine.cx.emit(EffectKind::Run(purpose), machine.cx.target(file, true), span));
    files
}

pub(super) fn test(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    run_paths(machine, call, Purpose::Test);
    Objects::data()
}

pub(super) fn lint(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    for file in run_paths(machine, call, Purpose::Lint).into_iter().filter(|_| call.has("Fix")) {
        let value = file.known().map_or(Value::ANY, |path| Value::PathsIn(path.into()));
        machine.cx.write(&Word { value, ..file }, Writing::Format, Data::Opaque);
    }
    Objects::data()
}
