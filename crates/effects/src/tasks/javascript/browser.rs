//! Playwright and Cypress, whose tests act on whichever site their config names.

use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;
use crate::tasks::targets::code_value;
use crate::tasks::{dotenv, roles};

/// Reports the site that the tests are aimed at, unless it is on this machine.
pub(crate) fn aim(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if let Some(url) = base_url(cx, args).filter(|url| url.contains("://") && !url.contains('$')) {
        roles::site(cx, &Word::literal(url, args.command.span));
    }
    Stream::Opaque
}

fn base_url(cx: &Context<'_>, args: &Args<'_>) -> Option<String> {
    let read = |name: &str| cx.read_file(&cx.scope.cwd()?.join(name)).ok();
    let config = match args.value("--config --config-file") {
        Some(named) => read(named.known()?),
        None => ["ts", "js", "mjs", "cjs"].iter().find_map(|it| read(&format!("{}.config.{it}", args.command.name))),
    }?;
    let mut lines = config.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let (_, code) = lines.find_map(|line| line.split_once("baseURL").or_else(|| line.split_once("baseUrl")))?;
    let in_file = |name: &str| {
        let variables = read(".env")?;
        dotenv::parse(&variables).find(|(own, _)| *own == name).map(|(_, value)| value.to_owned())
    };
    let variable =
        |name: &str| cx.variable(name).and_then(|it| it.known().map(str::to_owned)).or_else(|| in_file(name));
    Some(dotenv::substitute(&code_value(code)?, variable))
}
