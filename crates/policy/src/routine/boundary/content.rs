//! Limits on what an edit may say: no weaker tests, no silenced checkers, no new dependencies.

use std::path::Path;

use automode_core::{Effect, EffectKind, Removal, Writing, has_mark};
use automode_session::{Act, Class, Limit, Scope};

use super::command::Cause;
use crate::survey::Survey;
use crate::written::{Moment, Revision, added_dependencies};

/// What keeps a test from running or from failing, with bars between the spellings.
const SKIPS: &str = "it.skip|test.skip|describe.skip|it.only|test.only|describe.only|it.todo|test.todo|test.fixme|\
    test.failing|this.skip(|xdescribe|mark.skip|mark.xfail|pytest.skip|pytest.xfail|unittest.skip|skipTest(|\
    expectedFailure|#[ignore|t.Skip|@Disabled|@Ignore|[Ignore|(Skip =|markTestSkipped|markTestIncomplete|@tag :skip|\
    XCTSkip|GTEST_SKIP|testPathIgnorePatterns|--deselect|collect_ignore|passWithNoTests|skipTests";
/// How lines start that do the same.
const SKIP_STARTS: &str = "xit(|xit |xtest(|skip |skip(|pending |@skip";
/// What marks a line that checks something, in lower case.
const CHECKS: &str = "assert|expect(|expect {|.should|t.error|t.fatal|require.|.raises(|refute|.tobe|.toequal";
const SUPPRESSIONS: &str = "@ts-ignore|@ts-nocheck|@ts-expect-error|eslint-disable|biome-ignore|noqa|type: ignore|\
    pyright: ignore|pylint: disable|nolint|NOLINT|#[allow(|#![allow(|@SuppressWarnings|@Suppress(|rubocop:disable|\
    pragma warning disable|phpstan-ignore|swiftlint:disable|shellcheck disable";
const TESTS: Scope = Scope::Class(Class::Tests);

impl Survey<'_> {
    pub(super) fn crosses_by_content(&self, limit: &Limit, effect: &Effect, cause: &Cause<'_>) -> bool {
        let Some(path) = effect.target.place().map(|place| &place.real) else { return false };
        if !self.is_in_project(path) || limit.spared.iter().any(|scope| self.covers(scope, path)) {
            return false;
        }
        let is_guarded = || limit.act == Act::Weaken && !self.is_approved(effect) && self.holds_users_tests(path);
        let (writing, data) = match &effect.kind {
            EffectKind::Delete(removal) => return *removal != Removal::Moved && is_guarded(),
            EffectKind::Write(writing @ (Writing::Replace | Writing::Edit | Writing::Append), data) => (*writing, data),
            _ => return false,
        };
        // Of a script's edit, only the lines that it is known to drop are foreseen.
        let is_scripted = writing == Writing::Edit && cause.commands().next().is_some();
        let revision = match Revision::of(self, path, writing, data, Moment::Ahead).filter(|_| !is_scripted) {
            Some(revision) => revision,
            None if writing != Writing::Append && is_guarded() => return true,
            // What `sed -i` is about to write is likely to stand among its arguments.
            None if limit.act != Act::AddDependency => Revision::addition(cause.words().join("\n")),
            None => return false,
        };
        let added = revision.added();
        match limit.act {
            Act::Weaken => {
                let skips = |line| has_mark(line, SKIPS) || SKIP_STARTS.split('|').any(|start| line.starts_with(start));
                revision.lines(&added).any(skips) || (drops_check(&revision) && is_guarded())
            }
            Act::Suppress => revision.lines(&added).any(|line| has_mark(line, SUPPRESSIONS)),
            _ => {
                !added_dependencies(&self.workspace.show(path).to_lowercase(), &revision.old, &revision.new).is_empty()
            }
        }
    }

    /// Whether a path is, or holds, a test that the agent did not write itself.
    fn holds_users_tests(&self, path: &Path) -> bool {
        let is_users = |file: &Path| !self.is_agents(file) && !self.is_ignored(file).unwrap_or_default();
        (path.is_file() && self.covers(&TESTS, path) && is_users(path)) || self.holds_scope(&TESTS, path, is_users)
    }
}

/// Whether a line that checks something is gone, changed or commented out.
fn drops_check(revision: &Revision) -> bool {
    let mut undoing = Revision::addition(revision.old.clone());
    undoing.old.clone_from(&revision.new);
    undoing.lines(&undoing.added()).any(|line| has_mark(&line.to_lowercase(), CHECKS))
}
