//! Web requests, which are judged as the `curl` command that does the same.

use automode_core::{EffectKind, Span, Transfer, Writing};

use crate::command::{Command, Stream, Value, Word};
use crate::powershell::binding::Bound;
use crate::powershell::is_among;
use crate::powershell::machine::Machine;
use crate::powershell::objects::{Object, Objects, concatenate};
use crate::powershell::paths::Access;
use crate::programs;

impl Machine<'_, '_> {
    /// Analyses a request to each URL with these options of `curl`. The answer goes to `file`, or else is returned.
    pub(in crate::powershell) fn fetch(
        &mut self,
        url: &Objects,
        options: Vec<Value>,
        file: Option<&Objects>,
        span: Span,
    ) -> Objects {
        let answer = url.map(|url| {
            let values = options
                .iter()
                .cloned()
                .chain(["--globoff", "--url"].map(|text| Value::Known(text.to_owned())))
                .chain([url.to_text()]);
            let args: Vec<_> = values.map(|value| Word { value, span }).collect();
            let output = programs::run(self.cx, Command { name: "curl", args: &args, stdin: &Stream::Terminal, span });
            if let Stream::Download(source) = &output {
                self.session.download = Some(source.clone());
            }
            Objects::from_stream(output)
        });
        if let Some(file) = file {
            self.save(file, true, Writing::Replace, &self.data(&answer), span);
        }
        answer
    }
}

pub(super) fn request(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let mut options = Vec::new();
    let mut add = |option: &str, value: Value| options.extend([Value::Known(option.to_owned()), value]);
    let text = |value: &Objects| value.only().map_or(Value::ANY, Object::to_text);
    call.get("Method").into_iter().for_each(|method| add("-X", text(method)));
    call.get("UserAgent").into_iter().for_each(|agent| add("-A", text(agent)));
    match call.get("Headers").map(Objects::only) {
        Some(Some(Object::Table(headers))) => {
            headers
                .iter()
                .for_each(|(name, value)| add("-H", concatenate(&Value::Known(format!("{name}: ")), &text(value))));
        }
        Some(_) => add("--data-raw", Value::ANY),
        None => {}
    }
    if call.input.is_some()
        || call
            .has("Body Form InFile Credential Token Authentication UseDefaultCredentials WebSession Proxy Certificate")
    {
        add("--data-raw", Value::ANY);
    }
    options.extend(call.has("SkipCertificateCheck").then(|| Value::Known("--insecure".to_owned())));
    // A form sends the content of the files among its values.
    let fields = call.get("Form").into_iter().flat_map(|form| &form.items).flat_map(|form| match form {
        Object::Table(fields) => fields.iter().flat_map(|(_, value)| value.items.clone()).collect(),
        other => vec![other.clone()],
    });
    let uploads = fields.filter(Object::is_live).map(Objects::from).chain(call.get("InFile").cloned());
    let uploads = machine.files(&Objects::sequence(uploads), true, Access::Read, call.span);
    machine.read(&uploads);
    machine.fetch(call.get("Uri").unwrap_or(&Objects::data()), options, call.get("OutFile"), call.span)
}

pub(super) fn probe(machine: &mut Machine<'_, '_>, call: &Bound) -> Objects {
    let host = call.text("TargetName").unwrap_or_else(|| "another computer".to_owned());
    if !is_among("localhost 127.0.0.1 ::1", &host) {
        machine.cx.report(EffectKind::Network(Transfer::Send), host, call.span);
    }
    Objects::data()
}
