//! Inline R and Julia. These languages are not parsed, so only the stock calls that check a package are known.

use automode_core::{Purpose, abridge};

use crate::command::Word;
use crate::context::Context;

/// Whole statements, and what they run the project for.
type Statements = &'static [(&'static [&'static str], Option<Purpose>)];

const R: Statements = &[
    (
        &["devtools::test()", "devtools::check()", "testthat::test_local()", "covr::package_coverage()"],
        Some(Purpose::Test),
    ),
    (&["lintr::lint_package()", "lintr::lint_dir()"], Some(Purpose::Lint)),
    (&["devtools::load_all()", "pkgload::load_all()"], Some(Purpose::Build)),
    (&["sessionInfo()", "renv::status()", "R.version.string", ".libPaths()"], None),
];

const JULIA: Statements = &[
    (&["Pkg.test()", "Pkg.test(coverage=true)"], Some(Purpose::Test)),
    (&["Pkg.precompile()"], Some(Purpose::Build)),
    (&["Pkg.instantiate()"], Some(Purpose::Install)),
    (&["using Pkg", "import Pkg", "Pkg.status()", "println(VERSION)"], None),
];

/// The code of `Rscript -e`.
pub(crate) fn r(cx: &mut Context<'_>, word: &Word) {
    run(cx, "R", R, word);
}

/// The code of `julia -e`.
pub(crate) fn julia(cx: &mut Context<'_>, word: &Word) {
    run(cx, "Julia", JULIA, word);
}

fn run(cx: &mut Context<'_>, language: &str, known: Statements, word: &Word) {
    let Some(code) = word.known() else { return cx.unknown(format!("the {language} code"), word.span) };
    for statement in code.split([';', '\n']).map(str::trim).filter(|statement| !statement.is_empty()) {
        match known.iter().find(|(statements, _)| statements.contains(&statement)) {
            Some((_, Some(purpose))) => cx.run_here(*purpose, word.span),
            Some((_, None)) => {}
            None => return cx.unknown(format!("the {language} code `{}`", abridge(statement, 80)), word.span),
        }
    }
}
